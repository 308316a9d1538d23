"""Merges a fresh render into a project. `main` is the only module that writes."""

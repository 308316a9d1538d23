"""Whose change it is. attribution.py states the rule, and is the place to start."""

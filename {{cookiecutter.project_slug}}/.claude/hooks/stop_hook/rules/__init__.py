"""Reads lists of mistakes into entries."""

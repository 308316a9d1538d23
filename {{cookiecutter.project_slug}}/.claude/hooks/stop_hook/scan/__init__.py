"""Finds what matches in text, changes and commands. Nothing here does I/O."""

"""Follows an agent's turn: what it changed, and what to tell it."""

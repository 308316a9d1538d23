"""What the hook does at each event: one module for each moment of a turn."""

"""Time whole processes against their targets. See docs/performance.md."""

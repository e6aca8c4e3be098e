"""The regression gate: the working tree against a base commit. See docs/tracking.md."""

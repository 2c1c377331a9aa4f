"""."""

CALLS = {}

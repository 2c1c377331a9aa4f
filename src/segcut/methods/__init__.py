"""One file a method: each picks terms and calls a minimiser."""

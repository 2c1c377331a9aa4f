"""Long passes in pieces, between which Python can see Ctrl-C."""

_RUN = 1 << 22  # Under a second, even if each item misses the cache.


def runs(count: int, length: int = _RUN) -> list[slice]:
    """Consecutive slices that cover `count` items."""
    return [slice(start, min(start + length, count)) for start in range(0, count, length)]

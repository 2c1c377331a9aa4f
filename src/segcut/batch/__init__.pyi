from .runner import Summary, run

__all__ = ["Summary", "run"]

"""Reading and writing pictures, masks, strokes, volumes and flow problems.

A file that cannot be used raises `ValueError` with its name and the cause. Codecs are imported
when a file first needs them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

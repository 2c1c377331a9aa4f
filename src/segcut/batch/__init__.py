"""Whole data sets: boxes to masks, and folders of photographs to cut-outs."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

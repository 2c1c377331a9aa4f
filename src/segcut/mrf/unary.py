"""The cost of each pixel's own label."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import finite_array
from segcut._pixels import MAX_PIXELS
from segcut.mrf.builder import Builder
from segcut.mrf.energy import Term


class Unary(Term):
    """``sum over p of (foreground[p] if p is foreground else background[p])``

    Parameters
    ----------
    foreground, background : arrays shaped like the image, or numbers
        Finite costs of either sign.
    name : str
        The term's key in a score.
    """

    def __init__(
        self, foreground: ArrayLike = 0, background: ArrayLike = 0, *, name: str = "unary"
    ) -> None:
        self.name = name
        self.foreground = finite_array("foreground", foreground, most=MAX_PIXELS)
        self.background = finite_array("background", background, most=MAX_PIXELS)
        shapes = {self.foreground.shape, self.background.shape} - {()}
        if len(shapes) > 1:
            raise ValueError(
                f"foreground has shape {self.foreground.shape}, "
                f"but background has shape {self.background.shape}"
            )
        self.shape = shapes.pop() if shapes else None

    def score(self, mask: NDArray[np.bool_]) -> float:
        return _total(self.foreground, mask) + _total(self.background, ~mask)

    def along(self, rank: NDArray[np.intp], count: int) -> NDArray[np.float64]:
        rises = np.broadcast_to(
            np.subtract(self.foreground, self.background, dtype=float), rank.shape
        )
        empty = self.score(np.zeros(rank.shape, bool))
        return empty + np.bincount(rank.ravel(), rises.ravel(), count).cumsum()[:count]

    def add_to(self, builder: Builder) -> None:
        builder.add_unary(self.foreground, self.background)


def _total(costs: NDArray[Any], where: NDArray[np.bool_]) -> float:
    if not costs.ndim:
        return float(costs) * np.count_nonzero(where)
    if costs.dtype == bool:
        return int(np.count_nonzero(costs & where))
    return float(costs[where].sum(dtype=float))

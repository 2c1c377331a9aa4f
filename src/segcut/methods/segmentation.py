"""What every method returns."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from segcut._display import labels_as_png
from segcut._prompts import BACKGROUND, Window


class Status(StrEnum):
    """Whether a result deserves a second look."""

    OK = "ok"
    EMPTY = "empty"
    FILLS_BOX = "fills box"
    NOT_CONVERGED = "not converged"

    @classmethod
    def of(cls, mask: NDArray[np.bool_], window: Window = ()) -> "Status":
        """The status of a mask that was sought in `window`, or in the whole image."""
        if not mask.any():
            return cls.EMPTY
        return cls.FILLS_BOX if mask[window].all() else cls.OK


@dataclass(frozen=True, eq=False)
class Segmentation:
    """A segmented image.

    Attributes
    ----------
    mask : array of bool
        True on the object, or on any of them.
    energy : float
        The value of the method's energy.
    terms : dict
        Each term's part in `energy`, by name.
    status : Status
        "ok", "empty", "fills box" or "not converged".
    trace : tuple of float
        The energy after each iteration, if the method descends on one energy.
    lower_bound : float or None
        No mask has less energy, if the method can tell.
    """

    mask: NDArray[np.bool_] = field(repr=False)
    energy: float
    terms: dict[str, float]
    status: Status
    trace: tuple[float, ...] = ()
    lower_bound: float | None = field(default=None, kw_only=True)
    label_map: NDArray[Any] | None = field(default=None, kw_only=True, repr=False)

    @classmethod
    def of_labels(
        cls,
        labels: NDArray[Any],
        energy: float,
        terms: dict[str, float],
        status: Status,
        **more: Any,
    ) -> Self:
        """The segmentation into several objects or regions, which are numbered from 1."""
        return cls(labels > BACKGROUND, energy, terms, status, label_map=labels, **more)

    @cached_property
    def labels(self) -> NDArray[Any]:
        """Numbered like seeds: 1 on the background, and 2 and up on objects. Regions run from 1."""
        if self.label_map is not None:
            return self.label_map
        return self.mask.astype(np.uint8) + np.uint8(BACKGROUND)

    def _repr_png_(self) -> bytes | None:
        return labels_as_png(self.mask if self.label_map is None else self.label_map)

"""A template, and the ways to lay it on an image."""

import itertools
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage
from skimage import transform

from segcut._arguments import as_array
from segcut._pixels import MAX_PIXELS
from segcut._prompts import bounding_window, whole
from segcut.features.masks import Mask
from segcut.features.scale import resize

MAX_VIEWS = 2_000
MAX_POSES = 20_000_000
SEARCHED_PIXELS = 320_000  # By default. Past this, a search takes minutes.
_LEGIBLE_SIDE = 24  # The pixels that shrinking leaves across a template, at least.
_SLACK = 32  # A thin, slanting template can fit though its box has many times the image's area.
_SKETCH_SIDE = 48  # Samples across the largest view, when views are compared.


class Pose(NamedTuple):
    """Where a template lies. It is flipped left to right, scaled, and turned counter-clockwise.

    `x` and `y` are the left and top of the result's bounding box. `rotation` is in degrees.
    """

    x: int
    y: int
    flipped: bool = False
    scale: float = 1.0
    rotation: float = 0.0


@dataclass(frozen=True, eq=False)
class View:
    """The template after one flip, scale and rotation, cropped, and yet to be translated."""

    mask: Mask
    flipped: bool
    scale: float
    rotation: float

    @classmethod
    def of(cls, template: Mask, flipped: bool, scale: float, rotation: float, step: int) -> "View":
        """The view for an image that is shrunk `step` times."""
        mask = _transformed(template[:, ::-1] if flipped else template, scale / step, rotation)
        return cls(mask, flipped, scale, rotation)

    def places(self, shape: tuple[int, ...]) -> tuple[int, int]:
        """The rows and columns of translations that keep it inside an image."""
        return shape[0] - self.mask.shape[0] + 1, shape[1] - self.mask.shape[1] + 1

    def pose(self, y: int, x: int) -> Pose:
        return Pose(x, y, self.flipped, self.scale, self.rotation)

    def placed(self, y: int, x: int, shape: tuple[int, ...]) -> Mask:
        """The view on an empty image. Any overhang is lost."""
        posed, part = np.zeros(shape, bool), self.mask[: shape[0] - y, : shape[1] - x]
        posed[y : y + part.shape[0], x : x + part.shape[1]] = part
        return posed


def as_template(template: ArrayLike) -> Mask:
    """Check a mask of zero and one other value, and crop its padding."""
    array = as_array("template", template, MAX_PIXELS)
    if array.ndim != 2 or array.dtype.kind not in "buif":
        raise ValueError(f"template must be a 2-D mask, not {array.shape} {array.dtype}")
    mask = array != 0
    if not mask.any():
        raise ValueError("template is empty: no pixel of it is True")
    if not 0 < (marked := array[mask]).min() == marked.max() < np.inf:
        raise ValueError(
            "template must be boolean, or hold 0 and one positive value, "
            f"but the values are {np.unique(array)[:12].tolist()}"
        )
    return mask[bounding_window(mask)]


def default_step(template: Mask, shape: tuple[int, ...], scales: ArrayLike) -> int:
    """How many times to shrink a large image for the search, while the template stays legible."""
    needed = math.ceil(math.sqrt(math.prod(shape) / SEARCHED_PIXELS))
    side = min(min(template.shape) * min(_numbers("scales", scales)), *shape)
    return max(min(needed, int(max(side, 0) / _LEGIBLE_SIDE)), 1)


def views_of(
    template: Mask,
    shape: tuple[int, ...],
    flip: bool,
    scales: ArrayLike,
    rotations: ArrayLike,
    step: int = 1,
) -> list[View]:
    """The distinct views that fit an image: unflipped first, then by scale, then by rotation.

    They are made for the image shrunk `step` times.
    """
    shrunk = tuple(-(-size // step) for size in shape)
    factors, angles = _numbers("scales", scales), _numbers("rotations", rotations)
    if min(factors) <= 0:
        raise ValueError(f"scales must be positive, but one is {min(factors):g}")
    flips = [False, True] if flip else [False]
    if (asked := len(flips) * len(factors) * len(angles)) > MAX_VIEWS:
        raise ValueError(
            f"flips, scales and rotations make {asked:,} combinations; the limit is {MAX_VIEWS:,}"
        )
    views: dict[tuple[Any, ...], View] = {}
    poses = 0
    for flipped, scale, rotation in itertools.product(flips, factors, angles):
        if not _might_fit(template.shape, scale, rotation, shape):
            continue
        view = View.of(template, flipped, scale, rotation, step)
        key = view.mask.shape, np.packbits(view.mask).tobytes()
        if view.mask.size and min(view.places(shrunk)) > 0 and key not in views:
            views[key] = view
            poses += math.prod(view.places(shrunk))
        if poses > MAX_POSES:
            raise ValueError(
                f"there are more than {MAX_POSES:,} poses, which is the limit; "
                "give a larger step, or fewer scales or rotations"
            )
    if not views:
        (height, width), (rows, columns) = template.shape, shape
        raise ValueError(
            f"template is {width} x {height}, and at the scales given it either vanishes or does "
            f"not fit in the {columns} x {rows} image; give other scales"
        )
    return list(views.values())


def _might_fit(
    size: tuple[int, ...], scale: float, rotation: float, shape: tuple[int, ...]
) -> bool:
    """Rule out, before it takes memory, a view whose turned box is far larger than the image."""
    cos, sin = (abs(ratio(math.radians(rotation % 360))) for ratio in (math.cos, math.sin))
    height, width = scale * (size[0] * cos + size[1] * sin), scale * (size[0] * sin + size[1] * cos)
    return max(height, width) <= 2 * math.hypot(*shape) and height * width <= _SLACK * math.prod(
        shape
    )


def _numbers(name: str, values: ArrayLike) -> list[float]:
    array = np.atleast_1d(as_array(name, values))
    if array.ndim > 1 or not array.size or array.dtype.kind not in "uif":
        raise ValueError(f"{name} must be one or more numbers, not {values!r}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinite values")
    return array.astype(float).tolist()


def _transformed(mask: Mask, scale: float, rotation: float) -> Mask:
    """Scale and turn a mask. A pixel is kept if the result covers half of it."""
    size = tuple(max(round(side * scale), 1) for side in mask.shape)
    # Interpolation smooths the steps of an enlarged outline; means keep a shrunk one's thin parts.
    cover: NDArray[Any]
    if scale >= 1:
        cover = resize(mask, size, whole(size))
    else:
        cover = _means(_means(mask, size[0]).T, size[1]).T
    if rotation % 90:
        cover = transform.rotate(np.pad(cover, 1), rotation % 360, resize=True, order=1)
    else:
        cover = np.rot90(cover, int(rotation % 360) // 90)
    kept = cover > 0.499  # Just under, so that rounding does not decide the exact halves.
    return kept[bounding_window(kept)]


def _means(values: NDArray[Any], count: int) -> NDArray[np.float64]:
    """The means of `count` equal runs of rows, which may end within a row."""
    ends = np.linspace(0, len(values), count + 1)
    last = np.minimum(ends.astype(int), len(values) - 1)
    sums = values.cumsum(axis=0, dtype=float)[last] - (last + 1 - ends)[:, None] * values[last]
    return np.diff(sums, axis=0) * (count / len(values))


def most_alike(views: list[View], count: int) -> list[list[int]]:
    """For each view, itself and then those that differ from it least when laid centre on centre."""
    reach = max(max(view.mask.shape) for view in views) / 2
    offsets = np.linspace(-reach, reach, _SKETCH_SIDE)
    grid = np.stack(np.meshgrid(offsets, offsets)).reshape(2, -1)
    centres = [(np.array(view.mask.shape)[:, None] - 1) / 2 for view in views]
    sketches = [
        ndimage.map_coordinates(view.mask, grid + centre, order=0)
        for view, centre in zip(views, centres, strict=True)
    ]
    samples = np.array(sketches, np.float32)
    distance = samples @ (1 - samples).T
    distance = distance + distance.T
    np.fill_diagonal(distance, -1)
    return np.argsort(distance, kind="stable")[:, :count].tolist()

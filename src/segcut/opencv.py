"""A drop-in for `cv2.grabCut`: its arguments, constants and models, on our GrabCut."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcut._arguments import as_array
from segcut._pixels import Pixels, as_pixels
from segcut._prompts import BACKGROUND, FOREGROUND, UNMARKED, as_window, inside_frame, mask_of
from segcut.appearance import GaussianMixture
from segcut.features.color import palette_of
from segcut.methods.grabcut import Side, alternate
from segcut.mrf import Contrast, Solver

GC_BGD, GC_FGD, GC_PR_BGD, GC_PR_FGD = range(4)
GC_INIT_WITH_RECT, GC_INIT_WITH_MASK, GC_EVAL, GC_EVAL_FREEZE_MODEL = range(4)

Labels = NDArray[np.uint8]
Model = NDArray[np.float64]

_SMOOTHNESS = 50.0
_COMPONENTS = 5
_MODEL_SHAPE = (1, 65)
# OpenCV ties a sure pixel with a weight that its eight neighbours cannot outweigh: it is a seed.
_SEED_OF_LABEL = np.array([BACKGROUND, FOREGROUND, UNMARKED, UNMARKED], np.uint8)
_NEVER = 1e6  # The cost of a colour to a model with no components.


def grabCut(
    img: ArrayLike,
    mask: Labels | None,
    rect: ArrayLike | None,
    bgdModel: Model | None,
    fgdModel: Model | None,
    iterCount: int,
    mode: int = GC_EVAL,
) -> tuple[Labels, Model, Model]:
    """Run GrabCut as `cv2.grabCut` does: change the mask and models in place, and return them.

    Parameters
    ----------
    img : (H, W, 3) or (H, W) array
        Of any integer or float type, in any channel order. A fourth channel is ignored.
    mask : (H, W) array of uint8, or None
        `GC_BGD`, `GC_FGD`, `GC_PR_BGD` or `GC_PR_FGD`. A cut changes only the last two.
    rect : (x, y, width, height)
        Read only in the mode `GC_INIT_WITH_RECT`.
    bgdModel, fgdModel : (1, 65) array of float64, or None
        5 weights, 5 means and 5 covariances.
    iterCount : int
        The most cuts to make. With 0, the first two modes only set the mask and models.
    mode : int
        Start from the rectangle (`GC_INIT_WITH_RECT`) or the mask (`GC_INIT_WITH_MASK`), go on
        (`GC_EVAL`), or cut once and keep the models (`GC_EVAL_FREEZE_MODEL`).

    Examples
    --------
    >>> image = np.zeros((30, 40, 3), np.uint8)
    >>> image[10:20, 10:25] = 200
    >>> mask, _, _ = grabCut(image, None, (5, 5, 25, 20), None, None, 5, GC_INIT_WITH_RECT)
    >>> int(np.sum(mask == GC_PR_FGD))
    150
    """
    if not isinstance(mode, int | np.integer) or not 0 <= mode <= GC_EVAL_FREEZE_MODEL:
        raise ValueError(f"mode must be a GC_INIT or GC_EVAL constant, from 0 to 3, not {mode!r}")
    if not isinstance(iterCount, int | np.integer):
        raise ValueError(f"iterCount must be a whole number, not {iterCount!r}")
    if mask is None and mode != GC_INIT_WITH_RECT:
        raise ValueError("mask is needed, unless mode is GC_INIT_WITH_RECT")
    pixels = _in_three_channels(img)
    mask = _output("mask", mask, pixels.shape, np.uint8)
    bgdModel = _output("bgdModel", bgdModel, _MODEL_SHAPE, np.float64)
    fgdModel = _output("fgdModel", fgdModel, _MODEL_SHAPE, np.float64)
    if np.shares_memory(bgdModel, fgdModel):
        raise ValueError("bgdModel and fgdModel must be two arrays, but they share memory")
    labels = _labels_of(rect, pixels.shape) if mode == GC_INIT_WITH_RECT else mask
    if labels.max() > GC_PR_FGD:
        raise ValueError(f"mask must hold 0 to 3, but it holds {np.unique(labels)[:12].tolist()}")
    labels = np.array(labels.reshape(pixels.shape), order="C")
    fixed, found = _SEED_OF_LABEL.take(labels), (labels & 1).view(bool)

    given = None
    if mode >= GC_EVAL:
        given = _unpacked("fgdModel", fgdModel), _unpacked("bgdModel", bgdModel)
    has_both = found.any() and not found.all()
    if mode == GC_INIT_WITH_MASK and not has_both:
        raise ValueError("mask must hold both background (0 or 2) and foreground (1 or 3)")
    if given and mode == GC_EVAL_FREEZE_MODEL:
        if iterCount > 0:
            found = _frozen_cut(pixels, fixed, given)
    elif has_both and (iterCount > 0 or not given):
        found, learnt = _learn_and_cut(pixels, fixed, found, given, iterCount)
        fgdModel.flat[:], bgdModel.flat[:] = map(_packed, learnt)
    mask[...] = ((labels & GC_PR_BGD) | found).reshape(mask.shape)
    return mask, bgdModel, fgdModel


def _learn_and_cut(
    pixels: Pixels,
    fixed: Labels,
    found: NDArray[np.bool_],
    given: tuple[GaussianMixture, GaussianMixture] | None,
    iterations: int,
) -> tuple[NDArray[np.bool_], list[Any]]:
    """Fit the models to the mask `found`, afresh or from those given, and then run GrabCut."""
    palette, colors = palette_of(pixels)
    object_model, background_model = given or (GaussianMixture(_COMPONENTS),) * 2
    samples: NDArray[Any] = palette.count(found)
    background = Side.fitted(background_model, colors, palette.sizes - samples)
    if not given:
        sure = palette.count(fixed == FOREGROUND)
        samples = sure + Side.fitted(object_model, colors, samples - sure).unexplained_by(
            background
        )
    sides = Side.fitted(object_model, colors, samples), background
    if iterations > 0:
        boundary = Contrast(pixels, weight=_SMOOTHNESS)
        best, sides = alternate(sides, palette, boundary, fixed, iterations=iterations)
        found = best.mask
    return found, [side.model for side in sides]


def _frozen_cut(
    pixels: Pixels, fixed: Labels, models: tuple[GaussianMixture, GaussianMixture]
) -> NDArray[np.bool_]:
    """One cut on the pixels' own colours: a palette would blur OpenCV's narrowest components."""
    if not any(model.weights.size for model in models):
        raise ValueError("bgdModel and fgdModel are empty, so there are no models to freeze")
    free = np.flatnonzero(fixed == UNMARKED)
    colors, extra = pixels.rows.take(free, axis=0), np.zeros(pixels.shape, np.float32)
    on_object, on_background = (m.cost(colors) if m.weights.size else _NEVER for m in models)
    extra.put(free, on_object - on_background)
    return Solver(Contrast(pixels, weight=_SMOOTHNESS), fixed).solve(extra)


def _in_three_channels(img: Any) -> Pixels:
    """The models' layout has three channels, so grey is repeated and alpha is dropped."""
    array = np.atleast_3d(as_array("img", img))
    if np.ndim(img) not in (2, 3) or array.shape[2] not in (1, 3, 4):
        found = "is None" if img is None else f"has shape {np.shape(img)}"
        raise ValueError(f"img must be an image of 1, 3 or 4 channels, but it {found}")
    pixels = as_pixels(array[..., :3])
    return Pixels(np.broadcast_to(pixels.values, (*pixels.shape, 3)), pixels.spacing)


def _output(name: str, array: Any, shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """Check an array that is to be changed in place, or allocate a missing one."""
    if array is None or (isinstance(array, np.ndarray) and not array.size):
        return np.zeros(shape, dtype)
    rule = f"{name} must be a writable {np.dtype(dtype)} array of shape {shape}"
    if not isinstance(array, np.ndarray):
        raise ValueError(f"{rule}, not a {type(array).__name__}")
    if array.dtype != dtype or array.squeeze().shape != tuple(n for n in shape if n != 1):
        raise ValueError(f"{rule}, not {array.dtype} of shape {array.shape}")
    if not array.flags.writeable:
        raise ValueError(f"{rule}, but it is read-only")
    return array


def _labels_of(rect: Any, shape: tuple[int, ...]) -> Labels:
    """Probably foreground inside the rectangle, whose origin is first moved into the image."""
    try:
        origin, size = np.asarray(rect, float).reshape(2, 2).clip(min=0)
        window = as_window(np.r_[origin, origin + size], shape)
    except (TypeError, ValueError):
        raise ValueError(
            f"rect must be (x, y, width, height) and hold a pixel of the {shape[1]} x {shape[0]} "
            f"image, not {rect!r}"
        ) from None
    return mask_of(inside_frame(window, shape), shape) * np.uint8(GC_PR_FGD)


def _unpacked(name: str, model: Model) -> GaussianMixture:
    """The mixture that a model array holds; without weights, one that is not yet fitted."""
    weights, means, covariances = np.split(model.ravel(), [_COMPONENTS, 4 * _COMPONENTS])
    if not weights.any():
        return GaussianMixture(_COMPONENTS)
    try:
        return GaussianMixture.from_parameters(
            weights, means.reshape(-1, 3), covariances.reshape(-1, 3, 3)
        )
    except ValueError as error:
        raise ValueError(f"{name} holds no Gaussian mixture: {error}") from None


def _packed(mixture: GaussianMixture) -> Model:
    """The inverse of `_unpacked`. Components that the mixture lacks are all zeros."""
    parts = mixture.weights, mixture.means, mixture.covariances
    lacking = _COMPONENTS - len(mixture.weights)
    return np.concatenate([np.append(part, np.zeros(lacking * part[0].size)) for part in parts])

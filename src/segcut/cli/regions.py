"""`segcut regions`"""

from pathlib import Path
from typing import Any

from segcut.cli._options import (
    FEATURES,
    JSON,
    OVERLAY,
    WRITE,
    check_settings,
    command,
    one_of,
    option,
)
from segcut.cli._terminal import print_result, remark

_METHODS = {
    "hierarchy": "regions",
    "normalized-cut": "normalized_cut",
    "kmeans": "cluster_pixels",
    "mean-shift": "cluster_pixels",
    "separation": "separate_colors",
}
_PATCH_TAKERS = "hierarchy", "normalized-cut"  # Clustering needs a vector a pixel.
_FILES = (
    option("-o --labels --output output", "FILE", "Each pixel's region, numbered from 1."),
    OVERLAY,
    option("--boundaries", "FILE", "hierarchy: each boundary's strength, in grey."),
    option("--eigenvectors", "FILE", "hierarchy: a sheet of the eigenvectors."),
)
_METHOD = (
    option("-n --segments", "N", "The number of regions. The default method can choose it."),
    option(
        "--method",
        "NAME",
        "hierarchy (the default), normalized-cut, kmeans, mean-shift or separation.",
        one_of(*_METHODS),
    ),
    option("--level", "X", "hierarchy: keep the boundaries above this, from 0 to 1."),
    FEATURES,
)


@command("image", {WRITE: (*_FILES, JSON), "Method": _METHOD})
def regions(
    image: Path,
    *,
    segments: int | None = None,
    method: str = "hierarchy",
    as_json: bool = False,
    **settings: Any,
) -> None:
    """Split a photograph into many regions."""
    import numpy as np

    from segcut import io
    from segcut.cli._jobs import run_method
    from segcut.io.outputs import check_outputs
    from segcut.io.write import check_format

    files = {str(each.name): settings.pop(each.name) for each in _FILES if each.name in settings}
    _check(method, segments, [*files], settings)
    features = Path(settings.get("features", ""))
    check_outputs(files.values(), [image, features if features.suffix else None])
    for kind, path in files.items():
        check_format(path, mask=kind == "output")

    pixels = io.read_image(image).pixels
    if features.suffix:
        settings["features"] = io.read_features(features)
    if _METHODS[method] == "cluster_pixels":
        settings["method"] = method
    result = run_method(_METHODS[method], pixels, segments, **settings)

    if output := files.get("output"):
        io.write_labels(output, result.labels)
    if overlay := files.get("overlay"):
        io.write_image(overlay, io.Picture(io.overlay_labels(pixels, result.labels)))
    if boundaries := files.get("boundaries"):
        io.write_image(boundaries, io.Picture(np.rint(255 * result.boundaries).astype(np.uint8)))
    if eigenvectors := files.get("eigenvectors"):
        io.write_image(eigenvectors, io.Picture(_sheet(result.eigenvectors)))

    count = int(result.labels.max())
    facts = {
        "image": str(image),
        "shape": result.labels.shape,
        "method": method,
        "status": result.status,
        "regions": count,
        "areas": np.bincount(result.labels.ravel())[1:].tolist(),
        "energy": result.energy,
        "terms": result.terms,
        "files": {kind: str(path) for kind, path in files.items()},
    }
    print_result(as_json, facts, f"Found {count:,} region{'' if count == 1 else 's'}")
    if result.status == "not converged":
        remark("the method did not converge, so the regions may be rough")
    if not (as_json or files):
        remark("wrote nothing; name a file with -o or --overlay")


def _check(method: str, segments: int | None, files: list[str], settings: dict[str, Any]) -> None:
    from segcut._arguments import checked_count
    from segcut.learned.dino import CHECKPOINTS

    check_settings(method, [*settings], _METHODS)
    for kind in "boundaries", "eigenvectors":
        if kind in files and method != "hierarchy":
            raise ValueError(f"--{kind} needs --method hierarchy")
    if segments is None:
        if method not in ("hierarchy", "mean-shift"):
            raise ValueError(f"{method} must be told the number of regions, with -n")
    elif "level" in settings or method == "mean-shift":
        raise ValueError(f"-n cannot go with {'--level' if 'level' in settings else method}")
    else:
        checked_count("-n", segments)
    if (name := settings.get("features")) in CHECKPOINTS and method not in _PATCH_TAKERS:
        raise ValueError(f"--features {name} needs --method {' or '.join(_PATCH_TAKERS)}")


def _sheet(vectors: Any) -> Any:
    """(h, w, k) vectors as tiles in a square, red where positive and blue where negative."""
    import numpy as np
    from skimage.util import montage

    if not vectors.size:
        vectors = np.zeros((*vectors.shape[:2], 1))
    signed = np.tanh(np.moveaxis(vectors, -1, 0) / 2)[..., None]
    ink = np.maximum(signed * [0.3, 1, 1], signed * [-1, -0.7, -0.3])
    tiles = np.rint(255 * (1 - ink)).astype(np.uint8)
    return montage(tiles, fill=(0, 0, 0), padding_width=2, channel_axis=-1)

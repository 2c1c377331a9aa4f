"""`segcut cut`"""

from pathlib import Path
from typing import Any

from segcut.cli import _options as shared
from segcut.cli._options import check_settings, command, one_of, option
from segcut.cli._outputs import Outputs

_ADVICE = {
    "empty": "found no object; try a tighter box, or a stroke on the object",
    "fills box": "the object fills the box; try a looser box, or a stroke on the background",
}
_METHODS = {
    "segment": "segment",
    "salient": "salient_object",
    "one-cut": "one_cut",
    "grabcut": "grabcut",
    "entropy": "entropy_cut",
    "active-contour": "active_contour",
}
_PROMPTS = (
    option("--box", shared.BOX, "A box around it. In a volume: three starts, three stops."),
    option("--strokes", "FILE", "Green or 2 on the object, red or 1 off it; 3 and up on others."),
    option("--prior", "FILE", "A coarse mask or probabilities, of any size."),
    option("--selection", "FILE", "Steps to replay, as the editor saves them."),
)
_LABELS = option("--labels", "FILE", "Each pixel's object, numbered like the strokes.")
_METHOD = (
    option(
        "--method",
        "NAME",
        f"One of {', '.join(_METHODS)}. By default segment, or with no prompt salient.",
        one_of(*_METHODS),
    ),
    shared.MODEL,
    shared.SMOOTHNESS,
    option("--spacing", "A,B,C", "A volume's voxel size, if not the file's."),
)
_SETTINGS = (
    shared.BINS,
    shared.SEPARATION,
    shared.FEATURES,
    option("--iterations", "N", "The most iterations to run."),
    option("--saliency", "FILE|NAME", "salient: a map, or enclosure, sf, hc or ft."),
    option("--overlap", "NAME", "one-cut: l1, chi2, bhattacharyya, js or gmm."),
    option("--pieces", "N", "one-cut: straight pieces that stand for a curved overlap."),
    option("--truncation", "X", "one-cut: cap a bin's overlap, from 0 to 1."),
    option("--clusters", "N", "one-cut: feature groups or mixture components."),
    option("--optimizer", "NAME", "entropy: parametric, dual, trust-region or auxiliary."),
    option("--appearance", "NAME", "grabcut: gmm, gaussian, histogram, parzen or knn."),
)


@command(
    "image",
    {
        "Where the object is": _PROMPTS,
        shared.WRITE: (*shared.OBJECT_FILES, _LABELS, shared.JSON),
        "Method": _METHOD,
        "For some methods only": _SETTINGS,
    },
)
def cut(
    image: Path,
    *,
    box: tuple[float, ...] | None = None,
    strokes: Path | None = None,
    prior: Path | None = None,
    selection: Path | None = None,
    method: str | None = None,
    spacing: tuple[float, ...] | None = None,
    **settings: Any,
) -> None:
    """Cut an object out of a photograph or a volume.

    IMAGE is a photograph, or a NIfTI, NRRD, TIFF stack or folder of frames. Coordinates are pixels
    from the top left of the picture as displayed. With no prompt, the background is removed.
    """
    from segcut import io
    from segcut.cli._jobs import Inputs, PictureJob, VolumeJob

    outputs = Outputs.taken_from(settings)
    has_prompt = box or strokes or prior or selection
    is_guided = (has_prompt or "model" in settings) and "saliency" not in settings
    method = method or ("segment" if is_guided else "salient")
    if not has_prompt and method not in ("segment", "salient"):
        raise ValueError(f"{method} must be told where the object is, with --box or --strokes")
    if selection and method != "segment":
        raise ValueError("--selection needs --method segment")
    if selection and (box or strokes or prior or spacing or settings.keys() - {"model"}):
        raise ValueError("--selection holds its own box, strokes and spacing; give it alone")

    job = (VolumeJob if io.is_volume(image) else PictureJob)(
        Inputs(image, box, strokes, prior, spacing)
    )
    files = {
        name: Path(settings[name])
        for name in ("features", "saliency")
        if Path(settings.get(name, "")).suffix
    }
    job.check(outputs, [image, strokes, prior, selection, *files.values()])
    prompts = [name for name, given in (("box", box), ("prior", prior)) if given]
    check_settings(method, [*prompts, *settings], _METHODS)
    settings |= {name: io.read_features(path) for name, path in files.items()}
    if selection:
        result = job.replay(selection, settings.get("model"))
    else:
        result = job.cut(_METHODS[method], settings)
    job.write(outputs, result)
    outputs.report(image, result, _ADVICE, method=method, lower_bound=result.lower_bound)

"""`segcut cut`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from segcut.cli._terminal import JsonFlag, print_result, remark

_ADVICE = {
    "empty": "found no object; try a tighter box, or a stroke on the object",
    "fills box": "the object fills the box; try a looser box, or a stroke on the background",
    "not converged": "the mask was still changing at the last iteration",
}
_PROMPT, _OUTPUT, _METHOD = "Where the object is", "What to write", "Method"


class Method(StrEnum):
    SEGMENT = "segment"
    ONE_CUT = "one-cut"
    GRABCUT = "grabcut"


_SETTINGS = {
    Method.SEGMENT: {"prior", "selection"},
    Method.ONE_CUT: {"bins", "smoothness"},
    Method.GRABCUT: {"appearance", "smoothness"},
}


def _option(panel: str, text: str, *names: str, **details: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, **details)


def cut(
    image: Annotated[
        Path, typer.Argument(help="A photograph; or a NIfTI, NRRD, TIFF stack or folder of frames.")
    ],
    box: Annotated[
        str | None,
        _option(
            _PROMPT,
            "A box around it, as displayed. In a volume: three starts, three stops.",
            metavar="X0,Y0,X1,Y1",
        ),
    ] = None,
    strokes: Annotated[
        Path | None, _option(_PROMPT, "Strokes: green or 2 on the object, red or 1 off it.")
    ] = None,
    prior: Annotated[
        Path | None, _option(_PROMPT, "A coarse mask or probabilities, of any size.")
    ] = None,
    selection: Annotated[Path | None, _option(_PROMPT, "A saved selection to replay.")] = None,
    output: Annotated[
        Path | None, _option(_OUTPUT, "The cut-out, with a soft edge.", "--output", "-o")
    ] = None,
    mask: Annotated[Path | None, _option(_OUTPUT, "The mask.")] = None,
    overlay: Annotated[Path | None, _option(_OUTPUT, "A preview.")] = None,
    trim: Annotated[bool, _option(_OUTPUT, "Crop the cut-out to the object.", "--trim")] = False,
    pad: Annotated[int, _option(_OUTPUT, "Pixels to add around the cut-out.", min=0)] = 0,
    background: Annotated[
        str | None,
        _option(_OUTPUT, "Lay the cut-out on a colour, such as white or #ffe.", metavar="COLOUR"),
    ] = None,
    method: Annotated[
        Method, _option(_METHOD, "How to cut.", case_sensitive=False)
    ] = Method.SEGMENT,
    bins: Annotated[int | None, _option(_METHOD, "one-cut: colour bins a channel.")] = None,
    smoothness: Annotated[
        float | None, _option(_METHOD, "one-cut and grabcut: the weight of the boundary.")
    ] = None,
    appearance: Annotated[
        str | None, _option(_METHOD, "grabcut: gmm, gaussian, histogram, parzen or knn.")
    ] = None,
    spacing: Annotated[
        str | None, _option(_METHOD, "A volume's voxel size, if not the file's.", metavar="A,B,C")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Cut an object out of a photograph or a volume."""
    from segcut import io
    from segcut.cli._jobs import Inputs, Outputs, PictureJob, VolumeJob

    given = {"bins": bins, "smoothness": smoothness, "appearance": appearance}
    settings = {name: value for name, value in given.items() if value is not None}
    for name, value in (given | {"prior": prior, "selection": selection}).items():
        if value is not None and name not in _SETTINGS[method]:
            owners = " or ".join(owner for owner, names in _SETTINGS.items() if name in names)
            raise ValueError(f"--{name} needs --method {owners}")
    if selection and (box or strokes or prior or spacing):
        raise ValueError("--selection holds its own box, strokes and spacing; give it alone")
    if not (box or strokes or prior or selection):
        raise ValueError("say where the object is, with --box, --strokes, --prior or --selection")

    outputs = Outputs(output, mask, overlay, trim, pad, background)
    kind = VolumeJob if io.is_volume(image) else PictureJob
    job = kind(Inputs(image, box, strokes, prior, spacing))
    job.check(outputs, [image, strokes, prior, selection])
    result = job.replay(selection) if selection else job.cut(method, settings)
    job.write(outputs, result.mask)

    area = int(result.mask.sum())
    written = {"output": output, "mask": mask, "overlay": overlay}
    facts = {
        "image": str(image),
        "shape": result.mask.shape,
        "method": method,
        "status": result.status,
        "area": area,
        "energy": result.energy,
        "terms": result.terms,
        "files": {kind: str(path) for kind, path in written.items() if path},
    }
    print_result(as_json, facts, f"The object covers {area:,} of {result.mask.size:,} pixels")
    if result.status in _ADVICE:
        remark(_ADVICE[result.status])
    if not (as_json or any(written.values())):
        remark("wrote nothing; name a file with -o, --mask or --overlay")

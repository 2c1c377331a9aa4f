"""`segcut cut`"""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from segcut.cli._terminal import JsonFlag, print_result, progress_bar, remark

_ADVICE = {
    "empty": "found no object; try a tighter box, or a stroke on the object",
    "fills box": "the object fills the box; try a looser box, or a stroke on the background",
}


class Method(StrEnum):
    ONE_CUT = "one-cut"


def cut(
    image: Annotated[Path, typer.Argument(help="The photograph.")],
    box: Annotated[
        str | None,
        typer.Option(
            metavar="X0,Y0,X1,Y1", help="A box around the object, in pixels as displayed."
        ),
    ] = None,
    strokes: Annotated[
        Path | None,
        typer.Option(help="An image of strokes: green on the object, red on the background."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the cut-out here.")
    ] = None,
    mask: Annotated[Path | None, typer.Option(help="Write the mask here.")] = None,
    overlay: Annotated[Path | None, typer.Option(help="Write a preview here.")] = None,
    background: Annotated[
        str | None,
        typer.Option(metavar="COLOUR", help="Lay the cut-out on a colour, such as white or #ffe."),
    ] = None,
    method: Annotated[Method, typer.Option(case_sensitive=False)] = Method.ONE_CUT,
    bins: Annotated[int, typer.Option(help="Colour bins a channel.")] = 64,
    smoothness: Annotated[float, typer.Option(help="The weight of the boundary's length.")] = 6.0,
    as_json: JsonFlag = False,
) -> None:
    """Cut an object out of a photograph, given a box, strokes or both."""
    import numpy as np
    from PIL import ImageColor

    import segcut
    from segcut import io
    from segcut._prompts import BACKGROUND, UNMARKED

    if box is None and strokes is None:
        raise ValueError("say where the object is, with --box X0,Y0,X1,Y1 or --strokes FILE")
    corners = None if box is None else parse_box(box)
    color = None if background is None else ImageColor.getrgb(background)[:3]
    io.check_outputs([output, mask, overlay], [image, strokes])
    picture = io.read_image(image)
    if output:
        io.check_format(output, alpha=color is None, pixels=picture.pixels)
    if mask:
        io.check_format(mask, mask=True)
    if overlay:
        io.check_format(overlay)
    seeds = drawn = None if strokes is None else io.read_strokes(strokes, picture.pixels.shape)
    if picture.alpha is not None:
        seeds = np.zeros(picture.alpha.shape, np.uint8) if drawn is None else drawn.copy()
        seeds[(picture.alpha == 0) & (seeds == UNMARKED)] = BACKGROUND

    with progress_bar("Cutting") as progress:
        result = segcut.one_cut(
            picture.pixels,
            corners,
            seeds=seeds,
            bins=bins,
            smoothness=smoothness,
            progress=progress,
        )

    if output:
        io.write_image(output, picture.masked(result.mask), background=color)
    if mask:
        io.write_mask(mask, result.mask)
    if overlay:
        preview = io.overlay(picture.pixels, result.mask, box=corners, seeds=drawn)
        io.write_image(overlay, io.Picture(preview))

    height, width = result.mask.shape
    area = int(result.mask.sum())
    written = {"output": output, "mask": mask, "overlay": overlay}
    facts = {
        "image": str(image),
        "width": width,
        "height": height,
        "method": method,
        "status": result.status,
        "area": area,
        "energy": result.energy,
        "terms": result.terms,
        "files": {kind: str(path) for kind, path in written.items() if path},
    }
    print_result(
        as_json, facts, f"{area:,} of {width * height:,} pixels, energy {result.energy:.3f}"
    )
    if result.status in _ADVICE:
        remark(_ADVICE[result.status])
    if not (as_json or any(written.values())):
        remark("wrote nothing; name a file with -o, --mask or --overlay")


def parse_box(text: str) -> tuple[float, ...]:
    """Read four numbers, with commas or spaces between them and perhaps brackets around."""
    try:
        x0, y0, x1, y1 = map(float, re.split(r"\s*[,;\s]\s*", text.strip("()[] ")))
    except ValueError:
        raise ValueError(f"--box must be four numbers X0,Y0,X1,Y1, not {text!r}") from None
    return tuple(int(end) if end.is_integer() else end for end in (x0, y0, x1, y1))

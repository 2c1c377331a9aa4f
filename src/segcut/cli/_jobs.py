"""The files of one command: a picture or a volume, its prompts, and its outputs."""

import inspect
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

import segcut
from segcut import io
from segcut.cli._options import as_box
from segcut.cli._outputs import Outputs
from segcut.cli._terminal import progress_bar, remark
from segcut.io.outputs import check_outputs
from segcut.io.volumes.write import check_volume_output
from segcut.io.write import check_format
from segcut.methods.segmentation import Segmentation


class Inputs(NamedTuple):
    image: Path
    box: tuple[float, ...] | None = None
    strokes: Path | None = None
    prior: Path | None = None
    spacing: tuple[float, ...] | None = None


def run_method(function: str, *arguments: Any, **settings: Any) -> Any:
    """Call a function of `segcut`, with a progress bar if it can drive one."""
    method = getattr(segcut, function)
    with progress_bar("Cutting") as progress:
        if "progress" in inspect.signature(method).parameters:
            settings["progress"] = progress
        return method(*arguments, **settings)


class _Job:
    """What pictures and volumes share: running a method on `pixels` with `prompt`."""

    pixels: NDArray[Any]
    prompt: dict[str, Any]

    def cut(self, function: str, settings: dict[str, Any]) -> Any:
        prompt = {name: value for name, value in self.prompt.items() if value is not None}
        return run_method(function, self.pixels, **prompt, **settings)

    def replay(self, selection: Path, model: str | None) -> Segmentation:
        replayed = segcut.Selection.load(selection, self.pixels, model=model)
        if model and not replayed.model:
            remark(f"{selection} was made without a model, and is replayed without one")
        return replayed.result


class PictureJob(_Job):
    def __init__(self, inputs: Inputs) -> None:
        image, box, strokes, prior, spacing = inputs
        if spacing:
            raise ValueError(f"--spacing is for volumes, and {image} is a picture")
        self.box = box and as_box(box, 2)
        self.picture = io.read_image(image)
        self.pixels = self.picture.pixels
        self.strokes = io.read_strokes(strokes, self.pixels.shape) if strokes else None
        self.prompt = {"box": self.box, "seeds": self.picture.seeds(self.strokes)}
        if prior:
            self.prompt["prior"] = io.read_prior(prior)

    def replay(self, selection: Path, model: str | None) -> Segmentation:
        return self.picture.visible(super().replay(selection, model))

    def check(self, outputs: Outputs, files: list[Path | None]) -> None:
        check_outputs(outputs.files.values(), files)
        if outputs.output:
            check_format(outputs.output, alpha=outputs.background is None, pixels=self.pixels)
        for path in filter(None, (outputs.mask, outputs.labels)):
            check_format(path, mask=True)
        if outputs.overlay:
            check_format(outputs.overlay)

    def write(self, outputs: Outputs, result: Segmentation) -> None:
        mask = result.mask
        if outputs.output:
            cutout = io.cut_out(
                self.picture,
                mask,
                trim=outputs.trim,
                pad=outputs.pad,
                background=outputs.background,
            )
            io.write_image(outputs.output, cutout)
        if outputs.mask:
            io.write_mask(outputs.mask, mask)
        if outputs.labels:
            io.write_labels(outputs.labels, result.labels)
        if outputs.overlay:
            several = result.label_map
            shown = self.pixels if several is None else io.overlay_labels(self.pixels, several)
            preview = io.overlay(shown, mask, box=self.box, seeds=self.strokes)
            io.write_image(outputs.overlay, io.Picture(preview))


class VolumeJob(_Job):
    def __init__(self, inputs: Inputs) -> None:
        image, box, strokes, prior, spacing = inputs
        self.volume = volume = io.read_volume(image)
        self.pixels = volume.voxels
        self.prompt = {"spacing": spacing or volume.spacing}
        if box:
            self.prompt["box"] = as_box(box, 3)
        if strokes:
            self.prompt["seeds"] = io.read_volume_seeds(strokes, volume)
        if prior:
            self.prompt["prior"] = io.read_volume_prior(prior, volume)

    def check(self, outputs: Outputs, files: list[Path | None]) -> None:
        if outputs.output or outputs.overlay:
            raise ValueError("a volume has no cut-out or overlay; name its mask with --mask")
        if outputs.mask:
            check_volume_output(outputs.mask, self.volume, files)
        if outputs.labels:
            check_volume_output(outputs.labels, self.volume, [*files, outputs.mask])

    def write(self, outputs: Outputs, result: Segmentation) -> None:
        if outputs.mask:
            io.write_volume_mask(outputs.mask, result.mask, self.volume)
        if outputs.labels:
            io.write_volume_labels(outputs.labels, result.labels, self.volume)

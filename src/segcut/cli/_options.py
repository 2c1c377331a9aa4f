"""Declaring commands, and the options that have one name and form in all of them."""

import inspect
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from segcut.cli._process import defer_unused_modules

Sections = dict[str, Sequence[click.Option]]


def option(names: str, value: str, text: str, kind: Any = None, **details: Any) -> click.Option:
    """`value` stands for it in the help, and implies its type unless `kind` is given."""
    implied = {"FILE": Path, "FOLDER": Path, "PATH": Path, "N": click.INT, "X": click.FLOAT}
    kind = kind or implied.get(value) or (_Numbers(value) if "," in value else str)
    return click.Option(names.split(), metavar=value, help=text, type=kind, **details)


def flag(names: str, text: str) -> click.Option:
    return click.Option(names.split(), is_flag=True, help=text)


def one_of(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def command(paths: str, sections: Sections) -> Callable[[Callable[..., None]], click.Command]:
    """Make a function a command. It is passed only what was given, so its own defaults hold.

    `paths` names its arguments, with brackets around one that may be left out.
    """

    def decorate(function: Callable[..., None]) -> click.Command:
        def call(**given: Any) -> None:
            defer_unused_modules()
            function(**{k: v for k, v in given.items() if v is not None and v is not False})

        arguments = [
            click.Argument([name.strip("[]")], type=Path, required="[" not in name)
            for name in paths.split()
        ]
        options = [each for section in sections.values() for each in section]
        made = _Command(
            function.__name__,
            callback=call,
            params=[*arguments, *options],
            help=inspect.getdoc(function),
        )
        made.sections = sections
        return made

    return decorate


def check_settings(method: str, given: Sequence[str], methods: dict[str, str]) -> None:
    """Refuse an option that is no argument of the function that `methods` names for `method`."""
    import segcut

    def takes(each: str, name: str) -> bool:
        return name in inspect.signature(getattr(segcut, methods[each])).parameters

    for name in given:
        if not takes(method, name):
            owners = " or ".join(each for each in methods if takes(each, name))
            raise ValueError(f"--{name} needs --method {owners}")


class _Command(click.Command):
    sections: Sections

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in self.sections.items():
            with formatter.section(title):
                formatter.write_dl([row for each in options if (row := each.get_help_record(ctx))])


class _Numbers(click.ParamType):
    """Numbers with commas or spaces between them, and perhaps brackets around."""

    def __init__(self, name: str) -> None:
        self.name = name

    def convert(self, value: str, param: Any, ctx: Any) -> tuple[float, ...]:
        try:
            numbers = [float(part) for part in re.split(r"\s*[,;\s]\s*", value.strip("()[] "))]
        except ValueError:
            numbers = []
        counts = (4, 6) if self.name == BOX else (self.name.count(",") + 1,)
        if not numbers or not (self.name.endswith("...") or len(numbers) in counts):
            ctx.fail(f"{param.opts[0]} must be the numbers {self.name}, not {value!r}")
        return tuple(int(number) if number.is_integer() else number for number in numbers)


def _as_color(text: str) -> tuple[int, ...]:
    from PIL import ImageColor

    return tuple(min(value, 255) for value in ImageColor.getrgb(text)[:3])


def as_box(numbers: tuple[float, ...], axes: int) -> Any:
    """The value of --box, for a picture or for a volume."""
    if len(numbers) != 2 * axes:
        needed = BOX if axes == 2 else "I0,J0,K0,I1,J1,K1 in a volume"
        raise ValueError(f"--box must be the numbers {needed}, not {','.join(map(str, numbers))}")
    return numbers if axes == 2 else tuple(map(slice, numbers[:3], numbers[3:]))


BOX = "X0,Y0,X1,Y1"
WRITE = "What to write"
JSON = flag("--json as_json", "Print the result as JSON.")
OVERLAY = option("--overlay", "FILE", "A preview, drawn on the photograph.")
FINISH = (
    flag("--trim", "Crop the cut-out to the object."),
    option("--pad", "N", "Pixels to add around the cut-out.", click.IntRange(0, None)),
    option("--background", "COLOUR", "Lay the cut-out on a colour: white, '#ffe'.", _as_color),
)
OBJECT_FILES = (
    option("-o --output", "FILE", "The cut-out, with a soft edge."),
    option("--mask", "FILE", "The mask: white on the object."),
    OVERLAY,
    *FINISH,
)
MODEL = option(
    "--model", "NAME", "Ask a network first: sam2, a checkpoint or a folder (the learned extra)."
)
FEATURES = option(
    "--features", "FILE|NAME", "Features of each pixel: dinov2, or your own .npy or picture."
)
BINS = option("--bins", "N", "Colour bins a channel.")
SMOOTHNESS = option("--smoothness", "X", "The weight of the boundary: more is smoother.")
SEPARATION = option("--separation", "X", "The weight of colours that both sides share.")

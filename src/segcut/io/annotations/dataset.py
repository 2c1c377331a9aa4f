"""What all formats of annotated data sets have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from segcut._prompts import Window
from segcut.io.read import reading


@dataclass(frozen=True)
class Target:
    """One boxed object. With a `problem`, it is reported and left as it came."""

    id: str
    label: str
    box: tuple[float, float, float, float]
    problem: str | None = None


@dataclass(frozen=True)
class Entry:
    """An image and its objects.

    Attributes
    ----------
    name : str
        Unique in the data set, and the same on each reading.
    size : (width, height), optional
        As the data set records it.
    has_fractions : bool
        Whether the boxes, which are (x0, y0, x1, y1) and half-open, are shares of the image's size.
    problem : str, optional
        Why the whole entry is reported and left as it came.
    """

    name: str
    image: Path
    targets: tuple[Target, ...] = ()
    size: tuple[float, float] | None = None
    has_fractions: bool = False
    problem: str | None = None


class Piece(NamedTuple):
    """A mask that is empty outside a window. An empty mask has an empty window."""

    window: Window
    mask: NDArray[np.bool_]


class Encoded(NamedTuple):
    """An entry's masks in a format's own terms, as JSON's types, and what each target lost."""

    content: Any
    notes: list[str | None]

    @classmethod
    def of_each(
        cls, pieces: Sequence[Piece | None], encode: Callable[[Piece], tuple[Any, str | None]]
    ) -> "Encoded":
        """For formats that encode objects one by one, each with a note if it lost something."""
        pairs = [(None, None) if piece is None else encode(piece) for piece in pieces]
        return cls([content for content, _ in pairs], [note for _, note in pairs])


Encoder = Callable[[tuple[int, int], Sequence[Piece | None]], Encoded]
"""Takes an image's (height, width), and a piece for each target, or None where it failed.

No two pieces overlap. It runs in worker processes, so it pickles, and holds no data set.
"""


class Annotations(ABC):
    """A data set of boxes, which can write itself again with masks."""

    format: str
    suffixes: tuple[str, ...]
    entries: list[Entry]
    files: list[Path]
    """The annotation files that were read."""
    kept: int = 0
    """How many objects are no targets, because they have a mask already or are crowds."""

    @abstractmethod
    def encoder(self, *, polygons: bool) -> Encoder:
        """`polygons` chooses them where the format has both kinds of mask."""

    @abstractmethod
    def outputs(self, output: Path) -> list[Path]:
        """The files that `write` makes: `output` itself, or files inside it."""

    @abstractmethod
    def write(self, output: Path, content_of: Callable[[Entry], Any]) -> None:
        """Write the data set. An entry whose `Encoded.content` is None stays as it came."""

    @abstractmethod
    def __init__(
        self, source: Path, files: list[Path], *, images: Path | None, replace: bool
    ) -> None:
        """`files` are those in `source` that have one of the `suffixes`. See `read_dataset`."""

    @staticmethod
    @abstractmethod
    def recognises(file: Path) -> bool:
        """Whether a file is in this format, by its content."""

    def masks(self, entry: Entry, shape: tuple[int, int]) -> list[NDArray[np.bool_] | None]:
        """The mask that the files hold for each target, if any. Read with `replace` to see all."""
        with reading(f"the masks of {entry.name}"):
            return self._masks(entry, shape)

    @abstractmethod
    def _masks(self, entry: Entry, shape: tuple[int, int]) -> list[NDArray[np.bool_] | None]:
        """It may fail in any way if they are damaged."""

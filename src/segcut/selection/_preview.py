"""A selection as a small picture, for notebooks."""

from segcut import _display
from segcut._prompts import BACKGROUND, Window
from segcut.io import overlay
from segcut.selection._cuts import Canvas


def as_png(canvas: Canvas, box: Window | None) -> bytes:
    shown = _display.shown_part(canvas.labels)
    step = shown[-1].step
    corners = (
        [end / step for end in (box[-1].start, box[-2].start, box[-1].stop, box[-2].stop)]
        if box
        else None
    )
    mask, seeds = canvas.labels[shown] > BACKGROUND, canvas.seeds[shown]
    return _display.as_png(overlay(canvas.pixels.values[shown], mask, box=corners, seeds=seeds))

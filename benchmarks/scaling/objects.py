"""Calls that cut out one object from a prompt."""

import segcut

CALLS = {
    "segment, box": lambda scene: lambda: segcut.segment(scene.image, scene.box),
}

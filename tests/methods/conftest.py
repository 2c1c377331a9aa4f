import numpy as np
import pytest


def read_only(image):
    image = image.copy()
    image.flags.writeable = False
    return image


FORMS = {
    "colour": lambda toy: toy,
    "two channels": lambda toy: toy[..., :2],
    "grey": lambda toy: toy[..., 0],
    "grey in three channels": lambda toy: toy[..., [0, 0, 0]],
    "RGBA": lambda toy: np.dstack([toy, np.full(toy.shape[:2], 255, np.uint8)]),
    "twelve noisy channels": lambda toy: (
        np.tile(toy, 4) + np.random.default_rng(1).normal(0, 5, (40, 60, 12))
    ),
    "uint16": lambda toy: toy.astype(np.uint16) * 257,
    "big-endian": lambda toy: (toy.astype(np.uint16) * 257).astype(">u2"),
    "12-bit": lambda toy: toy.astype(np.uint16) * 16,
    "negative int16": lambda toy: toy.astype(np.int16) * 8 - 3000,
    "float": lambda toy: toy / 255,
    "float far from zero": lambda toy: toy / 255 + 1e9,
    "bool": lambda toy: toy[..., 0] > 128,
    "Fortran order": np.asfortranarray,
    "read-only": read_only,
}


@pytest.fixture(params=FORMS)
def any_toy(request, toy):
    """The toy image in each form that people bring."""
    return FORMS[request.param](toy)

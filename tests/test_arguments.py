import numpy as np
import pytest

import segcut

BOX, RAGGED = (15, 5, 45, 35), [[1, 2], [1]]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("image", RAGGED),
        ("seeds", RAGGED),
        ("prior", RAGGED),
        ("spacing", RAGGED),
        ("spacing", (1e-300, 1)),
        ("smoothness", 1.7e308),
        ("smoothness", 10**400),
        ("box", (0, 0, 10**400, 9)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_absurd_argument_is_refused_by_name(toy, name, value):
    with pytest.raises(ValueError, match=name):
        segcut.segment(**{"image": toy, "box": BOX} | {name: value})


def test_true_is_no_count(toy):
    with pytest.raises(ValueError, match="n_segments"):
        segcut.regions(toy, True)


def test_a_huge_smoothness_still_keeps_the_seeds(toy):
    seeds = np.zeros(toy.shape[:2], np.uint8)
    seeds[20, 30] = 2
    assert segcut.segment(toy, BOX, seeds=seeds, smoothness=1e50).mask[20, 30]

import numpy as np
import pytest

import segcut
from segcut.methods.entropy_cut import OPTIMIZERS

BOX = (12, 4, 48, 36)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimizer_finds_the_square(any_toy, square, optimizer):
    result = segcut.entropy_cut(any_toy, BOX, optimizer=optimizer, smoothness=5)
    assert np.array_equal(result.mask, square)
    assert (result.status, list(result.terms)) == ("ok", ["entropy", "smoothness"])
    assert (result.lower_bound is not None) == (optimizer == "dual")
    assert bool(result.trace) == (optimizer in ("trust-region", "auxiliary"))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_seeds_hold_and_a_flat_image_is_survived(optimizer):
    seeds = np.zeros((20, 30), int)
    seeds[5, 5], seeds[15, 25] = 2, 1
    result = segcut.entropy_cut(np.zeros((20, 30)), seeds=seeds, optimizer=optimizer)
    assert (result.mask[5, 5], result.mask[15, 25]) == (True, False)
    assert np.isfinite(result.energy)


def test_progress_can_cancel_and_an_unknown_optimizer_is_named(toy):
    def stop(fraction):
        raise KeyboardInterrupt

    for optimizer in OPTIMIZERS:
        with pytest.raises(KeyboardInterrupt):
            segcut.entropy_cut(toy, BOX, optimizer=optimizer, progress=stop)
    with pytest.raises(ValueError, match="optimizer must be one of"):
        segcut.entropy_cut(toy, BOX, optimizer="newton")


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_few_seeds_find_the_square(toy, square, optimizer):
    seeds = np.zeros(square.shape, int)
    seeds[20, 30], seeds[2, :9] = 2, 1
    assert np.array_equal(segcut.entropy_cut(toy, seeds=seeds, optimizer=optimizer).mask, square)

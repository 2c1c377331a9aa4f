import numpy as np
import pytest

import segcut
from segcut import flow, mrf
from segcut.flow import _rounds, _runs
from segcut.methods import suggest_box
from segcut.mrf import contrast

BOX = (12, 4, 48, 36)


def results(image):
    values, edges = image[..., 0].ravel().astype(int), flow.lattice_edges(image.shape[:2])
    edges = np.r_[edges, np.random.default_rng(0).integers(len(values), size=(500, 2))]
    pairwise = mrf.Unary(25 - image[..., 1].astype(int)) + mrf.Pairwise(edges, 0, 3, 1, 0)
    volume = image.reshape(10, 12, 20, 3)
    return [
        flow.min_cut(values, 30, edges, 2).source_side,
        flow.Lattice(image[..., 1], 25, 2, neighbours=8).solve().source_side,
        pairwise.minimize().mask,
        mrf.minimize(image, weights=4).labels,
        mrf.Binning(np.arange(40_000).repeat(2) * 10**9).index,
        (mrf.Unary(25.3 - volume[..., 1]) + mrf.Contrast(volume, spacing=(2, 1, 1), neighbours=26))
        .minimize()
        .mask,
        segcut.one_cut(image, BOX).mask,
        segcut.active_contour(image, BOX).trace,
        suggest_box.suggest_box(image),
    ]


@pytest.mark.parametrize("length", [100, 333])
def test_work_in_short_runs_gives_the_same_results(toy, monkeypatch, length):
    expected = results(toy)
    monkeypatch.setattr(_runs.runs, "__defaults__", (length,))
    monkeypatch.setattr(_rounds, "_STEPS_A_CALL", length)
    for module in contrast, suggest_box:
        monkeypatch.setattr(module, "_RUN", length)
    for found, whole in zip(results(toy), expected, strict=True):
        assert np.array_equal(found, whole)

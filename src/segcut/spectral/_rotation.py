"""Labels from eigenvectors, by the rotation of Yu and Shi (2003)."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from segcut.mrf import Binning
from segcut.spectral._coarsen import Floats

_SAMPLE = 20_000  # The rotation is fitted to this many nodes, and to those that it starts from.
_STEPS = 50


def rotated_labels(vectors: Floats, start: int) -> NDArray[np.int32]:
    """Turn k columns until they look most like the indicators of k groups; some may stay empty.

    The first group grows from the node `start`.
    """
    vectors = vectors / np.abs(vectors).max()  # Or squares might leave the range of floats.
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    rows = vectors / np.where(lengths > 0, lengths, 1)
    size, count = rows.shape
    # Start from rows that are as nearly orthogonal as can be found.
    chosen, likeness = [start], np.where(lengths[:, 0] > 0, 0, np.inf)
    while len(chosen) < count:
        likeness += np.abs(rows @ rows[chosen[-1]])
        chosen.append(int(likeness.argmin()))
    drawn = np.random.default_rng(0).choice(size, min(size, _SAMPLE), replace=False)
    sample, rotation, last_fit = rows[np.union1d(drawn, chosen)], rows[chosen].T, 0.0
    for _ in range(_STEPS):
        nodes, labels = np.arange(len(sample)), (sample @ rotation).argmax(axis=1)
        groups = sparse.csr_array((np.ones(len(nodes)), (labels, nodes)), (count, len(nodes)))
        left, agreement, right = linalg.svd(groups @ sample)
        rotation = (left @ right).T
        if agreement.sum() <= last_fit * (1 + 1e-6):
            break
        last_fit = agreement.sum()
    return Binning((rows @ rotation).argmax(axis=1)).index

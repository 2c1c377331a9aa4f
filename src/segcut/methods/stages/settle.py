"""Soft labels for the superpixels in a box, which learn from each other in a few rounds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from segcut._prompts import FOREGROUND, UNMARKED
from segcut.methods.stages.patchwork import Patchwork
from segcut.methods.stages.scene import MOST_ODDS, Odds

# The weights of the cues; docs/segment.md says how they were set.
_LOOKS = 1.0
_REACH = 2.2
_VOTE = 1.5
_DIFFUSION = 0.38

# Two views of a patch, as scales for `Patchwork.likeness` and the density of an unseen look.
_BY_COLOR = (40, 3.2, 0.25, np.inf), 2e-6
_BY_TEXTURE = (np.inf, 65, 0.21, 0.08), 4e-4

_ROUNDS = 6
_SPREAD = 3.0  # The evidence is scaled toward this standard deviation,
_EVENING = 0.8  # by this power of the ratio, so that faint and plain objects are smoothed alike.
_NEAR_SIDE = 0.76  # From here outward, a patch reaches a side of the box, which is at 1.


def settle(patches: Patchwork, cues: Odds, places: NDArray[Any] | None) -> Odds:
    """The odds of each patch, from its own `cues`, its looks and its neighbours.

    `places` is (axes, n), from -1 to 1 across a box whose sides the object should reach.
    """
    is_free = patches.seeds == UNMARKED
    free, areas = np.flatnonzero(is_free), patches.areas[is_free]
    odds = np.where(patches.seeds == FOREGROUND, MOST_ODDS, -MOST_ODDS)
    if not free.size:
        return odds
    views = [(*patches.likeness(free, *scales), rare) for scales, rare in (_BY_COLOR, _BY_TEXTURE)]
    links = patches.links[free]
    degrees = links.sum(axis=1) + 1e-12
    # Evidence diffuses along the links, and the seeded patches hold their odds.
    diffuse = np.linalg.inv(np.diag(areas + _DIFFUSION * degrees) - _DIFFUSION * links[:, free])
    held = _DIFFUSION * links @ (odds * ~is_free)

    odds[free] = 2 * (cues[free] - 1)  # A cautious start, so that the object's looks are its own.
    for _ in range(_ROUNDS):
        share = np.where(is_free, expit(odds), odds > 0)
        on_object, on_background = (_summing_to_one(patches.areas * s) for s in (share, 1 - share))
        evidence = cues[free].copy()
        for anywhere, at_height, rare in views:
            ratio = (anywhere @ on_object + rare) / (at_height @ on_background + rare)
            evidence += _LOOKS * np.log(ratio)
        variance = np.cov(evidence, aweights=areas, ddof=0) + 0.25
        evidence *= (_SPREAD**2 / variance) ** (_EVENING / 2)
        if places is not None:
            evidence += _REACH * _pull(evidence, share[free], areas, places[:, free])
        evidence += _VOTE * (links @ (2 * share - 1)) / degrees
        odds[free] = diffuse @ (areas * evidence + held)
    return odds


def _pull(evidence: Odds, share: Odds, areas: Odds, places: NDArray[Any]) -> Odds:
    """Up to 1 on the likeliest patches near each side that the object has yet to reach."""
    nearness = expit(12 * (np.r_[places, -places] - _NEAR_SIDE))
    merit = nearness * areas * np.exp((evidence - evidence.max()) / 3) + 1e-30
    reached = merit @ share / merit.sum(axis=1)
    return np.max(merit.T / merit.max(axis=1) * (1 - reached), axis=1)


def _summing_to_one(weights: Odds) -> NDArray[np.float32]:
    # The floor keeps products clear of subnormal numbers.
    return np.maximum(weights / (weights.sum() + 1e-30), 1e-15).astype(np.float32)

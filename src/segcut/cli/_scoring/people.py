"""Scoring files against several people's segmentations."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from segcut import io, metrics
from segcut.cli._scoring.pairs import Pair, is_mat
from segcut.cli._scoring.table import print_table
from segcut.io.bsds import HumanSegmentations
from segcut.io.read import reading
from segcut.io.results import Result, read_result


@dataclass
class PeopleSheet:
    steps: int
    pictures: str | None  # What a picture holds, if the user has said.
    images: dict[str, dict[str, float]] = field(default_factory=dict)
    kind: str = ""
    thresholds: list[float] = field(default_factory=list)
    curves: list[list[metrics.Counts]] = field(default_factory=list)
    regions: list[list[metrics.RegionScores]] = field(default_factory=list)

    def add(self, name: str, pair: Pair) -> None:
        result, truth = read_result(pair.result, self.pictures), io.read_bsds_truth(pair.truth)
        pair.check_sizes(result.shape, truth.labels[0].shape)
        thresholds = self._thresholds(pair.result, result)
        with reading(pair.result):
            curve, regions = _scores(result, truth, thresholds)
        self.kind, self.thresholds = result.kind, thresholds
        self.curves.append(curve)
        row = metrics.pool_boundaries([curve], thresholds=thresholds).ods._asdict()
        if regions:
            self.regions.append(regions)
            row |= _of_regions(metrics.pool_regions([regions]).ods)
        self.images[name] = row

    def _thresholds(self, path: Path, result: Result) -> list[float]:
        """The settings of a result, which pools only with others of its kind."""
        if result.kind == "labels":
            thresholds = list(range(1, len(result.maps) + 1))
        else:
            thresholds = metrics.even_thresholds(self.steps).tolist()
        if self.images and (result.kind, thresholds) != (self.kind, self.thresholds):
            advice = "" if is_mat(path) else "; --kind says what the pictures hold"
            raise ValueError(
                f"{path} holds {result.kind} at {len(thresholds)} settings, but the earlier "
                f"results hold {self.kind} at {len(self.thresholds)}{advice}"
            )
        return list(thresholds)

    @property
    def boundaries(self) -> metrics.PooledBoundaries:
        return metrics.pool_boundaries(self.curves, thresholds=self.thresholds)

    def facts(self) -> dict[str, Any]:
        pooled = self.boundaries
        ods, ois = pooled.ods._asdict(), _of_boundaries(pooled.ois)
        curve = [
            {"threshold": threshold, **_of_boundaries(point)}
            for threshold, point in zip(pooled.thresholds, pooled.curve, strict=True)
        ]
        if self.regions:
            regions = metrics.pool_regions(self.regions)
            points = regions.ods, regions.ois, *regions.curve
            for row, point in zip([ods, ois, *curve], points, strict=True):
                row |= _of_regions(point)
        return {"kind": self.kind, "ods": ods, "ois": ois, "area": pooled.area, "curve": curve}

    def show(self) -> None:
        facts = self.facts()
        if len(self.thresholds) == 1:
            print_table(self.images, {"pooled": facts["ois"]})
            print(f"Scored as {self.kind}")
        else:
            print_table(self.images, {"ODS": facts["ods"], "OIS": facts["ois"]})
            print(f"Scored as {self.kind}; the area under the curve is {facts['area']:.4f}")


def _scores(
    result: Result, truth: HumanSegmentations, thresholds: list[float]
) -> tuple[list[metrics.Counts], list[metrics.RegionScores]]:
    cuts: Iterable[np.ndarray]
    if result.kind == "labels":
        cuts = result.maps
        edges = map(metrics.label_boundaries, cuts)
        curve = [metrics.boundary_scores(each, truth.boundaries) for each in edges]
    else:
        (soft,), is_ucm = result.maps, result.kind == "ucm2"
        cuts = (metrics.ucm_regions(soft, threshold) for threshold in thresholds if is_ucm)
        strength = metrics.ucm_strength(soft) if is_ucm else soft
        curve = metrics.boundary_curve(strength, truth.boundaries, thresholds=len(thresholds))
    return curve, [metrics.region_scores(labels, truth.labels) for labels in cuts]


def _of_boundaries(point: metrics.Counts) -> dict[str, float]:
    return {"precision": point.precision, "recall": point.recall, "f": point.f}


def _of_regions(point: metrics.RegionScores) -> dict[str, float]:
    return {"covering": point.covering, "pri": point.pri, "vi": point.vi}

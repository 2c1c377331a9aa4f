"""Scoring files against true masks."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from segcut import io, metrics
from segcut.cli._options import as_box
from segcut.cli._scoring.pairs import Pair
from segcut.cli._scoring.table import print_table

_SCORES = "iou", "dice", "precision", "recall", "f"


@dataclass
class MaskSheet:
    beta_squared: float
    boxes: dict[str, tuple[float, ...]] | None
    images: dict[str, dict[str, float]] = field(default_factory=dict)

    def add(self, name: str, pair: Pair) -> None:
        if self.boxes is not None and name not in self.boxes:
            raise ValueError(f"--boxes has no row for {name}")
        if io.is_volume(pair.truth):
            like, ignore = io.read_volume(pair.truth), None
            mask, truth = (io.read_volume_mask(path, like) for path in pair)
        else:
            mask, (truth, ignore) = io.read_mask(pair.result), io.read_truth(pair.truth)
            pair.check_sizes(mask.shape, truth.shape)
        scores = metrics.mask_scores(mask, truth, ignore=ignore, beta_squared=self.beta_squared)
        row = {score: getattr(scores, score) for score in _SCORES}
        if self.boxes is not None:
            box = as_box(self.boxes[name], mask.ndim)
            row["box_error"] = metrics.box_error(mask, truth, box=box, ignore=ignore)
        self.images[name] = row

    def facts(self) -> dict[str, Any]:
        rows = list(self.images.values())
        mean = {score: fmean(row[score] for row in rows) for score in rows[0]}
        f = metrics.f_measure(mean["precision"], mean["recall"], beta_squared=self.beta_squared)
        return {"kind": "masks", "beta_squared": self.beta_squared, "mean": mean, "f_of_means": f}

    def show(self) -> None:
        facts = self.facts()
        print_table(self.images, {"mean": facts["mean"]})
        if len(self.images) > 1:
            print(f"F of the mean precision and recall: {facts['f_of_means']:.4f}")

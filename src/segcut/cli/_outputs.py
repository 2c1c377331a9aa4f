"""The files that are wanted of an object, and the report on it, which several commands share."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from segcut.cli._terminal import print_result, remark

if TYPE_CHECKING:
    from segcut.methods.segmentation import Segmentation


@dataclass(frozen=True)
class Outputs:
    output: Path | None = None
    mask: Path | None = None
    labels: Path | None = None
    overlay: Path | None = None
    trim: bool = False
    pad: int = 0
    background: tuple[int, ...] | None = None
    as_json: bool = False

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Outputs":
        """Remove its own from a command's options."""
        own = {each.name: options.pop(each.name) for each in fields(cls) if each.name in options}
        for name in "trim", "pad", "background":
            if own.get(name) and "output" not in own:
                raise ValueError(f"--{name} is for the cut-out; name a file for that with -o")
        return cls(**own)

    @property
    def files(self) -> dict[str, Path]:
        return {kind: path for kind, path in vars(self).items() if isinstance(path, Path)}

    def report(
        self,
        image: Path,
        result: "Segmentation",
        advice: dict[str, str],
        more: str = "",
        **details: Any,
    ) -> None:
        """Print what was found. `more` ends the sentence, and `details` join the JSON."""
        import numpy as np

        area = int(np.count_nonzero(result.mask))
        facts = {
            "image": str(image),
            "shape": result.mask.shape,
            **details,
            "status": result.status,
            "area": area,
            "energy": result.energy,
            "terms": result.terms,
            "files": {kind: str(path) for kind, path in self.files.items()},
        }
        unit = "pixels" if result.mask.ndim == 2 else "voxels"
        sentence = f"The object covers {area:,} of {result.mask.size:,} {unit}{more}"
        print_result(self.as_json, facts, sentence)
        if not (self.as_json or self.files):
            options = "-o, --mask or --overlay" if result.mask.ndim == 2 else "--mask"
            remark(f"wrote nothing; name a file with {options}")
        if result.status in advice:
            remark(advice[result.status])
        elif result.status == "not converged":
            remark("the mask was still changing at the last iteration")

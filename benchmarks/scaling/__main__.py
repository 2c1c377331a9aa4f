import sys

from benchmarks.measure import ms, show
from benchmarks.scaling import KINDS, TENFOLD, TINY, USUAL, all_scenes, calls, figures

word, *kinds = sys.argv[1:]
scenes = all_scenes(kinds or KINDS)
for name, prepare in calls().items():
    if word in name:
        found = figures(prepare, scenes)
        rows = [
            (
                kind,
                *(ms(found[kind, pixels][0]) for pixels in (TINY, USUAL, TENFOLD)),
                f"{found[kind, TENFOLD][1] / 1e6:.0f} MB",
            )
            for kind in kinds or KINDS
        ]
        show(name, ["Kind", "32 x 24", "0.3 MP", "3 MP", "Peak"], rows)

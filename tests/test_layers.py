import re
from pathlib import Path

import segcut

LAYERS = [
    {"_arguments", "_display", "_jit", "_pixels", "_prompts", "_strokes"},
    {"flow"},
    {"mrf"},
    {"features", "appearance", "matting", "spectral", "metrics"},
    {"learned"},
    {"methods"},
    {"io", "opencv"},
    {"selection"},
    {"editor"},
    {"batch"},
    {"cli", "__main__", "__init__"},
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}


def test_each_layer_imports_only_from_those_above_it():
    package = Path(segcut.__file__).parent
    for path in package.rglob("*.py"):
        own = RANK[path.relative_to(package).parts[0].removesuffix(".py")]
        imported = re.findall(r"^ *from segcut(?:\.| import )(\w+)", path.read_text(), re.M)
        assert all(RANK[name] <= own for name in imported), path

from types import SimpleNamespace

import pytest
from PIL import Image

from segcut.cli import main


@pytest.fixture
def segcut(capsys, tmp_path, monkeypatch, toy):
    """Run the command in a scratch folder that holds toy.png."""
    monkeypatch.chdir(tmp_path)
    Image.fromarray(toy).save("toy.png")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run

import errno
import os

import pytest

from segcut.io.outputs import atomic_write, check_outputs


@pytest.fixture
def original(tmp_path):
    (tmp_path / "a.png").write_bytes(b"old")
    return tmp_path / "a.png"


def test_replaces_at_the_end_with_ordinary_permissions(original):
    ordinary = original.stat().st_mode
    with atomic_write(original) as file:
        file.write(b"new")
        assert original.read_bytes() == b"old"
    assert original.read_bytes() == b"new"
    assert original.stat().st_mode == ordinary
    assert list(original.parent.iterdir()) == [original]


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_failure_leaves_nothing(original, error):
    with pytest.raises(type(error)), atomic_write(original) as file:
        file.write(b"half")
        raise error
    assert original.read_bytes() == b"old"
    assert list(original.parent.iterdir()) == [original]


def test_output_is_the_input(original, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "soft.png").symlink_to(original)
    os.link(original, "hard.png")
    for name in ("a.png", "sub/../a.png", "soft.png", "hard.png"):
        with pytest.raises(ValueError, match="same file as the input"):
            check_outputs([name], [original])
    check_outputs(["b.png", None, "a.jpg"], [original, None])


def test_unusable_outputs(tmp_path):
    for outputs, message in [
        ([tmp_path / "b.png", f"{tmp_path}/./b.png"], "same file as the output"),
        ([tmp_path / "missing" / "b.png"], "no folder"),
        ([tmp_path], "is a folder"),
    ]:
        with pytest.raises(ValueError, match=message):
            check_outputs(outputs)

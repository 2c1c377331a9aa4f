"""What a model's name stands for, and which names a file may call for."""

import os
from pathlib import Path

Model = str | os.PathLike[str]
"""A built-in name, a checkpoint on the Hugging Face hub, or a local folder."""

BUILT_IN = {"sam2": "facebook/sam2.1-hiera-tiny"}


def as_name(model: Model) -> str:
    """Check a model's name. A folder's is made absolute, so that it holds in any process."""
    if not isinstance(model, str | os.PathLike) or not (name := os.fspath(model)):
        raise ValueError(f'model must be "sam2", a checkpoint or a folder, not {model!r}')
    if isinstance(model, str) and name in BUILT_IN:
        return name
    if Path(name).is_dir():
        return str(Path(name).resolve())
    if not isinstance(model, str) or name.count("/") != 1 or name.startswith(("/", ".", "~")):
        raise ValueError(f'model {name!r} is not "sam2", a checkpoint (owner/name) or a folder')
    return name


def name_for(model: Model, shape: tuple[int, ...]) -> str:
    """`as_name`, for use on an image of `shape`."""
    if len(shape) != 2:
        raise ValueError("model is for photographs, and the image is a volume; cut it without one")
    return as_name(model)


def permitted(recorded: object, asked: Model | None) -> str | None:
    """The model that a file records, if it is the one asked for, or built in and none was.

    So a file from elsewhere cannot make us fetch or load a checkpoint of its own choice.
    """
    if recorded is None:
        return None
    if not isinstance(recorded, str):
        raise ValueError("its model is not a name")
    if recorded in (BUILT_IN if asked is None else [as_name(asked)]):
        return recorded
    raise ValueError(
        f"it was made with the model {recorded[:300]!r}; if you trust that, ask for it by name "
        "(--model, or model= in Python)"
    )

"""The bundled English pipeline: where its file is. NOTICE says what it learned from, and under which licence."""

from os import PathLike
from pathlib import Path

NAME = "en"
FILE = Path(__file__).with_name("en.model")


def is_bundled(path: object) -> bool:
    """Whether this is the pipeline's name. A file of that name wins; a folder, as many projects have, does not."""
    return path == NAME and not Path(NAME).is_file()


def model_file(path: str | PathLike[str]) -> Path:
    """The file that a model's path or name stands for."""
    return FILE if is_bundled(path) else Path(path)

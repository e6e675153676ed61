"""Running the user's own files, so that the generators in them register themselves."""

import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from tagger.support.errors import TaggerError


def load_plugins(paths: Iterable[str]) -> None:
    for path in paths:
        if not Path(path).is_file():
            raise TaggerError(f"{path}: no such file. Give --plugin a Python file.")
        run_file(path)


def run_file(path: str, role: str = "plugin") -> ModuleType:
    """Run a user's Python file as a module. `role` is what an error calls it."""
    folder = str(Path(path).resolve().parent)
    if folder not in sys.path:
        sys.path.append(folder)  # It may import its neighbours, which come last and so hide no other module.
    return run_plugin(path, Path(path).read_bytes(), role)


def run_plugin(path: str, source: bytes, role: str = "plugin") -> ModuleType:
    """The source may have come from another machine, where it was the file `path`."""
    module = ModuleType(f"tagger_plugin_{Path(path).stem}")  # So that it hides no other module.
    module.__file__ = path
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [f":{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
        raise TaggerError(f"{path}{''.join(lines[-1:])}: the {role} failed: {type(error).__name__}: {error}") from error
    return module

"""Running the user's own files, so that the generators in them register themselves."""

import sys
import traceback
from collections.abc import Iterable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path

from tagger.errors import TaggerError


def load_plugins(paths: Iterable[str]) -> None:
    for path in paths:
        if not Path(path).is_file():
            raise TaggerError(f"{path}: no such file. Give --plugin a Python file.")
        loader = SourceFileLoader(f"tagger_plugin_{Path(path).stem}", path)  # So that it hides no other module.
        spec = spec_from_loader(loader.name, loader)
        assert spec
        sys.modules[loader.name] = module = module_from_spec(spec)
        try:
            loader.exec_module(module)
        except Exception as error:
            lines = [
                f":{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path
            ]
            raise TaggerError(
                f"{path}{''.join(lines[-1:])}: the plugin failed: {type(error).__name__}: {error}"
            ) from error

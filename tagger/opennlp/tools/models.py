"""The model file that a tool is given, or that it writes."""

from collections.abc import Callable
from typing import TypeVar, cast

from tagger.opennlp.components import Component
from tagger.opennlp.container import JAR_MANIFEST, MANIFEST, Container
from tagger.opennlp.loading import component_of, model_of
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.tool import Console
from tagger.support.archive import read_entries
from tagger.support.errors import TaggerError, log

_Kind = TypeVar("_Kind")

_INPUT_FILES = ("data", "params", "featuregen", "dict", "abbDict", "headRules")


def load_model(path: str, component: Component, kind: type[_Kind]) -> _Kind:
    """Load the model file of an OpenNLP component, as our class `kind`."""
    try:
        entries = read_entries(path)
        if not entries.keys() & {MANIFEST, JAR_MANIFEST}:
            raise TaggerError(
                "this is not an OpenNLP model. Run it with `tagger tag`, or make one with `tagger export`."
            )
        container = Container.of(entries)
        if (found := component_of(container)) != component:
            raise TaggerError(f"this is a {found.title}, but the tool needs a {component.title}.")
        return cast(_Kind, model_of(container))
    except TaggerError as error:
        raise TaggerError(f"{path}: {error}") from error


def write_model(train: Callable[[], Container], component: Component, flags: Flags, console: Console) -> None:
    """The file is opened first, so that a bad path shows before the training."""
    with console.writing(flags["model"], map(flags.get, _INPUT_FILES)) as file:
        file.write(train().to_bytes())
    log.info(f"Wrote the {component.title} to {flags['model']}.")

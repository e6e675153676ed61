"""From a `.bin` model's container to whichever of our models stands for its component."""

from collections.abc import Callable
from typing import Any

from tagger.errors import TaggerError
from tagger.opennlp import documents, parsers, sentences, tokens
from tagger.opennlp.container import Container
from tagger.opennlp.taggers import chunker_of, name_finder_of, pos_tagger_of

LOADERS: dict[str, Callable[[Container], Any]] = {
    "POSTaggerME": pos_tagger_of,
    "ChunkerME": chunker_of,
    "NameFinderME": name_finder_of,
    parsers.COMPONENT: parsers.parser_of,
    sentences.COMPONENT: sentences.from_container,
    tokens.COMPONENT: tokens.from_container,
    documents.DOCCAT: documents.doccat_of,
    documents.DETECTOR: documents.detector_of,
}


def model_of(container: Container) -> Any:
    if container.component not in LOADERS:
        raise TaggerError(f"OpenNLP's {container.component} is not supported. These are: {', '.join(LOADERS)}.")
    return LOADERS[container.component](container)

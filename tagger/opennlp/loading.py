"""From a `.bin` model's container to whichever of our models stands for its component."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from tagger.opennlp import components, documents, lemmatizers, parsers, sentences, taggers, tokens
from tagger.opennlp.components import Component
from tagger.opennlp.container import Container
from tagger.opennlp.embedded import EmbeddedTagger
from tagger.support.errors import TaggerError
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.tokens.model import Model
from tagger.tasks.trees.model import Parser

Loaded: TypeAlias = Model | Segmenter | Categorizer | Parser

_LOADERS: dict[Component, Callable[[Container], Loaded]] = {
    components.POS_TAGGER: partial(taggers.pos_tagger_of, embed=EmbeddedTagger.of),
    components.LEMMATIZER: lemmatizers.lemmatizer_of,
    components.CHUNKER: taggers.chunker_of,
    components.NAME_FINDER: partial(taggers.name_finder_of, embed=EmbeddedTagger.of),
    components.PARSER: parsers.parser_of,
    components.SENTENCE_DETECTOR: sentences.from_container,
    components.TOKENIZER: tokens.from_container,
    components.DOCCAT: documents.doccat_of,
    components.LANGUAGE_DETECTOR: documents.detector_of,
}


def component_of(container: Container) -> Component:
    known = {component.name: component for component in _LOADERS}
    if container.component not in known:
        raise TaggerError(f"OpenNLP's {container.component} is not supported. These are: {', '.join(known)}.")
    return known[container.component]


def model_of(container: Container) -> Loaded:
    return _LOADERS[component_of(container)](container)

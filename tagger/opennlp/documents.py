"""OpenNLP's document categorizer and language detector: loading their files, and training them."""

import numpy as np

from tagger.corpora.documents import Documents
from tagger.engine.decoder import Quirks
from tagger.engine.labels import LabelSet
from tagger.engine.linear import LinearModel
from tagger.features.bags import Bag
from tagger.features.opennlp_documents import BagOfWords, LanguageContext, WordPairs
from tagger.kernels.learn.events import Events
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.components import DOCCAT, LANGUAGE_DETECTOR, Component
from tagger.opennlp.container import Container
from tagger.opennlp.params import Params
from tagger.support.arrays import offsets_of
from tagger.support.errors import TaggerError
from tagger.tasks.documents.extraction import Extractor
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.documents.vocabulary import Vocabulary
from tagger.tasks.documents.weighting import values_of

_GENERATORS_KEY = "doccat.featureGenerators"
_BAG_OF_WORDS = "opennlp.tools.doccat.BagOfWordsFeatureGenerator"
_GENERATORS = {_BAG_OF_WORDS: BagOfWords, "opennlp.tools.doccat.NGramFeatureGenerator": WordPairs}
_LANGUAGE_BAG = Bag((LanguageContext(),), "presence")


def doccat_of(container: Container) -> Categorizer:
    return _model(container, DOCCAT, _bag_of(container.manifest.get(_GENERATORS_KEY)))


def detector_of(container: Container) -> Categorizer:
    return _model(container, LANGUAGE_DETECTOR, _LANGUAGE_BAG)


def train_doccat(documents: Documents, params: Params, language: str, generators: str | None = None) -> Container:
    """Train a document categorizer as OpenNLP does. `generators` are Java classes, parted by commas."""
    classifier = _fitted(documents, _bag_of(generators), params)
    return DOCCAT.container(classifier, language, {_GENERATORS_KEY: generators or _BAG_OF_WORDS})


def train_detector(documents: Documents, params: Params) -> Container:
    return LANGUAGE_DETECTOR.container(_fitted(documents, _LANGUAGE_BAG, params), "und")


def _bag_of(generators: str | None) -> Bag:
    names = (generators or _BAG_OF_WORDS).split(",")
    if unknown := [name for name in names if name not in _GENERATORS]:
        raise TaggerError(f"the Java class {unknown[0]:.200} cannot run here. These can: {', '.join(_GENERATORS)}.")
    return Bag(tuple(_GENERATORS[name]() for name in names), "counts")


def _model(container: Container, component: Component, bag: Bag) -> Categorizer:
    classifier = component.classifier_in(container)
    labels, record = LabelSet(classifier.outcomes), container.record(classifier.kind)
    quirks = Quirks(flatten=classifier.flattens)
    return Categorizer(component.task, LinearModel(bag, labels, classifier.weights, quirks=quirks), record)


def _fitted(documents: Documents, bag: Bag, params: Params) -> Classifier:
    from tagger.opennlp.fitting import fit

    vocabulary, (offsets, features, counts) = Vocabulary.learn(Extractor(bag), documents.texts)
    repeats = values_of(bag.weighting, offsets, counts).astype(np.int64)  # OpenNLP's events have no values.
    offsets, features = offsets_of(repeats)[offsets], np.repeat(features, repeats).view(np.uint32)
    events = Events(offsets, features, np.empty(0, np.float32), documents.labels.ids, np.empty(0, np.int64))
    return fit(events, vocabulary.names.take, documents.labels.vocabulary, params)

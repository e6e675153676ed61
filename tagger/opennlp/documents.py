"""OpenNLP's document categorizer and language detector: loading their files, and training them."""

import numpy as np

from tagger.categories.categorizer import Categorizer
from tagger.categories.extraction import Extractor
from tagger.categories.vocabulary import Vocabulary
from tagger.categories.weighting import values_of
from tagger.corpora.documents import Documents
from tagger.engine.labels import LabelSet
from tagger.engine.quirks import Quirks
from tagger.errors import TaggerError
from tagger.features.bags import Bag
from tagger.features.opennlp_documents import BagOfWords, LanguageContext, WordPairs
from tagger.kernels.events import Events
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.container import Container
from tagger.opennlp.params import Params
from tagger.opennlp.taggers import record_of

DOCCAT, DETECTOR = "DocumentCategorizerME", "LanguageDetectorME"
DOCCAT_FACTORY, DETECTOR_FACTORY = "doccat.DoccatFactory", "langdetect.LanguageDetectorFactory"
_DOCCAT_ENTRY, _DETECTOR_ENTRY, _GENERATORS_KEY = "doccat.model", "langdetect.model", "doccat.featureGenerators"
_BAG_OF_WORDS = "opennlp.tools.doccat.BagOfWordsFeatureGenerator"
_GENERATORS = {_BAG_OF_WORDS: BagOfWords, "opennlp.tools.doccat.NGramFeatureGenerator": WordPairs}
_LANGUAGE_BAG = Bag((LanguageContext(),), "presence")


def doccat_of(container: Container) -> Categorizer:
    container.check_factory(DOCCAT_FACTORY)
    return _model(container, "categorize", _bag_of(container.manifest.get(_GENERATORS_KEY)), _DOCCAT_ENTRY)


def detector_of(container: Container) -> Categorizer:
    container.check_factory(DETECTOR_FACTORY)
    return _model(container, "language", _LANGUAGE_BAG, _DETECTOR_ENTRY)


def train_doccat(documents: Documents, params: Params, language: str, generators: str | None = None) -> Container:
    """`generators` are Java classes, parted by commas."""
    entries = {_DOCCAT_ENTRY: _fitted(documents, _bag_of(generators), params).to_bytes()}
    settings = {"factory": f"opennlp.tools.{DOCCAT_FACTORY}", _GENERATORS_KEY: generators or _BAG_OF_WORDS}
    return Container.new(DOCCAT, language, entries, settings)


def train_detector(documents: Documents, params: Params) -> Container:
    entries = {_DETECTOR_ENTRY: _fitted(documents, _LANGUAGE_BAG, params).to_bytes()}
    return Container.new(DETECTOR, "und", entries, {"factory": f"opennlp.tools.{DETECTOR_FACTORY}"})


def _bag_of(generators: str | None) -> Bag:
    names = (generators or _BAG_OF_WORDS).split(",")
    if unknown := [name for name in names if name not in _GENERATORS]:
        raise TaggerError(f"the Java class {unknown[0]:.200} cannot run here. These can: {', '.join(_GENERATORS)}.")
    return Bag(tuple(_GENERATORS[name]() for name in names), "counts")


def _model(container: Container, task: str, bag: Bag, entry: str) -> Categorizer:
    classifier = Classifier.from_bytes(container.entry(entry))
    record, quirks = record_of(container, classifier), Quirks(flatten=classifier.flattens)
    return Categorizer(task, bag, LabelSet(classifier.outcomes), classifier.weights, record=record, quirks=quirks)


def _fitted(documents: Documents, bag: Bag, params: Params) -> Classifier:
    from tagger.opennlp.trainers import fit

    vocabulary, (offsets, features, counts) = Vocabulary.learn(Extractor(bag), documents.texts)
    repeats = values_of(bag.weighting, offsets, counts).astype(np.int64)  # OpenNLP's events have no values.
    offsets, features = np.append(0, np.cumsum(repeats))[offsets], np.repeat(features, repeats).view(np.uint32)
    events = Events(offsets, features, np.empty(0, np.float32), documents.labels.ids, np.empty(0, np.int64))
    return fit(events, vocabulary.names.take, documents.labels.vocabulary, params)

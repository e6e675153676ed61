"""OpenNLP's trainers for the taggers and lemmatizer: the same events, and so the same weights."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import batch_of
from tagger.corpora.tasks import MAX_LABELS
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import TAGS, LabelSet
from tagger.features.characters import lowered
from tagger.features.opennlp import ChunkerContext, LemmatizerContext, ParserChunkerContext
from tagger.features.templates import Generator
from tagger.opennlp import feature_sets, tagger_writing
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.components import LEMMATIZER, PARSER_CHUNKER
from tagger.opennlp.container import Container
from tagger.opennlp.descriptor_parser import Resources
from tagger.opennlp.descriptors import read_descriptor
from tagger.opennlp.edit_scripts import script_of
from tagger.opennlp.events import event_hash
from tagger.opennlp.fitting import fit
from tagger.opennlp.lemmatizers import for_each_pair
from tagger.opennlp.params import NAME_FINDER_PARAMS, Params
from tagger.opennlp.resources import TagDictionary, read_tag_dictionary
from tagger.opennlp.taggers import BILOU_CODEC, BIO_CODEC, DEFAULT_BEAMS, SCHEME_OF_CODEC
from tagger.support.arrays import Ids
from tagger.support.errors import TaggerError
from tagger.tasks.tokens.outcomes import encoded_labels

_CODECS = {"BIO": BIO_CODEC, "BILOU": BILOU_CODEC}
_DEFAULT_PARAMS = Params()


def train_name_finder(
    corpus: Corpus,
    params: Params = NAME_FINDER_PARAMS,
    language: str = "en",
    descriptor: bytes | None = None,
    resources: Resources | None = None,
    codec: str = "BIO",
) -> Container:
    """Train a name finder as TokenNameFinderTrainer does.

    `descriptor` is XML, and `resources` gives the files that it names. `codec` is BIO, BILOU or their Java class.
    """
    if (scheme := SCHEME_OF_CODEC.get(_CODECS.get(codec, codec))) is None:
        raise TaggerError(f"the sequence codec {codec} is not supported. Choose from {', '.join(_CODECS)}.")
    features = feature_sets.name_finder(_described(descriptor, resources))
    classifier, settings = _trained(corpus, features, scheme, params, "ner")
    return tagger_writing.name_finder(features, classifier, scheme, language, settings)


def train_pos_tagger(
    corpus: Corpus,
    params: Params = _DEFAULT_PARAMS,
    language: str = "en",
    descriptor: bytes | None = None,
    resources: Resources | None = None,
    tag_dictionary: bytes | None = None,
    tag_dict_cutoff: int | None = None,
) -> Container:
    """Train a POS tagger as POSTaggerTrainer does.

    `tag_dictionary` is XML. Each word and tag seen together `tag_dict_cutoff` times or more is added to it.
    """
    features = feature_sets.pos_tagger(_described(descriptor, resources))
    dictionary = None if tag_dictionary is None else read_tag_dictionary(tag_dictionary)
    if dictionary is not None and corpus.labels is not None:
        listed = {tag for tags in dictionary.tags.values() for tag in tags}
        if unknown := sorted(listed - set(corpus.labels.vocabulary)):
            raise TaggerError(f"the tag dictionary has tags that the data lacks: {' '.join(unknown)}. Remove them.")
    classifier, settings = _trained(corpus, features, TAGS, params, "pos")
    if tag_dict_cutoff is not None:
        dictionary = _extended(dictionary or TagDictionary({}, True), corpus, tag_dict_cutoff)
    return tagger_writing.pos_tagger(features, classifier, dictionary, language, settings)


def train_chunker(corpus: Corpus, params: Params = _DEFAULT_PARAMS, language: str = "en") -> Container:
    classifier, settings = _trained(corpus, ChunkerContext("p_2"), "iob2", params, "chunk")
    return tagger_writing.chunker("p_2", classifier, language, settings)


def train_parser_chunker(corpus: Corpus, params: Params, language: str) -> Container:
    classifier, settings = _trained(corpus, ParserChunkerContext(), "opennlp-parser", params, "chunk")
    return PARSER_CHUNKER.container(classifier, language, settings)


def train_lemmatizer(corpus: Corpus, params: Params, language: str) -> Container:
    """Train a lemmatizer as LemmatizerTrainerME does, on a corpus whose labels are lemmas."""
    assert corpus.labels is not None
    scripts = for_each_pair(script_of, corpus.words, corpus.labels)
    if (count := len(scripts.vocabulary)) > MAX_LABELS:
        raise TaggerError(f"the lemmas need {count:,} edit scripts, and the limit is {MAX_LABELS:,}. Give less data.")
    labels = LabelSet(tuple(scripts.vocabulary))
    classifier, settings = _fitted(corpus, LemmatizerContext(), labels, scripts.ids, params, "lemma")
    return LEMMATIZER.container(classifier, language, settings)


def _described(descriptor: bytes | None, resources: Resources | None) -> Generator | None:
    def lacking(name: str) -> bytes:
        raise TaggerError("no folder of resources is given. Name it with -resources.")

    return None if descriptor is None else read_descriptor(descriptor, resources or lacking)


def _trained(
    corpus: Corpus, features: Generator, scheme: str, params: Params, task: str
) -> tuple[Classifier, dict[str, str]]:
    if corpus.labels is None or not len(corpus.words) or (corpus.task == "pos") != (task == "pos"):
        raise TaggerError(f"the training data has no {task} labels")
    labels, gold = encoded_labels(corpus, corpus.labels, scheme)
    return _fitted(corpus, features, labels, gold, params, task)


def _fitted(
    corpus: Corpus, features: Generator, labels: LabelSet, gold: Ids, params: Params, task: str
) -> tuple[Classifier, dict[str, str]]:
    """The classifier, and what the manifest says of its training."""
    compiled = CompiledFeatures(features)
    index = FeatureIndex(compiled, batch_of(corpus, compiled.inputs), labels, gold)
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(event_hash, index, labels.outcomes)
        classifier = fit(index.events, index.names, labels.outcomes, params)
    beam = params.beam_size or DEFAULT_BEAMS[task]
    return classifier, {"BeamSize": str(beam), "TrainerType": "Event", "Training-Eventhash": digest.result()}


def _extended(dictionary: TagDictionary, corpus: Corpus, cutoff: int) -> TagDictionary:
    """Add each word and tag seen together `cutoff` times to the dictionary, unless the word holds a digit."""
    assert corpus.labels is not None
    words, tags, listed = corpus.words, corpus.labels.vocabulary, dict(dictionary.tags)
    if not dictionary.case_sensitive:
        words = Column.of(list(map(lowered, words.vocabulary))).take(words.ids)
    pairs, counts = np.unique(words.ids.astype(np.int64) * len(tags) + corpus.labels.ids, return_counts=True)
    for pair in pairs[counts >= cutoff].tolist():
        word, tag = words.vocabulary[pair // len(tags)], tags[pair % len(tags)]
        if not any(map(str.isdecimal, word)) and tag not in listed.get(word, ()):
            listed[word] = (*listed.get(word, ()), tag)
    return dictionary._replace(tags=listed)

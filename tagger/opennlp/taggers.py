"""OpenNLP's name finder, POS tagger and chunker as models of our engine."""

from dataclasses import replace

from tagger.engine.decoder import Quirks
from tagger.engine.labels import TAGS, LabelSet
from tagger.engine.linear import LinearModel
from tagger.features.characters import lowered
from tagger.features.opennlp import ChunkerContext, OldPosContext, ParserChunkerContext
from tagger.features.templates import Generator
from tagger.opennlp import feature_sets
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.components import CHUNKER, NAME_FINDER, PARSER_CHUNKER, POS_TAGGER
from tagger.opennlp.container import Container, java_class_error
from tagger.opennlp.descriptor_parser import Embed, parse_descriptor
from tagger.opennlp.resources import read_dictionary, read_tag_dictionary
from tagger.support.errors import TaggerError
from tagger.tasks.tokens.model import Model

DESCRIPTOR, TAG_DICTIONARY, COMMON_WORDS = "generator.featuregen", "tags.tagdict", "ngram.dictionary"
BIO_CODEC, BILOU_CODEC = "opennlp.tools.namefind.BioCodec", "opennlp.tools.namefind.BilouCodec"
SCHEME_OF_CODEC = {BIO_CODEC: "opennlp", BILOU_CODEC: "opennlp-bilou"}
DEFAULT_BEAMS = {"ner": 3, "pos": 3, "chunk": 10, "lemma": 3}


def name_finder_of(container: Container, embed: Embed) -> Model:
    classifier = NAME_FINDER.classifier_in(container)
    if (codec := container.manifest.get("sequenceCodecImplName", BIO_CODEC)) not in SCHEME_OF_CODEC:
        raise java_class_error(codec)
    features = feature_sets.name_finder(_descriptor(container, embed), container.version)
    quirks = Quirks(open_ended=codec == BILOU_CODEC)
    return tagger_of(container, "ner", features, classifier, SCHEME_OF_CODEC[codec], quirks)


def _refuse_nesting(file: bytes) -> Generator:
    raise TaggerError("a POS model inside another model cannot hold a third")  # Else models could nest without end.


def pos_tagger_of(container: Container, embed: Embed = _refuse_nesting) -> Model:
    classifier = POS_TAGGER.classifier_in(container)
    if container.version < feature_sets.POS_DESCRIPTORS:
        features = _old_pos_features(container)
    else:
        features = feature_sets.pos_tagger(_descriptor(container, embed), container.version)
    quirks = Quirks()
    if TAG_DICTIONARY in container.entries:
        tags, case_sensitive = read_tag_dictionary(container.entry(TAG_DICTIONARY))
        quirks = Quirks(word_tags=tags, fold_case=not case_sensitive)
    return tagger_of(container, "pos", features, classifier, TAGS, quirks)


def chunker_of(container: Container) -> Model:
    classifier = CHUNKER.classifier_in(container)
    names = classifier.stored.names
    is_newer = len(names.starting_with("p_2=")) > len(names.starting_with("p_2=bos"))
    features = ChunkerContext("p_2=" if is_newer else "p_2")  # The spelling changed in 2.1.1.
    return tagger_of(container, "chunk", features, classifier, "iob2", Quirks())


def parser_chunker_of(container: Container) -> Model:
    """OpenNLP gives it the parser's features even if, as in release 1.5, the manifest does not ask for them."""
    is_plain = container.manifest.get("factory") == CHUNKER.factory_class
    classifier = (CHUNKER if is_plain else PARSER_CHUNKER).classifier_in(container)
    return tagger_of(container, "chunk", ParserChunkerContext(), classifier, "opennlp-parser", Quirks())


def _descriptor(container: Container, embed: Embed) -> Generator | None:
    if DESCRIPTOR not in container.entries:
        return None
    return parse_descriptor(container.entry(DESCRIPTOR), container.entry, embed)


def _old_pos_features(container: Container) -> Generator:
    if COMMON_WORDS not in container.entries:
        return OldPosContext()
    entries, case_sensitive = read_dictionary(container.entry(COMMON_WORDS))
    words = (entry[0] for entry in entries if len(entry) == 1)
    return OldPosContext(frozenset(words if case_sensitive else map(lowered, words)), case_sensitive)


def tagger_of(
    container: Container, task: str, features: Generator, classifier: Classifier, scheme: str, quirks: Quirks
) -> Model:
    beam = container.manifest.get("BeamSize", str(DEFAULT_BEAMS[task]))
    if not (beam.isdecimal() and len(beam) < 10 and int(beam)):
        raise TaggerError(f"the model's BeamSize must be a whole number above 0, not {beam!r}")
    record = container.record(classifier.kind)
    quirks = replace(quirks, flatten=classifier.flattens, as_typed=True, endless_context=True)
    labels = LabelSet(classifier.outcomes, scheme)
    if not labels.legal[:-1].any(axis=1).all():
        raise TaggerError("the model's outcomes cannot label every sentence: a name can never begin, or never end")
    model = Model(task, LinearModel(features, labels, classifier.weights, int(beam), quirks=quirks), record)
    _ = model.linear.decoder  # Whatever is wrong with its labels, features or beam shows now.
    return model

"""OpenNLP's name finder, POS tagger and chunker as models of our engine."""

from dataclasses import replace

from tagger.engine.labels import TAGS, LabelSet
from tagger.engine.quirks import Quirks
from tagger.errors import TaggerError
from tagger.features.characters import lowered
from tagger.features.opennlp import OldPosContext, ParserChunkerContext
from tagger.features.templates import Generator
from tagger.model import Model
from tagger.opennlp import feature_sets
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.container import Container
from tagger.opennlp.descriptors import Resources, read_descriptor
from tagger.opennlp.resources import read_dictionary, read_tag_dictionary

DESCRIPTOR, TAG_DICTIONARY, COMMON_WORDS = "generator.featuregen", "tags.tagdict", "ngram.dictionary"
BIO_CODEC, BILOU_CODEC = "opennlp.tools.namefind.BioCodec", "opennlp.tools.namefind.BilouCodec"
SCHEME_OF_CODEC = {BIO_CODEC: "opennlp", BILOU_CODEC: "opennlp-bilou"}
PARSER_CHUNKER_FACTORY = "parser.ParserChunkerFactory"
DEFAULT_BEAMS = {"ner": 3, "pos": 3, "chunk": 10}


def name_finder_of(container: Container) -> Model:
    container.check_factory("namefind.TokenNameFinderFactory")
    if (codec := container.manifest.get("sequenceCodecImplName", BIO_CODEC)) not in SCHEME_OF_CODEC:
        raise TaggerError(f"the model needs the Java class {codec}, which cannot run here")
    features = feature_sets.name_finder(_descriptor(container, container.entry), container.version)
    classifier = Classifier.from_bytes(container.entry("nameFinder.model"))
    return _model(
        container, "ner", features, classifier, SCHEME_OF_CODEC[codec], Quirks(open_ended=codec == BILOU_CODEC)
    )


def pos_tagger_of(container: Container, is_embedded: bool = False) -> Model:
    def resource(name: str) -> bytes:
        if is_embedded and container.entry(name).startswith(b"PK\3\4"):  # Else models could nest without end.
            raise TaggerError("a POS model inside another model cannot hold a third")
        return container.entry(name)

    container.check_factory("postag.POSTaggerFactory")
    if container.version < feature_sets.POS_DESCRIPTORS:
        features = _old_pos_features(container)
    else:
        features = feature_sets.pos_tagger(_descriptor(container, resource), container.version)
    quirks = Quirks()
    if TAG_DICTIONARY in container.entries:
        tags, case_sensitive = read_tag_dictionary(container.entry(TAG_DICTIONARY))
        quirks = Quirks(word_tags=tags, fold_case=not case_sensitive)
    return _model(container, "pos", features, Classifier.from_bytes(container.entry("pos.model")), TAGS, quirks)


def chunker_of(container: Container) -> Model:
    container.check_factory("chunker.ChunkerFactory")
    classifier = Classifier.from_bytes(container.entry("chunker.model"))
    names = classifier.stored.names
    is_newer = len(names.starting_with("p_2=")) > len(names.starting_with("p_2=bos"))
    features = feature_sets.chunker("p_2=" if is_newer else "p_2")
    return _model(container, "chunk", features, classifier, "iob2", Quirks())


def parser_chunker_of(container: Container) -> Model:
    """OpenNLP gives it the parser's features even if, as in release 1.5, the manifest does not ask for them."""
    container.check_factory(PARSER_CHUNKER_FACTORY, "chunker.ChunkerFactory")
    classifier = Classifier.from_bytes(container.entry("chunker.model"))
    return _model(container, "chunk", ParserChunkerContext(), classifier, "opennlp-parser", Quirks())


def _descriptor(container: Container, resources: Resources) -> Generator | None:
    return read_descriptor(container.entry(DESCRIPTOR), resources) if DESCRIPTOR in container.entries else None


def _old_pos_features(container: Container) -> Generator:
    if COMMON_WORDS not in container.entries:
        return OldPosContext()
    entries, case_sensitive = read_dictionary(container.entry(COMMON_WORDS))
    words = (entry[0] for entry in entries if len(entry) == 1)
    return OldPosContext(frozenset(words if case_sensitive else map(lowered, words)), case_sensitive)


def record_of(container: Container, classifier: Classifier) -> dict[str, object]:
    return {
        "algorithm": classifier.kind,
        "language": container.setting("Language"),
        "version": container.setting("OpenNLP-Version"),
        "manifest": dict(container.manifest),
    }


def _model(
    container: Container, task: str, features: Generator, classifier: Classifier, scheme: str, quirks: Quirks
) -> Model:
    beam = container.manifest.get("BeamSize", str(DEFAULT_BEAMS[task]))
    if not (beam.isdecimal() and len(beam) < 10 and int(beam)):
        raise TaggerError(f"the model's BeamSize must be a whole number above 0, not {beam!r}")
    record = record_of(container, classifier)
    quirks = replace(quirks, flatten=classifier.flattens, as_typed=True, endless_context=True)
    labels = LabelSet(classifier.outcomes, scheme)
    if not labels.legal[:-1].any(axis=1).all():
        raise TaggerError("the model's outcomes cannot label every sentence: a name can never begin, or never end")
    model = Model(task, features, labels, classifier.weights, int(beam), record=record, quirks=quirks)
    _ = model.decoder  # Whatever is wrong with its labels, features or beam shows now.
    return model

"""A tagger's features and classifier in the container that OpenNLP expects. The inverse of `taggers`."""

from collections.abc import Mapping, Sequence

from tagger.features.combinators import Features
from tagger.features.opennlp import OldPosContext, UmlautInitials
from tagger.features.templates import Generator
from tagger.opennlp import reweighting
from tagger.opennlp.classifier import GIS, NAIVE_BAYES, Classifier
from tagger.opennlp.components import CHUNKER, NAME_FINDER, POS_TAGGER
from tagger.opennlp.container import Container
from tagger.opennlp.descriptor_writer import serializer_settings, write_descriptor
from tagger.opennlp.resources import TagDictionary, write_dictionary, write_tag_dictionary
from tagger.opennlp.taggers import COMMON_WORDS, DESCRIPTOR, SCHEME_OF_CODEC, TAG_DICTIONARY

_VERSION = "OpenNLP-Version"


def name_finder(
    features: Generator, classifier: Classifier, scheme: str, language: str, settings: Mapping[str, str]
) -> Container:
    entries, described = _described(features, name_finder=True)
    codec = next(codec for codec, known in SCHEME_OF_CODEC.items() if known == scheme)
    return NAME_FINDER.container(
        classifier, language, {"sequenceCodecImplName": codec, **settings, **described}, entries
    )


def pos_tagger(
    features: Generator, classifier: Classifier, tags: TagDictionary | None, language: str, settings: Mapping[str, str]
) -> Container:
    if isinstance(features, OldPosContext):  # Only the version selects these features.
        common = write_dictionary([(word,) for word in sorted(features.common)], features.case_sensitive)
        entries, described = {COMMON_WORDS: common} if features.common else {}, {_VERSION: "1.5.3"}
    else:
        entries, described = _described(features, name_finder=False)
    if tags is not None:
        entries[TAG_DICTIONARY] = write_tag_dictionary(tags)
    return POS_TAGGER.container(classifier, language, {**settings, **described}, entries)


def chunker(p_2: str, classifier: Classifier, language: str, settings: Mapping[str, str]) -> Container:
    """Pack a classifier as an OpenNLP chunker.

    `p_2` is the spelling that the classifier has. It gets the other too, and so suits every release.
    """
    weights = classifier.weights
    if weights.prior is not None:  # Naive Bayes: further counts would change all its probabilities.
        weights = reweighting.with_prior_on(weights, previous_outcomes(classifier.outcomes))
    kind = GIS if classifier.kind == NAIVE_BAYES else classifier.kind
    weights = reweighting.with_both_p_2(weights, p_2)
    return CHUNKER.container(Classifier(kind, classifier.outcomes, weights), language, settings)


def previous_outcomes(outcomes: Sequence[str]) -> list[str]:
    """Features of which the chunker and the lemmatizer give every token exactly one."""
    return [f"p_1={label}" for label in ("bos", *outcomes)]


def _described(features: Generator, name_finder: bool) -> tuple[dict[str, bytes], dict[str, str]]:
    """The entries and manifest keys that make OpenNLP give these features."""
    version = {}
    if isinstance(features, UmlautInitials):
        features, version = Features(*features.of), {_VERSION: "2.4.0"}
    xml, resources = write_descriptor(features, name_finder)
    return {DESCRIPTOR: xml, **resources}, serializer_settings(xml) | version

"""What the files of OpenNLP's sentence detector and tokenizer have in common."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, TypeVar

from tagger.engine.compiler import CompiledFeatures
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import LabelSet
from tagger.engine.linear import LinearModel
from tagger.opennlp.classifier import GIS, PERCEPTRON, Classifier
from tagger.opennlp.components import Component
from tagger.opennlp.container import Container
from tagger.opennlp.params import Params
from tagger.opennlp.resources import read_dictionary, write_dictionary
from tagger.support.errors import TaggerError
from tagger.tasks.segments.java import USUAL_RELEASE, as_units
from tagger.tasks.segments.model import CUTS, GapFeatures, Segmenter
from tagger.tasks.segments.segments import Segments

ABBREVIATIONS = "abbreviations.dictionary"

_Cutter = TypeVar("_Cutter")


def shared_settings(container: Container) -> dict[str, Any]:
    """The model's abbreviations, and the release whose rules it follows."""
    listed = abbreviation_settings(container.entries.get(ABBREVIATIONS))
    return {"release": max(container.version, USUAL_RELEASE), **listed}


def abbreviation_settings(dictionary: bytes | None) -> dict[str, Any]:
    if dictionary is None:
        return {}
    entries, is_sensitive = read_dictionary(dictionary)
    words = frozenset(entry[0] if is_sensitive else entry[0].lower() for entry in entries if entry)
    return {"abbreviations": words, "case_sensitive": is_sensitive}


def abbreviation_entries(words: Collection[str], case_sensitive: bool) -> dict[str, bytes]:
    return {ABBREVIATIONS: write_dictionary(((word,) for word in sorted(words)), case_sensitive)} if words else {}


def is_set(container: Container, key: str) -> bool:
    return container.setting(key).lower() == "true"


def segmenter_of(component: Component, cutter: GapFeatures, container: Container) -> Segmenter:
    task, classifier = component.task, component.classifier_in(container)
    if set(classifier.outcomes) != set(CUTS[task]):
        raise TaggerError(f"the model is damaged: its outcomes must be {' and '.join(CUTS[task])}")
    weights = replace(classifier.weights, names=as_units(classifier.stored.names))
    return Segmenter(task, LinearModel(cutter, LabelSet(classifier.outcomes), weights))


def events_of(task: str, cutter: GapFeatures, samples: Segments) -> FeatureIndex:
    """OpenNLP's training events, in its order. Their labels index CUTS[task]."""
    batch, is_cut = cutter.examples(samples)
    if not len(is_cut):
        raise TaggerError("the training data has no place where text could be cut. Give more varied data.")
    return FeatureIndex(CompiledFeatures(cutter), batch, LabelSet(CUTS[task]), is_cut.astype("int32"))


def fitted(task: str, cutter: GapFeatures, samples: Segments, params: Params) -> Classifier:
    from tagger.opennlp.fitting import fit

    index = events_of(task, cutter, samples)
    return fit(index.events, index.names, CUTS[task], params)


def parts_of(model: Segmenter, cutter: type[_Cutter]) -> tuple[_Cutter, Classifier]:
    """Split a segmenter into its features and an OpenNLP classifier.

    Only the best outcome counts, so any model's weights can be written as a maximum entropy model's.
    """
    if not isinstance(model.linear.features, cutter):
        raise TaggerError("OpenNLP lacks this model's features. Train it again with --features opennlp.")
    if model.linear.weights.prior is not None:
        raise TaggerError("OpenNLP cannot hold this naive Bayes model. Train it again with --algorithm maxent.")
    kind = PERCEPTRON if model.record.get("algorithm") == "perceptron" else GIS  # Its scores would overflow exp.
    return model.linear.features, Classifier(kind, model.linear.label_set.outcomes, model.linear.weights)

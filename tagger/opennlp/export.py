"""Our models as `.bin` files with which OpenNLP tags as we do."""

import math
import sys
from dataclasses import replace
from os import PathLike
from typing import cast

from tagger import features as f
from tagger.corpora.tasks import TOKENIZE, WORD_TASKS
from tagger.engine.labels import SPAN_SCHEMES, TAGS, LabelSet
from tagger.engine.weights import Weights
from tagger.features.combinators import templates_of
from tagger.features.opennlp import ChunkerContext, OldPosContext
from tagger.features.templates import OUTCOME, Generator, Template
from tagger.opennlp import reweighting, sentences, tagger_writing, tokens
from tagger.opennlp.classifier import GIS, PERCEPTRON, Classifier
from tagger.opennlp.components import LEMMATIZER
from tagger.opennlp.container import Container
from tagger.opennlp.descriptor_writer import write_descriptor
from tagger.opennlp.lemmatizers import Lemmatizer
from tagger.opennlp.resources import TagDictionary
from tagger.support.errors import TaggerError, log
from tagger.support.files import atomic_write
from tagger.tasks.families import need_tokens
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import AnyWeighted, task_of, with_linear

_REMEDY = "Train with --algorithm maxent --features opennlp"
_SCHEMES = {"iob2": "opennlp", "bioes": "opennlp-bilou"}
_LARGEST_EXPONENT = math.log(sys.float_info.max) - 9  # Leaves room to sum over thousands of outcomes.
_LAST_TOKEN = f.Sentence(begin=False)


def export(model: Model, path: str | PathLike[str], language: str | None = None) -> None:
    """Write a model as a `.bin` file, with which Apache OpenNLP gives the same labels.

    Args:
        model: A tagger or segmenter that OpenNLP can represent, such as one trained with `algorithm="maxent"` and
            `features="opennlp"`. A CRF is refused.
        path: The file to write. It appears whole or not at all.
        language: The language code to record. By default that of a loaded `.bin` model, else "en".
    """
    file = container_of(model, language).to_bytes()
    if getattr(model, "inner", None):
        log.warning("OpenNLP has no nested spans, so the exported model finds only the outermost.")
    with atomic_write(path, "wb") as stream:
        stream.write(file)


def container_of(model: Model, language: str | None = None) -> Container:
    task = task_of(model, "export", takes_word_tasks=True)
    container = _container_of(model, task, language or str(model.record.get("language") or "en"))
    if model.linear.weights.hashes is not None:
        raise TaggerError(f"OpenNLP needs every feature's string, and this model has hashes for some. {_REMEDY}.")
    return container


def with_strings_if_exportable(model: AnyWeighted) -> AnyWeighted:
    """Have a new model keep the strings of its rare features if OpenNLP's format could hold it, which needs them."""
    try:
        container_of(cast(Model, model))
    except TaggerError:
        return model
    log.info("So that it can be exported to OpenNLP, this model keeps its training words as readable text.")
    return with_linear(model, weights=replace(model.linear.weights, is_rare=None))


def _container_of(model: Model, task: str, language: str) -> Container:
    if isinstance(model, Segmenter):
        return (tokens.container_of if task == TOKENIZE else sentences.container_of)(model, language)
    need_tokens(task, "export")
    if task in WORD_TASKS:
        return _lemmatizer(model, language)
    if not model.linear.beam:
        raise TaggerError(f"OpenNLP cannot represent a CRF, or any model with transitions. {_REMEDY}.")
    settings = {"BeamSize": str(model.linear.beam)}
    if model.linear.label_set.scheme == TAGS:
        return _pos_tagger(model, language, settings)
    if model.task == "chunk" or isinstance(_unwrapped(model.linear.features), ChunkerContext):
        return _chunker(model, language, settings)
    return _name_finder(model, language, settings)


def _pos_tagger(model: Model, language: str, settings: dict[str, str]) -> Container:
    features, quirks = _unwrapped(model.linear.features), model.linear.quirks
    everywhere = "default" if isinstance(features, OldPosContext) else "def"
    weights = _plain_sums(model, [everywhere])
    if model.linear.weights.prior is not None:
        features = _with_one(features, Template(everywhere), f.OutcomePrior())
    tags = TagDictionary(dict(quirks.word_tags), not quirks.fold_case) if quirks.word_tags else None
    classifier = Classifier(_kind(model), model.linear.label_set.outcomes, weights)
    return tagger_writing.pos_tagger(features, classifier, tags, language, settings)


def _lemmatizer(model: Model, language: str) -> Container:
    if not isinstance(model, Lemmatizer):
        remedy = "Train with `tagger opennlp LemmatizerTrainerME`." if model.task == "lemma" else "It has no such task."
        raise TaggerError(f"OpenNLP cannot represent this model for the task {model.task}. {remedy}")
    outcomes = model.linear.label_set.outcomes
    classifier = Classifier(_kind(model), outcomes, _plain_sums(model, tagger_writing.previous_outcomes(outcomes)))
    return LEMMATIZER.container(classifier, language, {"BeamSize": str(model.linear.beam)})


def _chunker(model: Model, language: str, settings: dict[str, str]) -> Container:
    features, labels = _unwrapped(model.linear.features), model.linear.label_set
    if not isinstance(features, ChunkerContext) or features.p_2 not in ("p_2", "p_2=") or labels.scheme != "iob2":
        raise TaggerError(f"OpenNLP's chunker has fixed features and outcomes. {_REMEDY} --inner-scheme iob2.")
    weights = _plain_sums(model, tagger_writing.previous_outcomes(labels.outcomes))
    return tagger_writing.chunker(features.p_2, Classifier(_kind(model), labels.outcomes, weights), language, settings)


def _name_finder(model: Model, language: str, settings: dict[str, str]) -> Container:
    features, labels = model.linear.features, model.linear.label_set
    if labels.scheme in _SCHEMES:
        scheme = _SCHEMES[labels.scheme]
        if any(slot.attribute.column == OUTCOME for each in templates_of(features) for slot in each.slots):
            write_descriptor(features)  # A generator that OpenNLP lacks is the deeper cause.
            raise TaggerError(
                f"OpenNLP spells the earlier labels in this model's features otherwise. {_REMEDY} "
                f"--inner-scheme {scheme}."
            )
        labels = LabelSet(tuple(SPAN_SCHEMES[scheme][role].format(kind) for role, kind in labels.parts), scheme)
    if all(role == "O" for role, _ in labels.parts):
        raise TaggerError("OpenNLP refuses a name finder that knows no names. Train on data that has some.")
    outcomes, everywhere = labels.outcomes, [f"po={outcome}" for outcome in ("other", *labels.outcomes)]
    weights = _plain_sums(model, everywhere)
    if labels.scheme == "opennlp-bilou" and not model.linear.quirks.open_ended:
        features = _with_one(features, next(_LAST_TOKEN.templates()), _LAST_TOKEN)
        weights, outcomes = reweighting.with_closed_ends(weights, labels, everywhere)
    return tagger_writing.name_finder(
        features, Classifier(_kind(model), outcomes, weights), labels.scheme, language, settings
    )


def _kind(model: Model) -> str:
    """Choose the type of OpenNLP model to write.

    Only GIS is scored as plain sums: OpenNLP flattens a perceptron's, and adds stale numbers to those of QN.
    """
    return PERCEPTRON if model.linear.quirks.flatten else GIS


def _plain_sums(model: Model, everywhere: list[str]) -> Weights:
    """Weights without a prior. Every token has exactly one of the features `everywhere`."""
    weights = (
        model.linear.weights
        if model.linear.weights.prior is None
        else reweighting.with_prior_on(model.linear.weights, everywhere)
    )
    # OpenNLP takes the exponential of each score as it is. Its own GIS models have always lived with that.
    is_safe = model.linear.quirks.flatten or model.record.get("algorithm") == GIS
    if not is_safe and reweighting.largest_score(weights, len(templates_of(model.linear.features))) > _LARGEST_EXPONENT:
        raise TaggerError(f"this model's weights are large enough to overflow in OpenNLP. {_REMEDY}.")
    return weights


def _with_one(features: Generator, template: Template, source: Generator) -> Generator:
    """Features that hold the template once, since its weights would count each time."""
    if (count := templates_of(features).count(template)) > 1:
        raise TaggerError(f"the model has the generator {type(source).__name__} twice. Train it with just one.")
    return features if count else f.Features(features, source)


def _unwrapped(features: Generator) -> Generator:
    while type(features) is f.Features and len(features.of) == 1:
        features = features.of[0]
    return features

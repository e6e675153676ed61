"""Small calls that between them need every kernel and table that a model's real calls will."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from tagger.corpora.tasks import NO_LABEL, WORD_TASKS
from tagger.engine.labels import TAGS
from tagger.tasks.documents.model import Categorizer
from tagger.tasks.pipeline.model import Pipeline, runner_of
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import Trained
from tagger.tasks.treebank.multiwords import Multiwords
from tagger.text import segment

Call: TypeAlias = Callable[[], object]

TEXT = 'Dr. Ada met Bob in São Paulo.\nThen Ada left.\n\nwho is ada?\n\nADA SAID "NO"'
_SENTENCES = [
    ["Ada", "met", "Bob", "."],
    ["Then", "Ada", "left", "."],
    ["who", "is", "ada", "?"],
    ["ADA", "SAID", "NO"],
]


def first_calls(model: Trained) -> list[Call]:
    """Calls to make before the first real one. Those that open the list need different kernels, so may run apart."""
    if isinstance(model, Pipeline):
        calls = [call for member, _ in runner_of(model).members for call in first_calls(member)]
        return calls if model.inputs else [*calls, partial(_annotate, model)]
    if isinstance(model, Segmenter):
        return [partial(model.split, TEXT)]
    if isinstance(model, Multiwords):
        return [partial(model.words, segment(TEXT), 1)]
    if isinstance(model, Categorizer):
        return [partial(model.probabilities, TEXT), partial(model.categorize_many, [TEXT, ""])]
    if not isinstance(model, Model):
        parser: Any = model
        return [partial(parser.nbest_many, _SENTENCES, 2), partial(parser.tagger.cutter.cut, TEXT)]
    blank = NO_LABEL if model.task in WORD_TASKS else "0"  # Other models may read a column as numbers.
    columns: dict[str, Any] = {name: [[blank] * len(tokens) for tokens in _SENTENCES] for name in model.inputs}
    weigh: Callable[..., object] = model.marginals if model.linear.label_set.scheme == TAGS else model.spans
    weigh = model.tag if model.task in WORD_TASKS else weigh  # Those give no probabilities.
    on_words_alone: list[Call] = [partial(model.tag, _SENTENCES[0]), partial(_annotate, model)]
    return [
        partial(model.tag_many, _SENTENCES, **columns),
        partial(model.cutter.cut, TEXT),
        partial(model.tag_document, _SENTENCES, **columns),
        partial(weigh, _SENTENCES[0], **{name: column[0] for name, column in columns.items()}),
        *([] if columns else on_words_alone),
    ]


def _annotate(model: Model | Pipeline) -> None:
    for text in (TEXT, *TEXT.split("\n\n")):
        model.annotate(text).as_dict()
    model.annotate_many([TEXT, ""])

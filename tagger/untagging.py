"""The base of models that share `Model`'s weights and file, but do not label tokens."""

from typing import Any

from tagger.families import need_tokens
from tagger.model import Model


def _refusal(name: str) -> Any:
    def refuse(model: Model, *_: Any, **__: Any) -> None:
        need_tokens(model.task, f"`{name}`")

    return refuse


class Untagging(Model):
    """Each of the calls that label tokens says what to use in its place."""

    tag, tag_many, tag_document, annotate = map(_refusal, ("tag", "tag_many", "tag_document", "annotate"))
    spans, find, predict, nbest = map(_refusal, ("spans", "find", "predict", "nbest"))
    marginals, marginal_table = map(_refusal, ("marginals", "marginal_table"))
    label = label_and_find = label_with_probabilities = _refusal("label")

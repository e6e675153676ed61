"""The calls that label tokens, for the models that do something else."""

from typing import Any

from tagger.tasks.families import need_tokens, refuse_unused
from tagger.tasks.trained import Trained


def _refusal(name: str) -> Any:
    def refuse(model: Trained, *_: object, **__: object) -> None:
        need_tokens(model.task, f"`{name}`")

    return refuse


class Untagging(Trained):
    """Each of those calls says what to use in its place."""

    tag, tag_many, tag_document, annotate = map(_refusal, ("tag", "tag_many", "tag_document", "annotate"))
    spans, find, predict, nbest = map(_refusal, ("spans", "find", "predict", "nbest"))
    marginals, marginal_table = map(_refusal, ("marginals", "marginal_table"))
    annotate_many = _refusal("annotate_many")
    label = label_and_find = label_with_probabilities = _refusal("label")

    def _refuse_token_options(self, threshold: float, bias: float, **columns: object) -> None:
        """`evaluate` takes them for every model, so that a caller need not tell the models apart."""
        refuse_unused(self.task, {"threshold": threshold or None, "bias": bias or None, **columns})

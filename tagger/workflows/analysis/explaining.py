"""The public `explain`, for taggers and categorizers, and why a document got its category."""

from collections.abc import Sequence

import numpy as np

from tagger.support.errors import TaggerError
from tagger.tasks.documents.model import Categorizer, scorer_of
from tagger.tasks.families import need_tokens
from tagger.tasks.pipeline.model import entity_model
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import task_of
from tagger.workflows.analysis.explanation import PRIOR, Decision, Explanation, Reason, explain_tokens

_SHOWN = 40  # Characters of the text.


def explain(model: Model | Categorizer, tokens: Sequence[str] | str, /, **columns: Sequence[str]) -> Explanation:
    """Show what decided each label, against the label that came second.

    Args:
        model: A tagger or a categorizer.
        tokens: One sentence's tokens, or raw text, which is cut as `annotate` cuts it.
        **columns: Input columns by name, as for `Model.tag`.

    Returns:
        A decision for each token, or one for a document, each with the weights behind it.

    Example:
        >>> import tagger
        >>> from tagger.corpora.sample import sample
        >>> data, held_out = sample()
        >>> [decision.token for decision in tagger.explain(tagger.train(data), "Ada left.")]
        ['Ada', 'left', '.']
    """
    if isinstance(model, Categorizer):
        return _explain_category(model, tokens, **columns)
    model = entity_model(model)
    need_tokens(task_of(model, "explain"), "explain")
    return explain_tokens(model, tokens, **columns)


def _explain_category(model: Categorizer, text: str | Sequence[str], /, **columns: object) -> Explanation:
    """One decision, whose token is the start of the text."""
    if columns or not isinstance(text, str):
        raise TaggerError("this model takes a document as raw text. Leave out --tokens and --column.")
    shown, scores = " ".join(text.split()), scorer_of(model).scores_of([text])[0]
    shown = shown[:_SHOWN] + "..." * (len(shown) > _SHOWN)
    best, *others = np.argsort(-scores, kind="stable").tolist()
    if not others:
        return Explanation([Decision(shown, model.labels[best], None, None, {}, [])])
    second, prior = others[0], model.linear.weights.prior
    scorer = scorer_of(model)
    every = scorer.rows_of([text])
    rows, found = every.known(), scorer.extractor.find([text[: scorer.longest]])
    alone = scorer_of(model).sums_of(rows._replace(offsets=np.arange(len(rows.features) + 1)))
    names, gaps = (
        found.names(np.flatnonzero(every.features >= 0)).tolist(),
        (alone[:, best] - alone[:, second]).tolist(),
    )
    reasons = [Reason("feature", name, 0, gap) for name, gap in zip(names, gaps, strict=True)]
    if prior is not None:
        reasons.append(Reason("prior", PRIOR, 0, float(prior[best]) - float(prior[second])))
    reasons.sort(key=lambda reason: -abs(reason.weight))
    label, runner_up = model.labels[best], model.labels[second]
    return Explanation(
        [Decision(shown, label, runner_up, float(scores[best] - scores[second]), {0: runner_up}, reasons)]
    )

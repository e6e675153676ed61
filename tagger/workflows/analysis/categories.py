"""Why a document got its category and not the runner-up."""

from collections.abc import Sequence

import numpy as np

from tagger.support.errors import TaggerError
from tagger.tasks.documents.model import Categorizer
from tagger.workflows.analysis.explanation import PRIOR, Decision, Explanation, Reason

_SHOWN = 40  # Characters of the text.


def explain_category(model: Categorizer, text: str | Sequence[str], /, **columns: object) -> Explanation:
    """One decision, whose token is the start of the text."""
    if columns or not isinstance(text, str):
        raise TaggerError("this model takes a document as raw text. Leave out --tokens and --column.")
    shown, scores = " ".join(text.split()), model.scores_of([text])[0]
    shown = shown[:_SHOWN] + "..." * (len(shown) > _SHOWN)
    best, *others = np.argsort(-scores, kind="stable").tolist()
    if not others:
        return Explanation([Decision(shown, model.labels[best], None, None, {}, [])])
    rival, prior = others[0], model.weights.prior
    rows = model.rows_of([text]).known()
    alone = model.sums_of(rows._replace(offsets=np.arange(len(rows.features) + 1)))
    names, gaps = model.weights.names.take(rows.features).tolist(), (alone[:, best] - alone[:, rival]).tolist()
    reasons = [Reason("feature", name, 0, gap) for name, gap in zip(names, gaps, strict=True)]
    if prior is not None:
        reasons.append(Reason("prior", PRIOR, 0, float(prior[best]) - float(prior[rival])))
    reasons.sort(key=lambda reason: -abs(reason.weight))
    label, runner_up = model.labels[best], model.labels[rival]
    return Explanation(
        [Decision(shown, label, runner_up, float(scores[best] - scores[rival]), {0: runner_up}, reasons)]
    )

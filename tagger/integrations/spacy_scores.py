"""What the spaCy component adds to the result of `nlp.evaluate`."""

from collections.abc import Sequence
from typing import Any

from spacy.pipeline.lemmatizer import lemmatizer_score
from spacy.pipeline.morphologizer import morphologizer_score  # type: ignore[import-not-found]
from spacy.scorer import Scorer, get_ner_prf
from spacy.training import Example

from tagger.integrations.spacy_docs import are_universal
from tagger.tasks.pipeline.model import Pipeline
from tagger.tasks.tokens.model import Model


def scores_of(examples: Sequence[Example], tagger: Model | Pipeline, spans_key: str) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    for model in tagger.models if isinstance(tagger, Pipeline) else [tagger]:
        if model.task == "ner":
            scores |= get_ner_prf(examples)
        elif model.task == "chunk":
            scores |= Scorer.score_spans(
                examples,
                f"spans_{spans_key}",
                getter=lambda doc, _: doc.spans.get(spans_key, []),
                has_annotation=lambda doc: spans_key in doc.spans,
            )
        elif model.task == "lemma":
            scores |= lemmatizer_score(examples)
        elif model.task == "morph":
            scores |= {name: value for name, value in morphologizer_score(examples).items() if "morph" in name}
        else:
            scores |= Scorer.score_token_attr(examples, "pos" if are_universal(model) else "tag")
    return scores

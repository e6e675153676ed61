"""The feature sets of each task, and the check that a segmenter's file has one of them."""

from collections.abc import Mapping
from typing import Any

from tagger.corpora.tasks import SENTENCES, TOKENIZE
from tagger.support.arrays import Array
from tagger.tasks.segments.model import CUTS, Segmenter
from tagger.tasks.segments.opennlp_sentences import OpenNlpSentences
from tagger.tasks.segments.opennlp_tokens import OpenNlpTokens
from tagger.tasks.segments.sentences import SentenceGaps
from tagger.tasks.segments.tokens import TokenGaps
from tagger.tasks.storage import decodable

CUTTERS: dict[str, dict[str, type]] = {
    SENTENCES: {SENTENCES: SentenceGaps, "opennlp": OpenNlpSentences},
    TOKENIZE: {TOKENIZE: TokenGaps, "opennlp": OpenNlpTokens},
}


def rebuild(manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> Segmenter:
    model = decodable(manifest, arrays, Segmenter)
    has_cutter = type(model.features) in CUTTERS[model.task].values()
    if not has_cutter or set(model.label_set.outcomes) != set(CUTS[model.task]):
        raise ValueError(f"its features or labels do not suit the task {model.task}")
    return model

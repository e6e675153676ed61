"""The feature sets of each task, and the check that a segmenter's file has one of them."""

from tagger.corpora.tasks import SENTENCES, TOKENIZE
from tagger.tasks.segments.model import CUTS, Segmenter
from tagger.tasks.segments.opennlp_sentences import OpenNlpSentences
from tagger.tasks.segments.opennlp_tokens import OpenNlpTokens
from tagger.tasks.segments.sentences import SentenceGaps
from tagger.tasks.segments.tokens import TokenGaps
from tagger.tasks.storage import Contents, linear_of

CUTTERS: dict[str, dict[str, type]] = {
    SENTENCES: {SENTENCES: SentenceGaps, "opennlp": OpenNlpSentences},
    TOKENIZE: {TOKENIZE: TokenGaps, "opennlp": OpenNlpTokens},
}


def rebuild(contents: Contents) -> Segmenter:
    """The segmenter in a file."""
    model = Segmenter(contents.manifest["task"], linear_of(contents), contents.manifest["record"])
    has_cutter = type(model.linear.features) in CUTTERS[model.task].values()
    if not has_cutter or set(model.linear.label_set.outcomes) != set(CUTS[model.task]):
        raise ValueError(f"its features or labels do not suit the task {model.task}")
    return model

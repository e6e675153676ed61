"""The feature sets of each task."""

from tagger.corpora.tasks import SENTENCES, TOKENIZE
from tagger.segmenters.opennlp_sentences import OpenNlpSentences
from tagger.segmenters.opennlp_tokens import OpenNlpTokens
from tagger.segmenters.sentences import SentenceGaps
from tagger.segmenters.tokens import TokenGaps

CUTTERS: dict[str, dict[str, type]] = {
    SENTENCES: {SENTENCES: SentenceGaps, "opennlp": OpenNlpSentences},
    TOKENIZE: {TOKENIZE: TokenGaps, "opennlp": OpenNlpTokens},
}

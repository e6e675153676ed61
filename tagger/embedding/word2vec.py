"""Word vectors by gensim's word2vec."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tagger.embedding.tally import EDGE, RARE, REACH, Tally
from tagger.support.arrays import Floats
from tagger.support.errors import needing

_EPOCHS = 5


def word2vec(skip_gram: bool, seed: int) -> Callable[[Tally, int], Floats]:
    """A learner, made before the text is read so that a missing gensim shows at once."""
    with needing("gensim"):
        from gensim.models import Word2Vec

    def learn(tally: Tally, dimensions: int) -> Floats:
        # Common words are not sampled down, as they show their neighbours' roles.
        # With more workers, the order of updates and so the vectors would differ from run to run.
        model = Word2Vec(
            vector_size=dimensions, window=REACH, min_count=1, sample=0, sg=skip_gram, seed=seed, workers=1
        )
        model.build_vocab_from_freq(dict(zip(tally.words, tally.counts, strict=True)))
        model.train(_Sentences(tally), total_words=sum(tally.counts), epochs=_EPOCHS)
        matrix: Floats = model.wv[tally.words]
        return matrix

    return learn


@dataclass(frozen=True)
class _Sentences:
    """The text as lists of words, which gensim iterates over once an epoch."""

    tally: Tally

    def __iter__(self) -> Iterator[list[str]]:
        words = np.array(self.tally.words, object)
        for tokens in self.tally.blocks():
            kept = tokens[tokens != RARE]
            edges, spelled = np.flatnonzero(kept == EDGE).tolist(), words[np.maximum(kept, 0)].tolist()
            yield from filter(None, (spelled[left + 1 : right] for left, right in pairwise(edges)))

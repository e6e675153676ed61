"""How unsure a model is of each token, and the sentences that would settle the most doubt."""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tagger.support.arrays import Flags, Floats, Hashes, Offsets

_OVERHEAD = 10  # What a sentence costs to label beyond its tokens, in tokens. Without it, fragments win.
_NEARLY = 0.98  # This near the best will do, which spares bringing thousands of equals up to date for each pick.


def least_confidence(chances: Floats) -> Floats:
    doubts: Floats = 1 - chances.max(axis=1)
    return doubts


def margin(chances: Floats) -> Floats:
    """One less the lead of the likeliest outcome over the next."""
    others, best = chances.copy(), (np.arange(len(chances)), chances.argmax(axis=1))
    others[best] = 0
    doubts: Floats = 1 - chances[best] + others.max(axis=1)
    return doubts


def entropy(chances: Floats) -> Floats:
    """In bits."""
    doubts: Floats = -(chances * np.log2(chances.clip(1e-12))).sum(axis=1)
    return doubts


STRATEGIES: dict[str, Callable[[Floats], Floats]] = {
    "margin": margin,
    "least-confidence": least_confidence,
    "entropy": entropy,
}


class Doubts(NamedTuple):
    amounts: Floats  # Per token.
    words: Hashes  # Per token.
    offsets: Offsets  # Of the sentences.
    sentences: Hashes

    def best_first(self, allowed: Flags | bool = True) -> Iterator[int]:
        """Distinct sentences, by their doubt for their cost. Picking one settles the doubt about its words
        elsewhere, as far as it was in doubt itself, so that one unknown name does not fill the list."""
        vocabulary, words = np.unique(self.words, return_inverse=True)
        amounts, offsets, unsettled = self.amounts.clip(0), self.offsets.tolist(), np.ones(len(vocabulary))
        is_first = np.zeros(len(self.sentences), bool)
        is_first[np.unique(self.sentences, return_index=True)[1]] = True
        candidates = np.flatnonzero(is_first & allowed)
        worths = np.add.reduceat(amounts, self.offsets[:-1]) / (np.diff(self.offsets) + _OVERHEAD)
        heap = list(zip((-worths[candidates]).tolist(), candidates.tolist(), strict=True))
        heapq.heapify(heap)
        while heap:  # A worth only ever falls, so it is brought up to date only when it comes to the top.
            _, sentence = heapq.heappop(heap)
            tokens = slice(offsets[sentence], offsets[sentence + 1])
            worth = float(amounts[tokens] @ unsettled[words[tokens]]) / (tokens.stop - tokens.start + _OVERHEAD)
            if heap and worth < -heap[0][0] * _NEARLY:
                heapq.heappush(heap, (-worth, sentence))
            else:
                unsettled[words[tokens]] *= 1 - amounts[tokens].clip(max=1)
                yield sentence

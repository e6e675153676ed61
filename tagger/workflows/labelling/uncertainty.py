"""How unsure a model is of each token, and the sentences that would settle the most uncertainty."""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tagger.support.arrays import Flags, Floats, Hashes, Offsets

_OVERHEAD = 10  # What a sentence costs to label beyond its tokens, in tokens. Without it, fragments win.
_NEARLY = 0.98  # This near the best will do, which spares bringing thousands of equals up to date for each pick.


def least_confidence(marginals: Floats) -> Floats:
    """One less the probability of each token's likeliest outcome."""
    uncertainties: Floats = 1 - marginals.max(axis=1)
    return uncertainties


def margin(marginals: Floats) -> Floats:
    """One less the lead of the likeliest outcome over the next."""
    others, best = marginals.copy(), (np.arange(len(marginals)), marginals.argmax(axis=1))
    others[best] = 0
    uncertainties: Floats = 1 - marginals[best] + others.max(axis=1)
    return uncertainties


def entropy(marginals: Floats) -> Floats:
    """The entropy of each token's outcomes, in bits."""
    uncertainties: Floats = -(marginals * np.log2(marginals.clip(1e-12))).sum(axis=1)
    return uncertainties


STRATEGIES: dict[str, Callable[[Floats], Floats]] = {
    "margin": margin,
    "least-confidence": least_confidence,
    "entropy": entropy,
}


class Uncertainties(NamedTuple):
    """How unsure a model is of each token of some sentences, with hashes of their words and of the sentences."""

    amounts: Floats  # Per token.
    words: Hashes  # Per token.
    offsets: Offsets  # Of the sentences.
    sentences: Hashes

    def best_first(self, allowed: Flags | bool = True) -> Iterator[int]:
        """Yield the numbers of distinct sentences, by their uncertainty for their cost to label.

        Picking one lowers the uncertainty of its uncertain words elsewhere, so that one unknown name does not
        fill the list.
        """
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

"""The parser's first two stages: the likeliest ways to tag and chunk each sentence."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.engine.nbest import Paths, chain_paths, incoming_of, traced
from tagger.engine.weights import transition_matrix
from tagger.support.arrays import Floats, Ids, offsets_of, ranges
from tagger.tasks.tokens.model import Model
from tagger.text.batch import Batch
from tagger.text.strings import Strings


class Hypotheses(NamedTuple):
    """The ways to tag and chunk one sentence, best first."""

    tags: Ids  # [hypotheses, tokens]: the tagger's outcomes,
    chunks: Ids  # and the chunker's.
    scores: Floats


def hypotheses_of(
    tagger: Model, chunker: Model, batch: Batch, paths: int, most: int, margin: float, *, chunk_lone_words: bool = True
) -> list[Hypotheses]:
    """Keep the `most` best of `paths` taggings times `paths` chunkings, within `margin`. No sentence may be empty."""
    taggings = best_paths(tagger, batch, paths, np.full(len(batch.sentence_offsets) - 1, margin))
    counts = [len(each.scores) for each in taggings]
    lengths = np.repeat(np.diff(batch.sentence_offsets), counts)
    words = batch.words.take(ranges(np.repeat(batch.sentence_offsets[:-1], counts), lengths))
    tags = Strings.of(tagger.linear.label_set.outcomes).take(
        np.concatenate([each.outcomes.ravel() for each in taggings])
    )
    tagged = Batch(words, offsets_of(lengths), np.arange(len(lengths) + 1), {"pos": tags})
    margins = np.concatenate([margin - (each.scores[0] - each.scores) for each in taggings])
    chunkings = best_paths(chunker, tagged, paths, margins)
    outside = chunker.linear.label_set.outside
    return [
        _best(tagging, chunkings[first:end], most)
        if chunk_lone_words or tagging.outcomes.shape[1] > 1 or outside < 0
        else Hypotheses(tagging.outcomes[:most], np.full_like(tagging.outcomes[:most], outside), tagging.scores[:most])
        for tagging, (first, end) in zip(taggings, pairwise(offsets_of(counts).tolist()), strict=True)
    ]


def _best(tagging: Paths, chunkings: list[Paths], most: int) -> Hypotheses:
    parents = np.repeat(np.arange(len(chunkings)), [len(each.scores) for each in chunkings])
    chunks, scores = map(np.concatenate, zip(*chunkings, strict=True))
    scores += tagging.scores[parents]
    order = np.argsort(-scores, kind="stable")[:most]
    return Hypotheses(tagging.outcomes[parents[order]], chunks[order], scores[order])


def best_paths(model: Model, batch: Batch, most: int, margins: Floats) -> list[Paths]:
    """Find 1 to `most` best label paths of each sentence. A chain gives none beyond the sentence's margin."""
    found: list[Paths] = []
    incoming = incoming_of(transition_matrix(model.linear.decoder.legal, np.float64, model.linear.weights.transitions))
    for part in batch.split(model.linear.decoder.batch_tokens):
        lane = model.linear.decoder.borrow(part.words.size)
        scores, offsets = lane.score(part), part.sentence_offsets
        for sentence, (start, end) in enumerate(pairwise(offsets.tolist())):
            if lane.steps is None:
                paths = chain_paths(incoming, scores[start:end], most, margins[len(found)] * model.temperature)
            else:
                lane.steps[end - start]["score"] = -np.inf
                lane.search(part._replace(sentence_offsets=offsets[sentence : sentence + 2]), scores)
                paths = traced(lane.steps, end - start, most)
            found.append(Paths(paths.outcomes, paths.scores / model.temperature))
        model.linear.decoder.give_back(lane)
    return found

"""What templates mean, in plain Python: the oracle for compiled features.

A document is a list of sentences, and a sentence maps each column's name to its strings.
"""

from itertools import groupby, product

import numpy as np

from tagger.engine.weights import Weights
from tagger.features.templates import MOST_WINDOWS, WORD, Derived, Spelling
from tagger.text.strings import Strings


def features_at(templates, document, s, t):
    return [
        "".join(choice)
        for template in templates
        for choice in product(*([p] if isinstance(p, str) else read(p, document, s, t) for p in template.parts))
    ]


def read(slot, document, s, t):
    t += slot.offset
    if slot.link:
        target = follow(slot.link, document, s, t) if 0 <= t < len(document[s][WORD]) else None
        if target is None:
            return listed(slot.unlinked)
        s, t = target[0], target[1] + slot.link_offset
    if not 0 <= t < len(document[s][WORD]):
        return listed(slot.before if t < 0 else slot.after)
    return values(slot.attribute, document[s], t)


def follow(link, document, s, t):
    key = values(link.key, document[s], t)[:1]
    matches = [
        (other, position)
        for other, sentence in enumerate(document)
        for position in range(link.mid_sentence, len(sentence[WORD]))
        if key and values(link.match, sentence, position)[:1] == key
    ]
    if link.direction == "previous":
        return max((match for match in matches if match[0] < s), default=None)
    if link.direction == "next":
        return min((match for match in matches if match[0] > s), default=None)
    return matches[0] if matches and matches[0][0] != s else None


def values(attribute, sentence, t):
    column, function = attribute.column, attribute.function
    if isinstance(column, Derived):
        text = list(column.function(*(sentence[name] for name in (WORD, *column.inputs))))[t]
    else:
        text = sentence[column][t]
    return listed(spell(function, text) if isinstance(function, Spelling) else function(text))


def spell(spelling, word):
    if len(word) < max(spelling.first or 0, spelling.last or 0):
        return None
    if spelling.initial and not (word and spelling.initial(word[0])):
        return None
    word = word[: spelling.first]
    word = word if spelling.last is None else word[len(word) - spelling.last :]
    size = spelling.window or len(word)
    runs = [map(spelling.rewrite or str, word[i : i + size]) for i in range(len(word) - size + 1)][:MOST_WINDOWS]
    return ["".join([character for character, _ in groupby(run)] if spelling.collapse else run) for run in runs]


def listed(result):
    return [] if result is None else [result] if isinstance(result, str) else list(result)


def random_weights(names, count, seed=0):
    """Sparse weights for most of the names, and the same as a dict of rows."""
    random, names = np.random.default_rng(seed), sorted(set(names))
    dense = np.zeros((len(names), -(-count // 16) * 16))
    dense[:, :count] = random.normal(size=(len(names), count)) * (random.random((len(names), count)) < 0.8)
    dense[5::7] = 0
    return Weights.from_dense(dense, Strings.of(names).take), dict(zip(names, dense[:, :count], strict=True))

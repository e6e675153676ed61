"""Finds the sentences whose case says nothing, and the punctuation that a model is not to see."""

from tagger.kernels.jit import inline, kernel
from tagger.support.arrays import Array, Chars, Flags, Offsets

# What a character is to a model. A mark is HIDDEN as a token of its own, and TRIMMED off the edge of a word.
LOWER, UPPER, HIDDEN, TRIMMED = 1, 2, 4, 8
MIXED = LOWER | UPPER
OTHERS = 16  # In a survey: some sentence is not uncased.
_FULL_STOP, _FEWEST_WORDS = ord("."), 4


@kernel
def survey(
    classes: Array, chars: Chars, starts: Offsets, ends: Offsets, sentences: Offsets, documents: Offsets, cases: Array
) -> int:
    """Set `cases` to the case of each uncased sentence's first letter, else 0, and return the union of what was found.

    One with capitals is not uncased if another in its document has mixed case, for its capitals then mean something.
    """
    found = 0
    for d in range(len(documents) - 1):
        has_mixed = False
        for s in range(documents[d], documents[d + 1]):
            cases[s] = _case(classes, chars, starts[sentences[s] : sentences[s + 1]], ends[sentences[s] :])
            has_mixed |= cases[s] == MIXED
        for s in range(documents[d], documents[d + 1]):
            if cases[s] == MIXED or (cases[s] == UPPER and has_mixed):
                cases[s] = 0
            found |= cases[s] if cases[s] else OTHERS
    return found


@inline
def _case(classes: Array, chars: Chars, starts: Offsets, ends: Offsets) -> int:
    """Return the first letter's case if the sentence may be uncased, else MIXED; 0 if no letter has case."""
    first = rest = words = 0
    for token in range(len(starts)):
        has_letter = False
        for position in range(starts[token], ends[token]):
            letter = _class(classes, chars, position) & MIXED
            first, rest, has_letter = first or letter, rest | (letter if first else 0), has_letter or letter > 0
        words += has_letter
        if rest & UPPER and (first | rest) & LOWER:
            return MIXED
    if first == UPPER and rest == LOWER:  # As a phone types it, unless it looks like a title or like edited prose.
        last = ends[len(starts) - 1] - 1
        has_stop = last >= starts[-1] and chars[last] == _FULL_STOP and not classes[_FULL_STOP] & HIDDEN
        return MIXED if has_stop or words < _FEWEST_WORDS else UPPER
    return first


@kernel
def trim(classes: Array, chars: Chars, starts: Offsets, ends: Offsets, is_shown: Flags) -> int:
    """Move each token's bounds past its TRIMMED marks, flag the tokens to show, and return how many changed."""
    changed = 0
    for token in range(len(starts)):
        start, end = starts[token], ends[token]
        first = start
        while first < end and _class(classes, chars, first) & HIDDEN:
            first += 1
        is_shown[token] = first < end or start == end
        if first < end:
            while _class(classes, chars, starts[token]) & TRIMMED:
                starts[token] += 1
            while _class(classes, chars, ends[token] - 1) & TRIMMED:
                ends[token] -= 1
        changed += not is_shown[token] or ends[token] - starts[token] < end - start
    return changed


@kernel
def rewrite(table: Chars, chars: Chars, starts: Offsets, ends: Offsets, out: Chars) -> None:
    """Write each token's characters to the same places of `out`, replacing those that the table reaches."""
    for token in range(len(starts)):
        for position in range(starts[token], ends[token]):
            out[position] = table[chars[position]] if chars[position] < len(table) else chars[position]


@inline
def _class(classes: Array, chars: Chars, position: int) -> int:
    return int(classes[chars[position]]) if chars[position] < len(classes) else 0

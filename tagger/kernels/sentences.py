"""Group tokens into sentences by rule."""

from tagger.arrays import Array, Chars, Offsets
from tagger.kernels.characters import (
    ALPHANUMERIC,
    BULLET,
    CLOSER,
    COLON,
    CONNECTIVE,
    DIGIT,
    DOT,
    ELLIPSIS,
    EMOJI,
    EMOTICON,
    EYES,
    FIRM,
    FOLDED,
    IDEOGRAPH,
    INVISIBLE,
    LOWER,
    MARK,
    PAUSE,
    QUOTE,
    SPACE,
    STARTER,
    STOP,
    TITLE,
    UPPER,
    WORD,
    Lexicon,
    Traits,
    abbreviation_role,
    at,
    roles_of,
)
from tagger.kernels.jit import kernel, subroutine

# How a line ends: at the margin, at the writer's wish, or with its document.
WRAPPED, BROKEN, LAST = range(3)

# What must come after a stop for the sentence to end there.
NO_STOP, NEVER, BEFORE_STARTER, BEFORE_CAPITAL, BEFORE_SPACE, ALWAYS = range(6)

LONGEST_UNLISTED_ABBREVIATION = 4
FOOTNOTE = ord("[")


@subroutine
def _stop_of(chars: Chars, traits: Traits, lexicon: Lexicon, opening: int, word: int, start: int, end: int) -> int:
    """Judge chars[start:end], which ends in a stop. Its sentence starts at `opening`, the token before at `word`."""
    first, last = at(chars, traits, start), at(chars, traits, end - 1)
    if last & FIRM:
        return ALWAYS
    if start == opening and not first & ALPHANUMERIC:  # ...and so on
        return NEVER
    if last >> FOLDED == ELLIPSIS or (first >> FOLDED == last >> FOLDED == DOT and end - start > 1):
        return BEFORE_CAPITAL
    # A writer who began this sentence in lower case will begin the next so too.
    is_casual = at(chars, traits, opening) & LOWER
    if last >> FOLDED != DOT:
        return BEFORE_SPACE if is_casual else BEFORE_CAPITAL
    if end - start > 1 and first & ALPHANUMERIC:
        word = start
    elif not at(chars, traits, start - 1) & WORD:
        return BEFORE_SPACE
    role = abbreviation_role(chars, traits, lexicon, word, end - 1)
    if role:
        return NEVER if role == TITLE else BEFORE_STARTER
    letters, position = 0, word
    while position < start:
        letters += not at(chars, traits, position) & MARK
        position += 1
    if word == opening and letters < 4 and at(chars, traits, word) & DIGIT:  # The number of a list item.
        return NEVER
    return BEFORE_SPACE if is_casual or letters > LONGEST_UNLISTED_ABBREVIATION else BEFORE_CAPITAL


@subroutine
def _trails(chars: Chars, traits: Traits, lexicon: Lexicon, start: int, end: int) -> bool:
    """Whether a token that follows a stop still belongs to its sentence."""
    char = at(chars, traits, start)
    touches_last = not at(chars, traits, start - 1) & SPACE
    leads_word = at(chars, traits, end) & (ALPHANUMERIC | IDEOGRAPH) != 0
    if char & CLOSER:
        return touches_last or not leads_word
    if char & (QUOTE | INVISIBLE):
        return touches_last and not leads_word
    if char & EYES:
        return roles_of(chars, traits, lexicon, start, end) & EMOTICON != 0
    is_footnote = char >> FOLDED == FOOTNOTE or at(chars, traits, start - 1) >> FOLDED == FOOTNOTE
    return char & EMOJI != 0 or (touches_last and is_footnote)


@subroutine
def _opens(chars: Chars, traits: Traits, lexicon: Lexicon, stop: int, start: int, end: int) -> bool:
    """Whether chars[start:end] opens a new sentence after a stop of this kind."""
    char = at(chars, traits, start)
    if stop == NEVER or char & (PAUSE | STOP):
        return False
    if stop == ALWAYS:
        return True
    if not at(chars, traits, start - 1) & SPACE and not char & IDEOGRAPH:
        return stop > BEFORE_STARTER and char & UPPER != 0
    if char & QUOTE:
        start = end
        char = at(chars, traits, start)
        while at(chars, traits, end) & WORD:
            end += 1
    if stop == BEFORE_STARTER:
        return char & UPPER != 0 and roles_of(chars, traits, lexicon, start, end) & STARTER != 0
    return stop == BEFORE_SPACE or not char & LOWER


@kernel
def split_sentences(
    chars: Chars,
    traits: Traits,
    lexicon: Lexicon,
    starts: Offsets,
    ends: Offsets,
    line_ends: Offsets,
    endings: Array,
    longest: int,
    sentence_ends: Offsets,
) -> int:
    """Fill in the number of tokens up to each sentence's end, and return the number of sentences.

    Only lines with tokens are given: line i ends before token line_ends[i], in the way that endings[i] says.
    """
    size = line = first = 0
    stop = NO_STOP
    for token in range(len(starts)):
        start, end, following = starts[token], ends[token], token + 1
        last = at(chars, traits, end - 1)
        if last & STOP:
            stop = _stop_of(chars, traits, lexicon, starts[first], starts[token - (token > first)], start, end)
        ends_line = following == line_ends[line]
        is_over = following - first == longest or (ends_line and endings[line] == LAST)
        if not is_over and (stop or ends_line):
            next_start, next_end = starts[following], ends[following]
            if ends_line:
                leads_on = last & PAUSE or (
                    last & (LOWER | MARK) and roles_of(chars, traits, lexicon, start, end) & CONNECTIVE
                )
                if at(chars, traits, next_start) & BULLET and at(chars, traits, next_end) & SPACE:
                    is_over = True
                elif endings[line] == BROKEN:
                    is_over = (stop != NEVER or token == first) and (not leads_on or last >> FOLDED == COLON)
                elif not stop and not leads_on and not at(chars, traits, next_end - 1) & (UPPER | MARK):
                    stop = BEFORE_STARTER  # A headline that happens to fill its line.
            if stop and not is_over:
                if _trails(chars, traits, lexicon, next_start, next_end):
                    if stop == BEFORE_SPACE and at(chars, traits, next_start) & (CLOSER | QUOTE):  # "Why?" she asked.
                        stop = BEFORE_CAPITAL
                else:
                    is_over = _opens(chars, traits, lexicon, stop, next_start, next_end)
                    stop = NO_STOP
        if is_over:
            sentence_ends[size] = first = following
            size += 1
            stop = NO_STOP
        line += ends_line
    return size

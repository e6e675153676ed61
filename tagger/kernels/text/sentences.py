"""Group tokens into sentences by rule."""

import numpy as np

from tagger.kernels.jit import inline, kernel, subroutine
from tagger.kernels.text.characters import (
    ALPHANUMERIC,
    AMPERSAND,
    BEFORE_NUMBER,
    BULLET,
    CLITIC,
    CLOCK,
    CLOSER,
    COLON,
    CONNECTIVE,
    DEGREE,
    DIGIT,
    DOT,
    ELLIPSIS,
    EMOJI,
    EMOTICON,
    EYES,
    FIRM,
    FOLDED,
    FRONTED,
    IDEOGRAPH,
    INVISIBLE,
    LETTER,
    LOWER,
    MARK,
    NUMBERED,
    PAUSE,
    QUOTE,
    REPEATS,
    SPACE,
    STARTER,
    STOP,
    TITLE,
    UPPER,
    WHOLE_WORD,
    WORD,
    Lexicon,
    Traits,
    abbreviation_role,
    at,
    roles_of,
    word_end,
)
from tagger.support.arrays import Array, Chars, Offsets

# How a line ends: at the margin, at the writer's wish, or with its document.
WRAPPED, BROKEN, LAST = range(3)

# What must come after a stop for the sentence to end there.
# A sure starter is any but "I", whose capital says nothing. Each kind allows all that the kinds before it do.
NO_STOP, NEVER, BEFORE_SURE_STARTER, BEFORE_STARTER, BEFORE_TITLE, BEFORE_CAPITAL, BEFORE_SPACE, ALWAYS = range(8)

LONGEST_UNLISTED_ABBREVIATION = 4
LONGEST_FRONTED_TIME = 24  # Characters before the "a.m." of "Shortly after 10:30 a.m."
SQUARE, CLOSING, STRAIGHT_QUOTE, ZERO, PRONOUN = map(ord, '[)"0i')

# An item's marker is a number: its style below STEP, plus STEP times its place in the list.
PLAIN_BULLET, DOTTED, BRACKETED, BEFORE_LOWER, STEP = 1, 2, 4, 8, 16
FIRST_NUMBER, FIRST_LETTER = map(ord, "1a")
LONGEST_FIRST_ITEM = 40  # Tokens.
LEADING = CONNECTIVE | NUMBERED | BEFORE_NUMBER | TITLE  # The number after such a word belongs to it.


@subroutine
def _marker(chars: Chars, traits: Traits, position: int) -> tuple[int, int]:
    """The marker of a list's item, such as "2." "b)" or "•", and where it ends. It is 0 if none starts here."""
    char = at(chars, traits, position)
    plain = PLAIN_BULLET if char & BULLET and not char & REPEATS else 0  # Hyphens and stars have other uses.
    end = position + 1
    if char & BULLET:
        position += 2 if at(chars, traits, end) & SPACE else 1
        char = at(chars, traits, position)
    place = char >> FOLDED
    position += 1
    if char & DIGIT and at(chars, traits, position) & DIGIT:
        place = 10 * (place - ZERO) + (at(chars, traits, position) >> FOLDED)
        position += 1
    is_dotted = at(chars, traits, position) >> FOLDED == DOT
    is_bracketed = at(chars, traits, position + is_dotted) >> FOLDED == CLOSING
    position += is_dotted + is_bracketed
    if at(chars, traits, position) & SPACE and (
        (is_bracketed and char & ALPHANUMERIC) or (is_dotted and char & (DIGIT | LOWER))  # "A." is an initial.
    ):
        is_lower = at(chars, traits, position + 1) & LOWER != 0
        return place * STEP + is_dotted * DOTTED + is_bracketed * BRACKETED + is_lower * BEFORE_LOWER, position
    return plain, end


@subroutine
def _spaced_dots(chars: Chars, traits: Traits, dot: int, step: int) -> int:
    """How many more dots, up to four, stand a space apart after this one (`step` 2) or before it (-2)."""
    count = 0
    while count < 4 and at(chars, traits, dot + step) >> FOLDED == DOT and at(chars, traits, dot + step // 2) & SPACE:
        dot += step
        count += 1
    return count


@subroutine
def _continues(chars: Chars, traits: Traits, space: int) -> bool:
    """Whether & follows, or a number that does not head an entry, as "1990 Ana wins" and "8 - Wins" do."""
    char = at(chars, traits, space + 1)
    if not char & DIGIT:
        return char >> FOLDED == AMPERSAND
    end = word_end(chars, traits, space + 1)
    following = at(chars, traits, end + 1) if at(chars, traits, end) & SPACE else 0
    return not (following & BULLET or (following & LETTER and end - space == 5))


@subroutine
def _stop_of(chars: Chars, traits: Traits, lexicon: Lexicon, opening: int, word: int, start: int, end: int) -> int:
    """Judge chars[start:end], which ends in a stop. Its sentence starts at `opening`, the token before at `word`."""
    first, last = at(chars, traits, start), at(chars, traits, end - 1)
    before = at(chars, traits, start - 1)
    if last & FIRM:
        return ALWAYS
    if start == opening and not first & ALPHANUMERIC:  # ...and so on
        return NEVER
    if last >> FOLDED == ELLIPSIS or (first >> FOLDED == last >> FOLDED == DOT and end - start > 1):
        return BEFORE_STARTER if before >> FOLDED == SQUARE else BEFORE_CAPITAL  # Words are left out [...] here.
    # A writer who began this sentence in lower case will begin the next so too.
    is_casual = at(chars, traits, opening) & LOWER
    if last >> FOLDED != DOT:
        return BEFORE_SPACE if is_casual else BEFORE_CAPITAL
    if end - start > 1 and first & ALPHANUMERIC:
        word = start
    elif not before & WORD:
        dots = _spaced_dots(chars, traits, start, -2)
        if dots:
            return NEVER if start - 2 * dots <= opening else BEFORE_SURE_STARTER if dots == 2 else BEFORE_CAPITAL
        is_numero = before >> FOLDED == DEGREE and at(chars, traits, start - 2) & LETTER  # N°. 5
        return BEFORE_STARTER if is_numero else BEFORE_SPACE
    role = abbreviation_role(chars, traits, lexicon, word, end - 1)
    if role and roles_of(chars, traits, lexicon, word, end - 1) & CLOCK:
        opener = roles_of(chars, traits, lexicon, opening, word_end(chars, traits, opening))
        return BEFORE_SURE_STARTER if opener & FRONTED and word - opening <= LONGEST_FRONTED_TIME else BEFORE_TITLE
    if role:
        return NEVER if role == TITLE else BEFORE_STARTER
    letters, position = 0, word
    while position < start:
        letters += not at(chars, traits, position) & MARK
        position += 1
    if word == opening and letters < 4 and at(chars, traits, word) & DIGIT:  # The number of a list item.
        return NEVER
    if letters > LONGEST_UNLISTED_ABBREVIATION:
        return BEFORE_SPACE
    if not at(chars, traits, end + 1) & LETTER and _continues(chars, traits, end):
        is_common = roles_of(chars, traits, lexicon, word, end - 1) & (WHOLE_WORD | STARTER | CONNECTIVE | CLITIC)
        if at(chars, traits, word) & LETTER and not is_common | before & (UPPER | DIGIT):  # Nor an acronym.
            return BEFORE_STARTER  # Apt. 4
    return BEFORE_SPACE if is_casual else BEFORE_CAPITAL


@subroutine
def _trails(chars: Chars, traits: Traits, lexicon: Lexicon, opening: int, start: int, end: int) -> bool:
    """Whether a token that follows a stop still belongs to its sentence, which starts at `opening`."""
    char = at(chars, traits, start)
    touches_last = not at(chars, traits, start - 1) & SPACE
    leads_word = at(chars, traits, end) & (ALPHANUMERIC | IDEOGRAPH) != 0
    if char & CLOSER:
        return touches_last or not leads_word
    if char >> FOLDED == STRAIGHT_QUOTE and touches_last and leads_word:  # "Go."He went.
        position = start - 1
        while position >= opening and chars[position] != STRAIGHT_QUOTE:
            position -= 1
        return position >= opening and at(chars, traits, position + 1) & ALPHANUMERIC != 0
    if char & (QUOTE | INVISIBLE):
        return touches_last and not leads_word
    if char & EYES:
        return roles_of(chars, traits, lexicon, start, end) & EMOTICON != 0
    is_footnote = char >> FOLDED == SQUARE or at(chars, traits, start - 1) >> FOLDED == SQUARE
    return char & EMOJI != 0 or (touches_last and is_footnote)


@subroutine
def _opens(chars: Chars, traits: Traits, lexicon: Lexicon, stop: int, start: int, end: int) -> bool:
    """Whether chars[start:end] opens a new sentence after a stop of this kind."""
    char = at(chars, traits, start)
    if stop == NEVER or char & PAUSE:
        return False
    if char & STOP:  # A full stop. . . . Then words were left out at the start of this sentence.
        is_ellipsis = at(chars, traits, start - 2) >> FOLDED == DOT and _spaced_dots(chars, traits, start - 2, 2) == 3
        return is_ellipsis and at(chars, traits, start - 3) & WORD != 0 and at(chars, traits, start + 6) & UPPER != 0
    if stop == ALWAYS:
        return True
    if not at(chars, traits, start - 1) & SPACE and not char & IDEOGRAPH:
        return stop >= BEFORE_CAPITAL and at(chars, traits, end if char & QUOTE else start) & UPPER != 0
    if char & QUOTE:
        start = end
        char = at(chars, traits, start)
        end = word_end(chars, traits, end)
    if stop >= BEFORE_CAPITAL:
        return stop == BEFORE_SPACE or not char & LOWER
    if not char & UPPER or (stop == BEFORE_SURE_STARTER and end == start + 1 and char >> FOLDED == PRONOUN):
        return False
    if stop == BEFORE_TITLE:
        dot = word_end(chars, traits, start)
        if abbreviation_role(chars, traits, lexicon, start, dot) == TITLE:
            return True
    return roles_of(chars, traits, lexicon, start, end) & STARTER != 0


@inline
def _next_punctuated(chars: Chars, traits: Traits, ends: Offsets, token: int, limit: int) -> int:
    """The first token from here that ends in a stop or a colon, or else `limit`. Most time goes here."""
    while token < limit:
        last = traits[chars[np.uint64(ends[np.uint64(token)] - 1)]]
        if last & STOP or last >> FOLDED == COLON:
            break
        token += 1
    return token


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
    awaited = marker_end = 0  # The marker of the list's next item, and where the last marker ends.
    following = 0
    while following < len(starts):
        token = following
        if not stop | awaited | (token == first):
            token = _next_punctuated(chars, traits, ends, token, min(line_ends[line], first + longest) - 1)
        start, end, following = starts[token], ends[token], token + 1
        last = at(chars, traits, end - 1)
        ends_line = following == line_ends[line]
        if token == first and not at(chars, traits, start) & at(chars, traits, start + 1) & LETTER:
            marker, position = _marker(chars, traits, start)
            if marker:
                awaited, marker_end = marker + STEP * (marker > PLAIN_BULLET), position
        if last & STOP:
            word = starts[token - (token > first)]
            stop = NEVER if end <= marker_end else _stop_of(chars, traits, lexicon, starts[first], word, start, end)
        is_over = following - first == longest or (ends_line and endings[line] == LAST)
        if not is_over and (awaited or last >> FOLDED == COLON) and marker_end < end < starts[following]:
            marker, position = _marker(chars, traits, starts[following])
            if marker and marker == awaited:
                is_over = stop > NEVER or not (last & PAUSE or roles_of(chars, traits, lexicon, start, end) & LEADING)
                if last & PAUSE:  # 1. salt, 2. flour
                    awaited, marker_end = marker + STEP * (marker > PLAIN_BULLET), position
            elif last >> FOLDED == COLON and (marker // STEP == FIRST_NUMBER) | (marker // STEP == FIRST_LETTER):
                ahead = following  # A list starts here if it has a second item.
                while ahead < line_ends[line] and ahead < following + LONGEST_FIRST_ITEM:
                    if _marker(chars, traits, starts[ahead])[0] == marker + STEP:
                        is_over = not marker & BEFORE_LOWER
                        awaited, marker_end = marker + STEP, position
                    ahead += 1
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
                if _trails(chars, traits, lexicon, starts[first], next_start, next_end):
                    if stop == BEFORE_SPACE and at(chars, traits, next_start) & (CLOSER | QUOTE):  # "Why?" she asked.
                        stop = BEFORE_CAPITAL
                else:
                    is_over = _opens(chars, traits, lexicon, stop, next_start, next_end)
                    stop = NO_STOP
        if is_over:
            sentence_ends[size] = first = following
            size += 1
            stop = NO_STOP
            if ends_line and endings[line] != WRAPPED:
                awaited = 0
        line += ends_line
    return size

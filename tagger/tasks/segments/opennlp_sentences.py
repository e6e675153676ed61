"""How OpenNLP's SentenceDetectorME sees text: each mark is judged by the words around it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tagger.features.registry import generator
from tagger.features.templates import WORD, Attribute, Template
from tagger.kernels.text.pieces import find_surroundings
from tagger.support.arrays import Array, Flags, Offsets
from tagger.tasks.segments.java import USUAL_RELEASE, Release, as_units, in_units, is_listed, spaces_of
from tagger.tasks.segments.model import Decide, places
from tagger.tasks.segments.segments import Segments, flags_for, pieces_of
from tagger.text.batch import Batch
from tagger.text.strings import Strings, text_of

MARKS = ".!?"
_SPACING = Strings.of(["", "sp", "sn", "sp sn"])
_SPELLED = {"\n": "<LF>", "\r": "<CR>"}


@generator("opennlp-sentence-detector")
class OpenNlpSentences:
    """OpenNLP's sentence features. A cut falls after the mark, or with `use_token_end` after its piece of text."""

    marks: str = MARKS
    use_token_end: bool = True
    abbreviations: frozenset[str] = frozenset()
    case_sensitive: bool = True
    release: Release = USUAL_RELEASE

    def templates(self) -> Iterator[Template]:
        yield Template(Attribute(str.split, "spacing").at(0))
        yield Template("eos=", Attribute(_spelled, "mark").at(0))
        yield Template("x=", Attribute().at(0))
        yield Template(Attribute(_length).at(0))
        yield Template("x", Attribute(_capital).at(0))
        if self.abbreviations:
            yield Template("x", Attribute(self._abbreviation, "marked").at(0))
        for column in "vsn":
            yield Template(f"{column}=", Attribute(column=column).at(0))
            yield Template(column, Attribute(_capital, column).at(0))
            if self.abbreviations:
                yield Template(column, Attribute(self._abbreviation, column).at(0))

    def split(self, texts: Strings, decide: Decide) -> Segments:
        return in_units(partial(self._split, decide=decide), texts)

    def examples(self, gold: Segments) -> tuple[Batch, Flags]:
        texts, sentences = as_units(gold.texts), as_units(gold.parts)
        marks, owners = self._find_marks(texts)
        within, sentence = _within(sentences, marks[1])
        is_last = np.diff(sentence, append=-1) != 0
        return self._places(texts.take(owners[within]), marks[:, within]), is_last

    def _split(self, texts: Strings, decide: Decide) -> Segments:
        is_space = spaces_of(self.release)
        found = pieces_of(texts, is_space)
        marks, owners = self._find_marks(texts)
        ends, after = texts.ends[owners], marks[1] + 1
        piece_ends = after.copy()
        within, pieces = _within(found.parts, after)
        piece_ends[within] = found.parts.ends[pieces]
        is_judged = marks[2] >= np.minimum(piece_ends, ends)
        if self.release >= (2, 5, 8):
            is_judged |= np.char.isupper(texts.chars.take(after, mode="clip").view("U1"))
        chosen = np.flatnonzero(is_judged)
        chosen = chosen[decide(self._places(texts.take(owners[chosen]), marks[:, chosen]))]
        wanted = np.minimum(piece_ends if self.use_token_end else after, ends)[chosen]
        is_inside = np.zeros(len(wanted), np.bool_)
        is_inside[_within(found.parts, wanted)[0]] = True
        next_starts = np.append(found.parts.starts, len(texts.chars))[np.searchsorted(found.parts.starts, wanted)]
        resumes = np.minimum(np.where(is_inside, wanted, next_starts), ends[chosen])
        cuts = self._accepted(texts.chars, np.stack([texts.starts[owners[chosen]], marks[1, chosen], resumes]))
        inner = cuts[_within(found.parts._replace(starts=found.parts.starts + 1), cuts)[0]]
        found = found.cut_at(inner) if len(inner) else found
        is_last = np.zeros(found.parts.size + 1, np.bool_)
        is_last[np.searchsorted(found.parts.starts, cuts)] = True
        return found.joined_up_to(is_last[1:])

    def _accepted(self, chars: Array, wishes: Array) -> Offsets:
        """Choose among the wanted cuts, each given as its text's start, its mark, and where text resumes."""
        is_vetoed = self._veto(text_of(chars)) if self.abbreviations and self.release >= (2, 3, 1) else None
        cuts, since = [0], 0
        for start, mark, cut in zip(*wishes.tolist(), strict=True):
            since = max(since, start)
            if mark >= cuts[-1] and not (is_vetoed and is_vetoed(since, mark)):
                cuts += [cut] * (mark != since)
                since = mark + 1
        return np.array(cuts[1:], np.int64)

    def _veto(self, text: str) -> Callable[[int, int], bool]:
        """Whether an abbreviation that starts after the last accepted mark reaches this one."""
        longest, is_space = max(map(len, self.abbreviations)), spaces_of(self.release)

        def is_vetoed(since: int, mark: int) -> bool:
            nearby = range(max(since, mark - longest, 1), mark + 1)
            starts = (start for start in nearby if is_space[ord(text[start - 1])] or text[start - 1] in "('`´")
            words = [text[start:end] for start in starts for end in range(mark, start + longest + 1)]
            return any(map(self._abbreviation, [*words, text[since : min(mark, since + longest) + 1]]))

        return is_vetoed

    def _find_marks(self, texts: Strings) -> tuple[Array, Offsets]:
        """[3, marks]: the positions of the mark before, of each mark and of the next; and each one's text."""
        positions = np.flatnonzero(flags_for(self.marks)[texts.chars])
        within, owners = _within(texts, positions)
        padded = np.concatenate([[-1], positions[within], [len(texts.chars)]])
        return np.stack([padded[:-2], padded[1:-1], padded[2:]]), owners

    def _places(self, texts: Strings, marks: Array) -> Batch:
        (chars, starts, ends), is_space, positions = texts, spaces_of(self.release), marks[1]
        bounds = np.empty((4, 2, len(positions)), np.int64)
        find_surroundings(*texts, is_space, np.ascontiguousarray(marks), bounds)
        columns = {name: Strings(chars, *pair) for name, pair in zip((WORD, "v", "s", "n"), bounds, strict=True)}
        before = (positions > starts) & is_space[chars[positions - 1]]
        after = (positions + 1 < ends) & is_space[chars.take(positions + 1, mode="clip")]
        columns |= {"spacing": _SPACING.take(before + 2 * after), "mark": Strings(chars, positions, positions + 1)}
        if self.abbreviations:
            prefixes, signs = columns[WORD], columns["mark"]
            both = Strings(chars, *(np.ravel(sides, "F") for sides in zip(prefixes[1:], signs[1:], strict=True)))
            joined = both.packed()
            has_prefix = prefixes.ends > prefixes.starts
            firsts = joined.starts[::2].copy()
            columns["marked"] = Strings(joined.chars, firsts, np.where(has_prefix, joined.ends[1::2], firsts))
        return places(columns)

    def _abbreviation(self, word: str) -> str | None:
        return "abbrev" if word and is_listed(word, self.abbreviations, self.case_sensitive) else None


def _within(stretches: Strings, positions: Offsets) -> tuple[Offsets, Offsets]:
    """Which positions lie in one of the stretches, and in which."""
    owners = np.searchsorted(stretches.ends, positions, side="right")
    within = np.flatnonzero(np.append(stretches.starts, len(stretches.chars) + 1)[owners] <= positions)
    return within, owners[within]


def _spelled(mark: str) -> str:
    return _SPELLED.get(mark, mark)


def _length(word: str) -> str | None:
    return str(len(word)) if word else None


def _capital(word: str) -> str | None:
    return "cap" if word[:1].isupper() else None

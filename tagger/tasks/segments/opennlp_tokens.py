"""How OpenNLP's TokenizerME sees text: every position inside a piece between whitespace is judged alone."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from tagger.features.registry import generator
from tagger.features.templates import WORD, Attribute, Spelling, Template
from tagger.support.arrays import Array, Flags, Offsets
from tagger.support.errors import TaggerError
from tagger.tasks.segments.java import USUAL_RELEASE, Release, as_characters, as_units, in_units, is_listed, spaces_of
from tagger.tasks.segments.model import Decide, places
from tagger.tasks.segments.segments import Segments, first_equals, inner_places, pieces_of, repeated_cuts
from tagger.text.batch import Batch
from tagger.text.strings import Strings

ALPHANUMERIC = "^[A-Za-z0-9]+$"
LONGEST_TRAINING_PIECE = 2000  # Its features take memory by the square of its length.
_RUN_OF_ONE_CLASS = re.compile(r"\^?(\[\^?+(\\.|[^]\\]){1,2000}\]|\\\w(\{\w+\})?)[+*]\$?")
_PUNCTUATION = {".?!": "_eos", "`\"'": "_quote", "[{(": "_lp", "]})": "_rp"}
_FLAGS = Strings.of(["", "cc", "pabb", "cc pabb"])


@generator("opennlp-tokenizer")
class OpenNlpTokens:
    """Pieces that match `whole` are not cut."""

    whole: str | None = None
    abbreviations: frozenset[str] = frozenset()
    case_sensitive: bool = True
    release: Release = USUAL_RELEASE

    def templates(self) -> Iterator[Template]:
        if self.whole:
            compiled_pattern(self.whole)  # What is wrong with it shows on loading.
        p2, p1, f1, f2 = (Attribute(Spelling(first=1), name).at(0) for name in ("p2", "p1", "f1", "f2"))
        yield Template("p=", Attribute().at(0))
        yield Template("s=", Attribute(column="rest").at(0))
        yield from (_about("p1"), _about("p2"), Template("p21=", p2, p1), Template("p1f1=", p1, f1))
        yield from (_about("f1"), _about("f2"), Template("f12=", f1, f2))
        yield Template(Attribute(str.split, "flags").at(0))

    def split(self, texts: Strings, decide: Decide) -> Segments:
        return in_units(partial(self._split, decide=decide), texts)

    def examples(self, gold: Segments) -> tuple[Batch, Flags]:
        pieces = pieces_of(as_units(gold.texts), spaces_of(self.release)).parts
        if (longest := (pieces.ends - pieces.starts).max(initial=0)) > LONGEST_TRAINING_PIECE:
            raise TaggerError(
                f"the data has {longest:,} characters without a space; OpenNLP's tokenizer features are limited to "
                f"{LONGEST_TRAINING_PIECE:,}. Remove that text, or train with the default features."
            )
        originals = first_equals(pieces)
        is_whole, is_abbreviation = (flags[originals] for flags in self._look_up(pieces, np.unique(originals)))
        positions, owners = inner_places(pieces, np.flatnonzero(~is_whole))
        return _places(pieces, positions, owners, is_abbreviation), np.isin(positions, as_units(gold.parts).starts)

    def _split(self, texts: Strings, decide: Decide) -> Segments:
        found = pieces_of(texts, spaces_of(self.release))
        pieces, originals = found.parts, first_equals(found.parts)
        distinct = np.flatnonzero(originals == np.arange(pieces.size))
        is_whole, is_abbreviation = self._look_up(pieces, distinct)
        if self.release >= (2, 3, 2):
            is_whole |= is_abbreviation
        positions, owners = inner_places(pieces, distinct[~is_whole[distinct]])
        is_cut = decide(_places(pieces, positions, owners, is_abbreviation))
        return found.cut_at(repeated_cuts(pieces, originals, positions[is_cut], owners[is_cut]))

    def _look_up(self, pieces: Strings, chosen: Array) -> tuple[Flags, Flags]:
        is_whole, is_abbreviation = np.zeros((2, pieces.size), np.bool_)
        words = pieces.take(chosen).tolist() if self.whole or self.abbreviations else []
        if self.whole:
            is_whole[chosen] = list(map(bool, map(compiled_pattern(self.whole).fullmatch, map(as_characters, words))))
        if self.abbreviations:
            is_abbreviation[chosen] = [is_listed(word, self.abbreviations, self.case_sensitive) for word in words]
        return is_whole, is_abbreviation


def compiled_pattern(pattern: str) -> re.Pattern[str]:
    try:
        if "&&" in pattern or re.search(r"\[[^][]*(?<!\\)\[", pattern):
            raise re.error("it combines character classes")
        compiled = re.compile(pattern, re.ASCII) if _RUN_OF_ONE_CLASS.fullmatch(pattern) else None
    except re.error as error:
        raise TaggerError(f"the model's alphanumeric pattern {pattern!r} needs Java's own syntax: {error}") from error
    if compiled is None:
        raise TaggerError(
            f"the model's alphanumeric pattern {pattern[:80]!r} is not one repeated class, such as {ALPHANUMERIC}. "
            "Any other could take very long to match."
        )
    return compiled


def _places(pieces: Strings, positions: Offsets, owners: Offsets, is_abbreviation: Flags) -> Batch:
    chars, starts, ends = pieces.take(owners)
    is_entity = (chars[starts] == ord("&")) & (chars[ends - 1] == ord(";"))
    columns = {
        WORD: Strings(chars, starts, positions),
        "rest": Strings(chars, positions, ends),
        "p2": Strings(chars, np.maximum(positions - 2, starts), positions - 1),
        "p1": Strings(chars, positions - 1, positions),
        "f1": Strings(chars, positions, positions + 1),
        "f2": Strings(chars, positions + 1, np.minimum(positions + 2, ends)),
        "flags": _FLAGS.take(is_entity + 2 * (is_abbreviation[owners] & (positions == ends - 1))),
    }
    return places(columns)


def _about(column: str) -> Template:
    return Template(column, Attribute(_describe, column).at(0))


def _describe(unit: str) -> list[str]:
    if not unit:
        return ["=bok"]
    if unit.isalpha():
        return [f"={unit}", "_alpha", *["_caps"] * unit.isupper()]
    kinds = ["_num"] if unit.isdecimal() else [kind for members, kind in _PUNCTUATION.items() if unit in members]
    return [f"={unit}", *kinds]

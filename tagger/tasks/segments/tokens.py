"""Our own tokenizer. It judges every position inside a piece between whitespace, once for each distinct piece."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from tagger.features.characters import kind, normal
from tagger.features.registry import generator
from tagger.features.settings import check_fields
from tagger.features.templates import WORD, Attribute, Spelling, Template
from tagger.kernels.text.characters import MARK
from tagger.support.arrays import Flags, Offsets
from tagger.tasks.segments.model import Decide, conjunctions, places
from tagger.tasks.segments.rules import cut_by_rule
from tagger.tasks.segments.segments import Segments, first_equals, flags_for, inner_places, pieces_of, repeated_cuts
from tagger.text import Conventions
from tagger.text.batch import Batch
from tagger.text.strings import Strings
from tagger.text.tables import traits_for

_REACH = 24  # Characters on each side.
_JOINER = 0x200D
_FLAGS = Strings.of(["0", "1"])
_FEATURES = """
    rule  rule,L,R  rule,L1,R1  rule,L2,R2  rule,L,R1  rule,L1,R  rule,l1,r1  rule,r,last  rule,L,r,last
    l,r  l,r,last  l  r  l,r1  l1,r  l,R  L,r  l2,r1  l1,r2  l2,r2  l3,r1  l1,r3  l3,r  l4,r1  l1,r4
    rule,before,r1  rule,l1,after  rule,before,after
"""


@generator("tokenizer")
class TokenGaps:
    """`conventions` are the training data's, as the fields of `Conventions` in order."""

    conventions: tuple[bool | tuple[str, ...], ...] = ()

    def templates(self) -> Iterator[Template]:
        check_fields(Conventions(*self.conventions), "the tokenizer's conventions")  # type: ignore[arg-type]
        attributes = {name: Attribute(column=name) for name in ("rule", "last")}
        attributes |= {name: Attribute(Spelling(normal), name) for name in ("before", "after")}
        for size in (None, 1, 2, 3, 4):
            for name, rewrite in (("lr", normal), ("LR", kind)):
                collapse = rewrite is kind and not size
                attributes[f"{name[0]}{size or ''}"] = Attribute(Spelling(rewrite, last=size, collapse=collapse))
                attributes[f"{name[1]}{size or ''}"] = Attribute(Spelling(rewrite, size, collapse=collapse), "rest")
        return conjunctions(_FEATURES, attributes)

    def split(self, texts: Strings, decide: Decide) -> Segments:
        found = pieces_of(texts, _spaces())
        is_last, originals = _last_pieces(found), first_equals(found.parts)
        lasts = np.flatnonzero(is_last)  # A dot may be cut off at a sentence's end, and not elsewhere.
        _, firsts, copies = np.unique(originals[lasts], return_index=True, return_inverse=True)
        others = np.flatnonzero(~is_last)
        stand_ins = np.empty(found.parts.size, np.int64)
        stand_ins[originals[others]] = others
        originals[others], originals[lasts] = stand_ins[originals[others]], lasts[firsts][copies]
        distinct = np.flatnonzero(originals == np.arange(len(originals)))
        batch, positions, owners = self._places(found.parts.take(distinct), is_last[distinct])
        is_cut = decide(batch.composed())
        return found.cut_at(repeated_cuts(found.parts, originals, positions[is_cut], distinct[owners[is_cut]]))

    def examples(self, gold: Segments) -> tuple[Batch, Flags]:
        found = pieces_of(gold.texts, _spaces())
        batch, positions, _ = self._places(found.parts, _last_pieces(found))
        return batch, np.isin(positions, gold.parts.starts)

    def _places(self, pieces: Strings, is_last: Flags) -> tuple[Batch, Offsets, Offsets]:
        chars, (positions, owners) = pieces.chars, inner_places(pieces, np.arange(pieces.size))
        following = chars[positions]
        is_open = (traits_for(following)[following] & MARK == 0) & (chars[positions - 1] != _JOINER)
        positions, owners = positions[is_open], owners[is_open]
        starts = np.maximum(pieces.starts[owners], positions - _REACH)
        ends = np.minimum(pieces.ends[owners], positions + _REACH)
        ruled = cut_by_rule(pieces, Conventions(*self.conventions))[0].parts  # type: ignore[arg-type]
        cuts = np.append(ruled.starts, len(chars))
        after = np.searchsorted(cuts, positions)
        is_ruled = cuts[after] == positions
        columns = {
            WORD: Strings(chars, starts, positions),
            "rest": Strings(chars, positions, ends),
            "before": Strings(chars, np.maximum(cuts[after - 1], starts), positions),
            "after": Strings(chars, positions, np.minimum(cuts[after + is_ruled], ends)),
            "rule": _FLAGS.take(is_ruled.astype(np.intp)),
            "last": _FLAGS.take(is_last[owners].astype(np.intp)),
        }
        return places(columns), positions, owners


def _last_pieces(found: Segments) -> Flags:
    is_last = np.zeros(found.parts.size + 1, np.bool_)
    is_last[found.offsets] = True
    return is_last[1:]


@cache
def _spaces() -> Flags:
    return flags_for("".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff")

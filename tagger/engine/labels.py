"""The outcomes that a model chooses among: how they stand for spans, and which may follow which."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tagger.corpora import Column, Spans
from tagger.kernels.decode.viterbi import END, START
from tagger.support.arrays import Array, Flags, Floats, Ids, Offsets
from tagger.support.errors import TaggerError

TAGS = "tags"  # Outcomes that are not spans: any may follow any other.

# How each scheme spells a span's first, inner, last and only token, and a token outside all spans.
SPAN_SCHEMES = {
    "bioes": {"B": "B-{}", "I": "I-{}", "E": "E-{}", "S": "S-{}", "O": "O"},
    "iob2": {"B": "B-{}", "I": "I-{}", "O": "O"},
    "opennlp": {"B": "{}-start", "I": "{}-cont", "O": "other"},
    "opennlp-bilou": {"B": "{}-start", "I": "{}-cont", "E": "{}-last", "S": "{}-unit", "O": "other"},
    "opennlp-parser": {"B": "S-{}", "I": "C-{}", "O": "O"},
}
_AS_IOB2 = {"B": "B", "S": "B", "I": "I", "E": "I", "O": "O"}


@dataclass(frozen=True)
class LabelSet:
    outcomes: tuple[str, ...]
    scheme: str = TAGS

    @classmethod
    def encode(cls, labels: Column, scheme: str) -> tuple["LabelSet", Ids]:
        """The outcomes for a corpus's IOB2 labels or plain tags, in order of appearance, and each token's."""
        if scheme == TAGS:
            return cls(tuple(labels.vocabulary)), labels.ids
        spellings = SPAN_SCHEMES[scheme]
        parts = [(label[0], label[2:]) for label in labels.vocabulary]
        if "E" not in spellings:
            return cls(tuple(spellings[role].format(kind) for role, kind in parts), scheme), labels.ids
        # All four roles of each type, seen or not: only then has a sentence of any length a legal labelling.
        kinds = dict.fromkeys(kind for role, kind in parts if role != "O")
        outcomes = [spellings[role].format(kind) for kind in kinds for role in "BIES"]
        outcomes += [spellings["O"]] * ("O" in labels.vocabulary)
        ending = {"B": "S", "I": "E", "O": "O"}
        choices = [[outcomes.index(spellings[r].format(kind)) for r in (ending[role], role)] for role, kind in parts]
        goes_on = np.append(np.array([role == "I" for role, _ in parts])[labels.ids[1:]], False)
        return cls(tuple(outcomes), scheme), np.array(choices, np.int32)[labels.ids, goes_on.astype(np.intp)]

    def __len__(self) -> int:
        return len(self.outcomes)

    @cached_property
    def parts(self) -> list[tuple[str, str]]:
        """Each outcome's role (B, I, E, S or O) and span type. A plain tag is a span of one token."""
        return [("S", outcome) if self.scheme == TAGS else self._parse(outcome) for outcome in self.outcomes]

    def _parse(self, outcome: str) -> tuple[str, str]:
        for role, spelling in SPAN_SCHEMES[self.scheme].items():
            before, has_type, after = spelling.partition("{}")
            kind = outcome.removeprefix(before).removesuffix(after) if has_type else ""
            if spelling.format(kind) == outcome:
                return role, kind
            if spelling.format("").strip("-") == outcome:  # As OpenNLP once spelled names of no type.
                return role, ""
        raise TaggerError(f"the outcome {outcome!r} does not belong to the label scheme {self.scheme}")

    @cached_property
    def public(self) -> Array:
        """What a user sees for each outcome: its IOB2 label, or the tag."""
        if self.scheme == TAGS:
            return np.array(self.outcomes, object)
        return np.array([f"{_AS_IOB2[role]}-{kind}" if kind else _AS_IOB2[role] for role, kind in self.parts], object)

    @cached_property
    def outside(self) -> int:
        """The outcome of a token outside all spans, or -1."""
        return next((number for number, (role, _) in enumerate(self.parts) if role == "O"), -1)

    def column(self, outcomes: Ids) -> Column:
        return self._public_column.take(outcomes)

    def spans(self, outcomes: Ids, confidences: Floats) -> Spans:
        """The spans of a legal labelling, in which no sentence starts inside one. Confidences are by token."""
        inside = np.flatnonzero(outcomes != self.outside)
        firsts = np.flatnonzero(self.legal[START].take(outcomes[inside]))
        starts = inside[firsts]
        types = self._type_column.take(outcomes[starts])
        ends = starts + np.diff(firsts, append=len(inside))
        return Spans(starts, ends, types.ids, types.vocabulary, confidences[starts])

    def few_spans(self, outcomes: Ids, confidences: Floats) -> list[list[Any]]:
        """`spans` as rows of start, end, type and confidence. On a short text, a loop is quicker than NumPy."""
        rows: list[list[Any]] = []
        outside, parts = self.outside, self.parts
        for token, outcome in enumerate(outcomes.tolist()):
            if outcome != outside:
                role, kind = parts[outcome]
                if role in "BS":
                    rows.append([token, token + 1, kind, confidences.item(token)])
                elif rows:
                    rows[-1][1] += 1
        return rows

    @cached_property
    def _public_column(self) -> Column:
        return Column.of(self.public.tolist())

    @cached_property
    def _type_column(self) -> Column:
        return Column.of([kind for _, kind in self.parts])

    def drop_unfinished(self, outcomes: Ids, sentence_offsets: Offsets) -> None:
        """Where a scheme marks the end of a span, erase those that a sentence leaves open."""
        roles, is_open = [role for role, _ in self.parts], ~self.legal[END]
        ends = sentence_offsets[1:][np.diff(sentence_offsets) > 0]
        for token in ends[is_open[outcomes[ends - 1]]].tolist() if "O" in roles else ():
            role = "I"
            while role == "I":
                token -= 1
                role, outcomes[token] = roles[outcomes[token]], roles.index("O")

    @cached_property
    def legal(self) -> Flags:
        """[L + 2, L]: whether outcome j may follow outcome i; then whether it may open a sentence, and close one."""
        roles = np.array([role for role, _ in self.parts])
        kinds = self._type_column.ids
        is_open, continues = np.isin(roles, ["B", "I"]), np.isin(roles, ["I", "E"])
        must_go_on = is_open & ("E" in SPAN_SCHEMES.get(self.scheme, ""))
        follows = np.where(continues, is_open[:, None] & (kinds[:, None] == kinds), ~must_go_on[:, None])
        return np.vstack([follows, ~continues, ~must_go_on])

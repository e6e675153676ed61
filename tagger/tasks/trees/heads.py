"""Which child gives a phrase its head word."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tagger.corpora.source import Location, Source
from tagger.support.errors import TaggerError

Direction: TypeAlias = Literal["left", "right"]
Table: TypeAlias = Mapping[str, tuple[Direction, tuple[str, ...]]]


class Pass(NamedTuple):
    """One search for a head: the first child from this end with one of the labels, or any child if there are none."""

    direction: Direction
    labels: frozenset[str]


# Collins (1999), appendix A: the end to search from, and the children to look for, best first.
_ENGLISH: dict[str, tuple[Direction, str]] = {
    "ADJP": ("left", "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": ("right", "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": ("right", "CC RB IN"),
    "FRAG": ("right", ""),
    "INTJ": ("left", ""),
    "LST": ("right", "LS :"),
    "NAC": ("left", "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": ("right", "IN TO VBG VBN RP FW"),
    "PRN": ("left", ""),
    "PRT": ("right", "RP"),
    "QP": ("left", "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS"),
    "RRC": ("right", "VP NP ADVP ADJP PP"),
    "S": ("left", "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": ("left", "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": ("left", "SQ S SINV SBARQ FRAG"),
    "SINV": ("left", "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": ("left", "VBZ VBD VBP VB MD VP SQ"),
    "UCP": ("right", ""),
    "VP": ("left", "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
    "WHADJP": ("left", "CC WRB JJ ADJP"),
    "WHADVP": ("right", "CC WRB"),
    "WHNP": ("left", "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": ("right", "IN TO FW"),
}
_NOUN_PHRASE = (
    Pass("right", frozenset(["NN", "NNP", "NNPS", "NNS", "NX", "JJR", "POS"])),
    Pass("left", frozenset(["NP"])),
    Pass("right", frozenset(["$", "ADJP", "PRN"])),
    Pass("right", frozenset(["JJ", "JJS", "RB", "QP"])),
    Pass("right", frozenset()),
)
_DIRECTIONS: dict[str, Direction] = {"1": "left", "0": "right"}
_LINE = "A line is the number of fields that follow, a label, 1 (from the left) or 0, and child labels: 3 PRT 0 RP"


@dataclass(frozen=True)
class HeadRules:
    """A label with no rule takes its last child. As in OpenNLP, NP and NX have a fixed rule whatever the table."""

    table: Table

    @classmethod
    def english(cls) -> "HeadRules":
        return cls({label: (direction, tuple(wanted.split())) for label, (direction, wanted) in _ENGLISH.items()})

    @classmethod
    def read(cls, location: Location, encoding: str = "utf-8") -> "HeadRules":
        """A file in OpenNLP's format."""
        file = Source(location, encoding)
        return cls.from_lines("".join(file.texts()).split("\n"), file.name)

    @classmethod
    def from_lines(cls, lines: Iterable[str], name: str) -> "HeadRules":
        table = {}
        for number, fields in enumerate(map(str.split, lines), 1):
            if not fields:
                continue
            if len(fields) < 3 or fields[0] != str(len(fields) - 1) or fields[2] not in _DIRECTIONS:
                raise TaggerError(f"{name}:{number}: this is not a head rule. {_LINE}")
            table[fields[1]] = _DIRECTIONS[fields[2]], tuple(fields[3:])
        if not table:
            raise TaggerError(f"{name}: there are no head rules in it. {_LINE}")
        return cls(table)

    def lines(self) -> list[str]:
        """Write the rules as lines in OpenNLP's format."""
        return [
            " ".join([str(len(wanted) + 2), label, str(int(direction == "left")), *wanted])
            for label, (direction, wanted) in self.table.items()
        ]

    def passes_of(self, label: str) -> tuple[Pass, ...]:
        if label in ("NP", "NX"):
            return _NOUN_PHRASE
        direction, wanted = self.table.get(label, ("right", ()))
        return *(Pass(direction, frozenset([each])) for each in wanted), Pass(direction, frozenset())

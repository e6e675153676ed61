"""Generators that look at labels already given."""

from collections.abc import Iterator

from tagger.features.characters import CAPITALISED
from tagger.features.combinators import MAX_WINDOW
from tagger.features.registry import check_range, generator
from tagger.features.templates import OUTCOME, PRESENT, RAW, Attribute, Link, Slot, Template
from tagger.features.words import CLASS

__all__ = ["EarlierLabel", "OutcomeHistory", "PreviousMap", "PreviousOutcome", "PreviousTwoMap", "TagHistory"]

LABEL = Attribute(column=OUTCOME)


@generator("previous-outcome")
class PreviousOutcome:
    """The label `back` tokens earlier: o1=B-PER. A CRF cannot use it; its transitions do that job.

    Args:
        back: How many tokens to look back. By default 1.
    """

    back: int = 1

    def templates(self) -> Iterator[Template]:
        check_range(self, "back", 1, MAX_WINDOW)
        yield Template(f"o{self.back}=", LABEL.at(-self.back, before="<s>"))


@generator("outcome-history")
class OutcomeHistory:
    """The two labels before this token, as OpenNLP's name finder sees them: po=, pow=, powf=, ppo=. Not for a CRF."""

    def templates(self) -> Iterator[Template]:
        previous = LABEL.at(-1, before="other")
        yield Template("po=", previous)
        yield Template("pow=", previous, ",", RAW.at(0))
        yield Template("powf=", previous, ",", CLASS.at(0))
        yield Template("ppo=", LABEL.at(-2, before="other"))


@generator("tag-history")
class TagHistory:
    """The two labels before this token, as OpenNLP's POS tagger sees them: t=NN, t2=DT,NN. Not for a CRF."""

    def templates(self) -> Iterator[Template]:
        yield Template("t=", LABEL.at(-1))
        yield Template("t2=", LABEL.at(-2), ",", LABEL.at(-1))


@generator("earlier-label")
class EarlierLabel:
    """For a capitalised word, the label of its last capitalised mention in an earlier sentence: label=S-PER."""

    def templates(self) -> Iterator[Template]:
        yield Template("label=", Slot(LABEL, 0, link=Link("previous", CAPITALISED, CAPITALISED)))


@generator("previous-map")
class PreviousMap:
    """The label that this very word last got in an earlier sentence of the document: pd=B-PER, else pd=null."""

    def templates(self) -> Iterator[Template]:
        yield Template("pd=", _last_label(0))


@generator("previous-two-map")
class PreviousTwoMap:
    """`PreviousMap` of this word and of the one before it: ppd=I-PER,B-PER."""

    def templates(self) -> Iterator[Template]:
        yield Template("ppd=", _last_label(0), ",", _last_label(-1), PRESENT.at(-1))


def _last_label(offset: int) -> Slot:
    return Slot(LABEL, offset, link=Link("previous", RAW, RAW), unlinked="null")

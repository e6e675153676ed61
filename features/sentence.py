"""Generators that look at the token's place in its sentence."""

from collections.abc import Iterator

from tagger.features.registry import generator
from tagger.features.templates import ABSENT, RAW, Template
from tagger.features.words import CLASS

__all__ = ["Bigram", "OutcomePrior", "Sentence", "Trigram"]


@generator("outcome-prior")
class OutcomePrior:
    """One feature that every token has, through which a model learns how common each label is: def."""

    def templates(self) -> Iterator[Template]:
        yield Template("def")


@generator("sentence")
class Sentence:
    """Marks the first token and the last: S=begin, S=end.

    Args:
        begin: Whether to mark the first token. By default True.
        end: Whether to mark the last. By default True.
    """

    begin: bool = True
    end: bool = True

    def templates(self) -> Iterator[Template]:
        if self.begin:
            yield Template("S=", ABSENT.at(-1, before="begin"))
        if self.end:
            yield Template("S=", ABSENT.at(1, after="end"))


@generator("bigram")
class Bigram:
    """The word and its class, each paired with both neighbours': pw,w=Pierre,Vinken, pwc,wc=ic,ic, w,nw=..."""

    def templates(self) -> Iterator[Template]:
        yield Template("pw,w=", RAW.at(-1), ",", RAW.at(0))
        yield Template("pwc,wc=", CLASS.at(-1), ",", CLASS.at(0))
        yield Template("w,nw=", RAW.at(0), ",", RAW.at(1))
        yield Template("wc,nc=", CLASS.at(0), ",", CLASS.at(1))


@generator("trigram")
class Trigram:
    """The word and its class, each with the two before and with the two after: ppw,pw,w=..., w,nw,nnw=..."""

    def templates(self) -> Iterator[Template]:
        for words, classes, first in (("ppw,pw,w=", "ppwc,pwc,wc=", -2), ("w,nw,nnw=", "wc,nwc,nnwc=", 0)):
            for name, each in ((words, RAW), (classes, CLASS)):
                yield Template(name, each.at(first), ",", each.at(first + 1), ",", each.at(first + 2))

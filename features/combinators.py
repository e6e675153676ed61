"""Generators made of other generators."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from math import prod

from tagger.features.registry import check_range, generator
from tagger.features.templates import Generator, Slot, Template
from tagger.support.errors import TaggerError

__all__ = ["At", "Cached", "Conjunction", "Features", "Window"]

MAX_WINDOW = 64
MAX_TEMPLATES = 5000


def templates_of(child: Generator) -> list[Template]:
    if not hasattr(child, "templates"):
        raise TaggerError(f'expected a feature generator, such as {{ generator = "token" }} in a file, not {child!r}')
    templates = list(islice(child.templates(), MAX_TEMPLATES + 1))
    if len(templates) > MAX_TEMPLATES or any(len(template.parts) > 4 * MAX_WINDOW for template in templates):
        raise TaggerError(
            f"the feature set is too large: the limit is {MAX_TEMPLATES:,} templates of {MAX_WINDOW} parts"
        )
    return templates


@generator("features")
class Features:
    """The features of each generator in turn.

    Args:
        *of: The generators.
    """

    of: tuple[Generator, ...]

    def __init__(self, *of: Generator) -> None:
        object.__setattr__(self, "of", of)

    def templates(self) -> Iterator[Template]:
        for child in self.of:
            yield from templates_of(child)


@generator("cached")
class Cached(Features):
    """OpenNLP's name for a group whose generators run once per position. Here every generator does."""

    def __init__(self, *of: Generator) -> None:
        super().__init__(*of)


@generator("conjunction")
class Conjunction(Features):
    """One feature for each way to take one feature from every generator: p1w=in|sh=Xx."""

    def __init__(self, *of: Generator) -> None:
        super().__init__(*of)

    def templates(self) -> Iterator[Template]:
        if not self.of:
            raise TaggerError("Conjunction needs at least one generator to join")
        if len(self.of) > MAX_WINDOW:
            raise TaggerError(f"Conjunction joins {len(self.of):,} generators, and the limit is {MAX_WINDOW}")
        choices: list[list[Template]] = []
        for child in self.of:
            choices.append(templates_of(child))
            if not choices[-1]:
                raise TaggerError("Conjunction cannot join a generator that gives no features")
            if prod(map(len, choices)) > MAX_TEMPLATES:
                raise TaggerError(f"the feature set is too large: the limit is {MAX_TEMPLATES:,} templates")
        for choice in product(*choices):
            yield Template(*[part for template in choice for part in ("|", *template.parts)][1:])


@generator("window")
class Window:
    """A generator's features here, then at each token before (p1, p2, ...) and after (n1, ...) in the sentence.

    Args:
        of: The generator.
        before: How many tokens to look back. By default 2.
        after: How many to look ahead. By default 2.
    """

    of: Generator
    before: int = 2
    after: int = 2

    def templates(self) -> Iterator[Template]:
        check_range(self, "before", 0, MAX_WINDOW)
        check_range(self, "after", 0, MAX_WINDOW)
        inner = templates_of(self.of)
        yield from inner
        for offset in (*range(-1, -self.before - 1, -1), *range(1, self.after + 1)):
            for template in inner:
                yield _moved(template.anchored(), offset)


@generator("at")
class At:
    """A generator's features at one other token: p1sh=Xx. Off the sentence, a value is <s> or </s>.

    Args:
        of: The generator.
        offset: How far away the token is: -1 is the one before.
    """

    of: Generator
    offset: int

    def templates(self) -> Iterator[Template]:
        check_range(self, "offset", -MAX_WINDOW, MAX_WINDOW)
        for template in templates_of(self.of):
            yield _moved(template.with_slots(_padded), self.offset) if self.offset else template


def _moved(template: Template, offset: int) -> Template:
    return Template(f"p{-offset}" if offset < 0 else f"n{offset}", *template.shifted(offset).parts)


def _padded(slot: Slot) -> Slot:
    return replace(slot, before="<s>", after="</s>") if slot.is_plain else slot

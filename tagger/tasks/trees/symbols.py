"""A parser's tags, phrases, labels and templates as the numbers and arrays that its kernels take."""

from collections.abc import Sequence

import numpy as np

from tagger.kernels.features.program import HASHED
from tagger.kernels.parse import nodes
from tagger.kernels.parse.contexts import hash_symbols
from tagger.kernels.parse.nodes import Grammar
from tagger.support.arrays import Array, Ids
from tagger.support.errors import TaggerError
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.sets import ParserFeatures
from tagger.tasks.trees.templates import compile_templates
from tagger.tasks.trees.trees import TOP
from tagger.text.strings import Strings

START, CONTINUE = "S-", "C-"  # An outcome of build is one of these, and a kind of phrase.
MOST_TYPES = 2000
_OPENERS = {"-RRB-": "-LRB-", "-RCB-": "-LCB-"}


class Symbols:
    """Symbol i is `texts[i]`. The words at hand follow them, one for each token."""

    def __init__(
        self,
        features: ParserFeatures,
        head_rules: HeadRules,
        tags: Sequence[str],
        chunks: Sequence[str],
        labels: Sequence[str],
    ) -> None:
        if not labels or not all(label.startswith((START, CONTINUE)) for label in labels):
            raise TaggerError(f"each outcome of a parser's build model must begin with {START} or {CONTINUE}")
        self.texts, self._lowercase = list(nodes.SYMBOLS), features.lowercase
        self.tags = self._numbered(tags)
        kinds = [*chunks, *(label.removeprefix(label[:2]) for label in labels)]
        self.phrases = self._numbered([kind for kind in kinds if kind != TOP]) | {TOP: nodes.TOP}
        if len(self.tags) + len(self.phrases) > MOST_TYPES:
            raise TaggerError(f"a parser has up to {MOST_TYPES:,} tags and kinds of phrase. Simplify the labels.")
        types = list(self.texts)
        self._literals: dict[str, int] = {}
        outcomes = [(self._literal(label), self.phrases[label[2:]], label.startswith(START)) for label in labels]
        self.grammar = Grammar(
            labels=np.array(outcomes, np.int32),
            ranks=self._ranks(head_rules, types),
            hidden=np.isin(types, features.hidden),
            openers=np.array([self.tags.get(_OPENERS.get(name, ""), nodes.BLANK) for name in types], np.int32),
        )
        self.build, self.check = (compile_templates(each, self._literal) for each in (features.build, features.check))

    def with_words(self, words: Strings) -> tuple[Strings, Array]:
        """All the symbols, and their hashes."""
        listed = words.tolist()
        strings = Strings.of([*self.texts, *(map(str.lower, listed) if self._lowercase else listed)])
        hashes = np.zeros(strings.size, HASHED)
        hash_symbols(*strings, hashes)
        return strings, hashes

    def chunk_codes(self, parts: Sequence[tuple[str, str]]) -> Ids:
        """Encode the chunker's outcomes, given as in `LabelSet.parts`, for the kernel `plant`."""
        codes = [0 if role == "O" else self.phrases[kind] * (1 if role in "BS" else -1) for role, kind in parts]
        return np.array(codes, np.int32)

    def _numbered(self, names: Sequence[str]) -> dict[str, int]:
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names), len(self.texts))}
        self.texts += numbers
        return numbers

    def _literal(self, text: str) -> int:
        if text not in self._literals:
            self._literals |= self._numbered([text])
        return self._literals[text]

    def _ranks(self, head_rules: HeadRules, types: list[str]) -> Ids:
        ranks = np.zeros((len(types), len(types)), np.int32)
        for kind, row in self.phrases.items():
            for number, (direction, wanted) in reversed(list(enumerate(head_rules.passes_of(kind)))):
                ranks[row, [not wanted or name in wanted for name in types]] = 2 * number + (direction == "right")
        return ranks


def new_nodes(rows: int) -> Ids:
    table = np.zeros((rows, nodes.COLUMNS), np.int32)
    table[nodes.EDGE, nodes.TYPE] = nodes.EOS
    return table

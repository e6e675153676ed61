"""Which of our generators each of OpenNLP's factories stands for, and which setting each parameter."""

from collections.abc import Mapping
from typing import NamedTuple

from tagger import features as f

_PACKAGE, _ENDING = "opennlp.tools.util.featuregen.", "FeatureGeneratorFactory"


class PosModel:
    """Stands in the table for the generator that runs a POS model, which itself needs this table to be read."""


class Parameter(NamedTuple):
    name: str
    kind: type
    setting: str
    default: int | str | None = None  # None: it is required.


class Factory(NamedTuple):
    name: str
    element: str | None  # In the old syntax.
    generator: type
    parameters: tuple[Parameter, ...] = ()
    fixed: Mapping[str, int] = {}  # Settings in which OpenNLP has no choice.
    resource: str | None = None  # The parameter that names a file.

    @property
    def java_class(self) -> str:
        return _PACKAGE + self.name + _ENDING


_LENGTH = (Parameter("length", int, "length", 4),)
_AFFIX = {"shortest": 1, "normal": False, "utf16": True}
_REACH = (Parameter("prevLength", int, "before"), Parameter("nextLength", int, "after"))
_EDGES = (Parameter("begin", bool, "begin", True), Parameter("end", bool, "end", True))
_SIZES = (Parameter("min", int, "shortest"), Parameter("max", int, "length"))

FACTORIES = (
    Factory("Aggregated", "generators", f.Features),
    Factory("Cached", "cache", f.Cached),
    Factory("Window", "window", f.Window, _REACH),
    Factory("Token", "token", f.Token, (Parameter("lowercase", bool, "lowercase", True),)),
    Factory("TokenClass", "tokenclass", f.TokenClass, (Parameter("wordAndClass", bool, "with_word", True),)),
    Factory("Definition", "definition", f.OutcomePrior),
    Factory("PreviousMap", "prevmap", f.PreviousMap),
    Factory("BigramName", "bigram", f.Bigram),
    Factory("TrigramName", None, f.Trigram),
    Factory("DocumentBegin", "docbegin", f.DocumentBegin),
    Factory("TokenPattern", "tokenpattern", f.TokenPattern),
    Factory("PosTagger", "postagger", f.TagHistory),
    Factory("Sentence", "sentence", f.Sentence, _EDGES),
    Factory("Prefix", "prefix", f.Prefix, _LENGTH, _AFFIX),
    Factory("Suffix", "suffix", f.Suffix, _LENGTH, _AFFIX),
    Factory("CharacterNgram", "charngram", f.CharacterNgrams, _SIZES, {"utf16": True}),
    Factory("Dictionary", "dictionary", f.Dictionary, (Parameter("prefix", str, "prefix", ""),), resource="dict"),
    Factory(
        "WordCluster",
        "wordcluster",
        f.WordCluster,
        (Parameter("lowerCase", bool, "lowercase", False),),
        resource="dict",
    ),
    Factory("BrownClusterToken", "brownclustertoken", f.BrownToken, resource="dict"),
    Factory("BrownClusterTokenClass", "brownclustertokenclass", f.BrownTokenClass, resource="dict"),
    Factory("BrownClusterBigram", "brownclusterbigram", f.BrownBigram, resource="dict"),
    Factory("POSTaggerName", "tokenpos", PosModel, resource="model"),
)
BY_CLASS = {factory.java_class: factory for factory in FACTORIES}
BY_ELEMENT = {factory.element: factory for factory in FACTORIES}
BY_GENERATOR = {factory.generator: factory for factory in FACTORIES}
ELEMENT_OF_KIND = {int: "int", bool: "bool", str: "str"}

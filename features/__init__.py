"""Feature generators: small frozen values that say what a model may look at."""

from tagger.features.combinators import At, Cached, Conjunction, Features, Window
from tagger.features.document import Mention
from tagger.features.outcomes import EarlierLabel, OutcomeHistory, PreviousMap, PreviousOutcome
from tagger.features.registry import generator
from tagger.features.sentence import Bigram, OutcomePrior, Sentence
from tagger.features.templates import Attribute, Generator, Spelling, Template
from tagger.features.words import CharacterNgrams, Infix, InputColumn, Normal, Prefix, Shape, Suffix, Token, TokenClass

__all__ = [
    "At",
    "Attribute",
    "Bigram",
    "Cached",
    "CharacterNgrams",
    "Conjunction",
    "EarlierLabel",
    "Features",
    "Generator",
    "Infix",
    "InputColumn",
    "Mention",
    "Normal",
    "OutcomeHistory",
    "OutcomePrior",
    "Prefix",
    "PreviousMap",
    "PreviousOutcome",
    "Sentence",
    "Shape",
    "Spelling",
    "Suffix",
    "Template",
    "Token",
    "TokenClass",
    "Window",
    "generator",
]

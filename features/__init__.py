"""Feature generators: small frozen values that say what a model may look at."""

from tagger.features.bags import TextNgrams, WordNgrams
from tagger.features.combinators import At, Cached, Conjunction, Features, Window
from tagger.features.document import DocumentBegin, Mention
from tagger.features.gazetteer import Gazetteer
from tagger.features.language import LanguageNgrams
from tagger.features.lexicons import BrownBigram, BrownToken, BrownTokenClass, Dictionary, WordCluster
from tagger.features.opennlp import ChunkerContext
from tagger.features.outcomes import (
    EarlierLabel,
    OutcomeHistory,
    PreviousMap,
    PreviousOutcome,
    PreviousTwoMap,
    TagHistory,
)
from tagger.features.registry import generator
from tagger.features.sentence import Bigram, OutcomePrior, Sentence, Trigram
from tagger.features.templates import Attribute, Generator, Spelling, Template
from tagger.features.token_pattern import TokenPattern
from tagger.features.word_classes import WordClasses
from tagger.features.words import CharacterNgrams, Infix, InputColumn, Normal, Prefix, Shape, Suffix, Token, TokenClass

__all__ = [
    "At",
    "Attribute",
    "Bigram",
    "BrownBigram",
    "BrownToken",
    "BrownTokenClass",
    "Cached",
    "CharacterNgrams",
    "ChunkerContext",
    "Conjunction",
    "Dictionary",
    "DocumentBegin",
    "EarlierLabel",
    "Features",
    "Gazetteer",
    "Generator",
    "Infix",
    "InputColumn",
    "LanguageNgrams",
    "Mention",
    "Normal",
    "OutcomeHistory",
    "OutcomePrior",
    "Prefix",
    "PreviousMap",
    "PreviousOutcome",
    "PreviousTwoMap",
    "Sentence",
    "Shape",
    "Spelling",
    "Suffix",
    "TagHistory",
    "Template",
    "TextNgrams",
    "Token",
    "TokenClass",
    "TokenPattern",
    "Trigram",
    "Window",
    "WordClasses",
    "WordCluster",
    "WordNgrams",
    "generator",
]

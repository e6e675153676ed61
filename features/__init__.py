"""Feature generators: small frozen values that say what a model may look at.

Each module's `__all__` names its public generators, so that adding one touches that module alone.
"""

# ruff: noqa: F403

from tagger.features.bags import *
from tagger.features.combinators import *
from tagger.features.document import *
from tagger.features.gazetteer import *
from tagger.features.language import *
from tagger.features.lexicons import *
from tagger.features.numbers import *
from tagger.features.opennlp import *
from tagger.features.outcomes import *
from tagger.features.regexes import *
from tagger.features.registry import generator as generator
from tagger.features.sentence import *
from tagger.features.templates import Attribute as Attribute
from tagger.features.templates import Generator as Generator
from tagger.features.templates import Spelling as Spelling
from tagger.features.templates import Template as Template
from tagger.features.token_pattern import *
from tagger.features.word_classes import *
from tagger.features.words import *

__all__ = [name for name in dir() if name[0].isupper() or name == "generator"]

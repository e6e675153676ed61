"""The features of OpenNLP's document categorizer and language detector."""

import re
import unicodedata
from collections.abc import Iterator

from tagger.features.bags import Cutting, ForDocuments, Runs
from tagger.features.characters import lower
from tagger.features.registry import generator

# Java reads OpenNLP's pattern for emoji as one wide range and a hyphen.
_EMOJI = re.compile("[-\ud83c-\U0010fc00]+")
_LINK = re.compile(r"https?://[.?&~;+=/#\w]+", re.ASCII)
_MAIL = re.compile(r"(?<![+.\w])[+.\w]++@[0-9A-Za-z][.0-9A-Za-z]+", re.ASCII)
_MENTION = re.compile(r"[#@]\S+", re.ASCII)
_RETWEET = re.compile("[rR][tT][ :](?:[rR][tT][ :])*")
_FACE = re.compile("[:;xX][()dopDOP]")
_LAUGH = re.compile(r"[hjHJ](?<![hjHJ]{2})[hjHJ]*+(?<=(.))[aeiouAEIOU]++(?<=(.))(?i:\1+\2+)+", re.ASCII)
_NUMBER = re.compile("[0-9][0-9]*")
_SPACES = re.compile(r"\s\s+", re.ASCII)
_REPEAT = re.compile(r"([^\n\r\x85\u2028\u2029])(?i:\1\1+)", re.ASCII)
_TRIMMED = "".join(map(chr, range(0x21)))


@generator("tagger.opennlp-bag-of-words")
class BagOfWords(ForDocuments):
    """OpenNLP's BagOfWordsFeatureGenerator: bow=Not."""

    def runs(self) -> Iterator[Runs]:
        yield Runs("bow=", Cutting("java-spaces", prepare=None))


@generator("tagger.opennlp-word-pairs")
class WordPairs(ForDocuments):
    """OpenNLP's NGramFeatureGenerator: ng=:Not:bad."""

    def runs(self) -> Iterator[Runs]:
        yield Runs("ng=:", Cutting("java-spaces", separator=":", prepare=None), 2, 2)


@generator("tagger.opennlp-language")
class LanguageContext(ForDocuments):
    """OpenNLP's language detector: runs of one to three characters in lower case, with no prefix."""

    def runs(self) -> Iterator[Runs]:
        yield Runs("", Cutting("whole", lower, prepare=normalised), 1, 3, "character", edges=False)


def normalised(text: str) -> str:
    """Apply OpenNLP's five normalisers in turn. The first leaves no hyphen for the others to match."""
    text = _LINK.sub(" ", _EMOJI.sub(" ", text))
    if "@" in text or "#" in text:
        text = _MENTION.sub(" ", _MAIL.sub(" ", text))
    text = _LAUGH.sub(r"\1\2\1\2", _FACE.sub(" ", _RETWEET.sub(_without_retweets, text)))
    return _REPEAT.sub(r"\1\1", _SPACES.sub(" ", _NUMBER.sub(" ", text))).strip(_TRIMMED)


def _without_retweets(found: re.Match[str]) -> str:
    """The first "rt" stays if it ends a word, to which Java 17 counts the accents after a letter or digit."""
    text, base = found.string, found.start()
    while base and unicodedata.category(text[base - 1]) == "Mn":
        base -= 1
    before = text[base - 1 : base]
    if before.isalpha() or before.isdecimal() or (before == "_" and base == found.start()):
        return found[0][:3] + " " * (len(found[0]) > 3)
    return " "

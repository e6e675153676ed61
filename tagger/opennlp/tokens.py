"""TokenizerME models: loading, training and writing them. Also SimpleTokenizer, which needs none."""

from collections.abc import Sequence

import numpy as np

from tagger.corpora.tasks import TOKENIZE
from tagger.opennlp import segmenting
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.components import TOKENIZER
from tagger.opennlp.container import Container
from tagger.opennlp.params import Params
from tagger.tasks.segments.java import in_units, spaces_of
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.segments.opennlp_tokens import ALPHANUMERIC, OpenNlpTokens, compiled_pattern
from tagger.tasks.segments.segments import Segments, pieces_of
from tagger.text.strings import Strings

_OPTIMISED, _PATTERN = "useAlphaNumericOptimization", "alphaNumericPattern"
_PORTUGUESE = dict.fromkeys(["pt", "por"], "^[0-9a-záãâàéêíóõôúüçA-ZÁÃÂÀÉÊÍÓÕÔÚÜÇ]+$")
_FURTHER_LETTERS = {
    "ca cat": "àèéíïòóúüçÀÈÉÍÏÒÓÚÜÇ",
    "de deu ger": "äéöüÄÉÖÜß",
    "es spa": "áéíóúüýñÁÉÍÓÚÝÑ",
    "fr fre fra": "àâäèéêëîïôœùûüÿçÀÂÄÈÉÊËÎÏÔŒÙÛÜŸÇ",
    "it ita": "àèéìîíòóùüÀÈÉÌÎÍÒÓÙÜ",
    "nl nld dut": "äöüëèéïĳÄÖÜËÉÈÏĲ",
    "pl pol": "żźćńółęąśŻŹĆĄŚĘŁÓŃ",
}
_PATTERNS = _PORTUGUESE | {
    code: f"^[A-Za-z0-9{letters}]+$" for codes, letters in _FURTHER_LETTERS.items() for code in codes.split()
}


def from_container(container: Container) -> Segmenter:
    """Load a tokenizer, whose `split_many(lines)` gives OpenNLP's tokens."""
    whole = None
    if segmenting.is_set(container, _OPTIMISED):
        patterns = _PATTERNS if container.version >= (2, 2) else _PORTUGUESE
        whole = container.manifest.get(_PATTERN) or patterns.get(container.setting("Language"), ALPHANUMERIC)
        compiled_pattern(whole)
    cutter = OpenNlpTokens(whole, **segmenting.shared_settings(container))
    return segmenting.segmenter_of(TOKENIZER, cutter, container)


def train(
    samples: Segments, params: Params, language: str, alphanumeric: bool = False, abbreviations: bytes | None = None
) -> Container:
    """Train a tokenizer as TokenizerTrainer does.

    `alphanumeric` is its optimisation, and `abbreviations` an XML dictionary.
    """
    whole = _PATTERNS.get(language, ALPHANUMERIC) if alphanumeric else None
    cutter = OpenNlpTokens(whole, **segmenting.abbreviation_settings(abbreviations))
    return _container(cutter, segmenting.fitted(TOKENIZE, cutter, samples, params), language)


def container_of(model: Segmenter, language: str = "en") -> Container:
    return _container(*segmenting.parts_of(model, OpenNlpTokens), language)


def simple_tokens(texts: Strings | Sequence[str]) -> Segments:
    """Cut texts as SimpleTokenizer does: into runs of letters, of digits, or of one other character."""
    return in_units(_simple_tokens, texts if isinstance(texts, Strings) else Strings.of(texts))


def _simple_tokens(texts: Strings) -> Segments:
    kinds = np.arange(0x10000, dtype=np.uint16)
    for unit in np.flatnonzero(np.bincount(texts.chars)).tolist():
        kinds[unit] = ord("a") if chr(unit).isalpha() else ord("0") if chr(unit).isdecimal() else unit
    found, classes = pieces_of(texts, spaces_of()), kinds[texts.chars]
    steps = np.zeros(len(classes) + 1, np.int8)
    steps[found.parts.starts + 1] += 1
    steps[found.parts.ends] -= 1
    is_inner = np.cumsum(steps[1:-1], dtype=np.int8).view(np.bool_)
    return found.cut_at(np.flatnonzero(is_inner & (classes[1:] != classes[:-1])) + 1)


def _container(cutter: OpenNlpTokens, classifier: Classifier, language: str) -> Container:
    entries = segmenting.abbreviation_entries(cutter.abbreviations, cutter.case_sensitive)
    settings = {_OPTIMISED: str(bool(cutter.whole)).lower(), _PATTERN: cutter.whole or ALPHANUMERIC}
    return TOKENIZER.container(classifier, language, settings, entries)

"""SentenceDetectorME models: loading, training and writing them."""

from dataclasses import replace

from tagger.corpora.tasks import SENTENCES
from tagger.opennlp import segmenting
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.components import SENTENCE_DETECTOR
from tagger.opennlp.container import Container
from tagger.opennlp.params import Params
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.segments.opennlp_sentences import MARKS, OpenNlpSentences
from tagger.tasks.segments.segments import Segments

_PORTUGUESE = ".?!;:()«»'\""
_MARKS = {"pt": _PORTUGUESE, "por": _PORTUGUESE, "th": " \n", "tha": " \n", "jpn": "。！？"}


def from_container(container: Container) -> Segmenter:
    """Load a sentence detector, whose `split_many(paragraphs)` gives OpenNLP's sentences."""
    marks = container.manifest.get("eosCharacters") or _MARKS.get(container.setting("Language"), MARKS)
    use_token_end = segmenting.is_set(container, "useTokenEnd")
    cutter = OpenNlpSentences(marks, use_token_end, **segmenting.shared_settings(container))
    return segmenting.segmenter_of(SENTENCE_DETECTOR, cutter, container)


def train(
    samples: Segments,
    params: Params,
    language: str,
    marks: str | None = None,
    abbreviations: bytes | None = None,
    use_token_end: bool = True,
) -> Container:
    """Train a sentence detector as SentenceDetectorTrainer does. `abbreviations` is an XML dictionary."""
    cutter = OpenNlpSentences(marks or _MARKS.get(language, MARKS), **segmenting.abbreviation_settings(abbreviations))
    classifier = segmenting.fitted(SENTENCES, cutter, samples, params)  # `use_token_end` changes no event.
    return _container(replace(cutter, use_token_end=use_token_end), classifier, language)


def container_of(model: Segmenter, language: str = "en") -> Container:
    return _container(*segmenting.parts_of(model, OpenNlpSentences), language)


def _container(cutter: OpenNlpSentences, classifier: Classifier, language: str) -> Container:
    entries = segmenting.abbreviation_entries(cutter.abbreviations, cutter.case_sensitive)
    settings = {"useTokenEnd": str(cutter.use_token_end).lower(), "eosCharacters": cutter.marks}
    return SENTENCE_DETECTOR.container(classifier, language, settings, entries)

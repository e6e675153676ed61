"""Doccat, LanguageDetector and their kin."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from tagger.corpora.documents import Documents
from tagger.corpora.source import Location
from tagger.opennlp import documents
from tagger.opennlp.components import DOCCAT, LANGUAGE_DETECTOR, Component
from tagger.opennlp.container import Container
from tagger.opennlp.tools import reports
from tagger.opennlp.tools.data_files import data_text, spaced_text
from tagger.opennlp.tools.data_tools import DataTools
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model
from tagger.opennlp.tools.streams import answers
from tagger.opennlp.tools.tool import Converter, Filter, Form
from tagger.support.errors import TaggerError, log
from tagger.tasks.documents.model import Categorizer

_PARAGRAPH = re.compile(r"(?:.+\n)+")
_TOKEN = re.compile(r"[\S\x85]+")  # Java does not take U+0085 for white space.


def categorize(location: Location, path: str) -> Iterator[bytes]:
    return _labelled(location, DOCCAT, path, lambda label, text: "\t".join([label, *_spaced(text)]))


def detect(location: Location, path: str) -> Iterator[bytes]:
    return _labelled(location, LANGUAGE_DETECTOR, path, "{}\t{}".format)


def _labelled(
    location: Location, component: Component, path: str, line_of: Callable[[str, str], str]
) -> Iterator[bytes]:
    model = load_model(path, component, Categorizer)

    def answer(text: str) -> bytes:
        paragraphs = _PARAGRAPH.findall(text)
        lines = map(line_of, model.categorize_many(paragraphs, threads=1), paragraphs)
        return "".join(f"{line}\n" for line in lines).encode(errors="replace")

    return answers(answer, location, ending="\n\n")


def _spaced(text: str) -> list[str]:
    """A list with the text's tokens joined by spaces, or an empty list if it has none."""
    return [" ".join(tokens)] if (tokens := _TOKEN.findall(text)) else []


def _read_doccat(flags: Flags) -> Documents:
    rows = [line.strip(" ").partition(" ") for line in spaced_text(flags).rstrip("\n").split("\n")]
    if bare := [number for number, (_, _, text) in enumerate(rows, 1) if not text]:
        raise TaggerError(
            f"{flags['data']}:{bare[0]}: expected a category, a space and a text. Remove or fill the line."
        )
    return Documents.of((text, label) for label, _, text in rows)


def _read_languages(flags: Flags) -> Documents:
    rows = [line.partition("\t") for line in data_text(flags).split("\n")]
    if not (pairs := [(text, label) for label, tab, text in rows if label and tab]):
        raise TaggerError(f"{flags['data']}: no samples. Give a language, a tab and a text on each line.")
    if bare := [number for number, row in enumerate(rows, 1) if not all(row[:2]) and "".join(row).strip()]:
        log.warning(f"{flags['data']}:{bare[0]}: no language and tab. Lines left out for that: {len(bare):,}.")
    return Documents.of(pairs)


def _train_doccat(samples: Documents, flags: Flags) -> Container:
    return documents.train_doccat(samples, flags.params(), flags["lang"], flags.get("featureGenerators"))


def _train_detector(samples: Documents, flags: Flags) -> Container:
    return documents.train_detector(samples, flags.params())


def _report(result: reports.Result, flags: Flags) -> list[str]:
    accuracy = sum(fold.correct_tokens for fold in result.folds) / result.samples
    opening = ["done", ""] if result.is_cross_validation else reports.timings(result, "doc")
    return [*opening, f"Accuracy: {reports.java_double(accuracy)}", f"Number of documents: {result.samples}"]


def _written(spelled: Callable[[str], str], samples: Documents, flags: Flags) -> bytes:
    return "".join(f"{label}\t{spelled(text)}\n" for text, label in samples).encode()


_DOCCAT = DataTools(DOCCAT, {"opennlp": Form(_read_doccat)}, _train_doccat, "[-featureGenerators classes]", _report)
_DETECTOR = DataTools(
    LANGUAGE_DETECTOR, {"opennlp": Form(_read_languages)}, _train_detector, "", _report, language_flag=""
)
TOOLS = [
    Filter("Doccat", "model", categorize),
    *_DOCCAT.named("DoccatTrainer", "DoccatEvaluator", "DoccatCrossValidator"),
    Converter("DoccatConverter", _DOCCAT.forms, partial(_written, lambda text: "".join(_spaced(text)))),
    Filter("LanguageDetector", "model", detect),
    *_DETECTOR.named("LanguageDetectorTrainer", "LanguageDetectorEvaluator", "LanguageDetectorCrossValidator"),
    Converter("LanguageDetectorConverter", _DETECTOR.forms, partial(_written, str)),
]

"""What commands read: data to score on, unlabelled text, and the task that a file shows."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from tagger.cli import options
from tagger.cli.groups import headed
from tagger.cli.parameters import Option
from tagger.cli.streams import STANDARD, located
from tagger.support.errors import TaggerError, log
from tagger.tasks.families import DOCUMENTS, SEGMENTS, TREES, family_of

if TYPE_CHECKING:
    from tagger import Corpus, Model, Pool

TAGGED_JSON = re.compile(rb'\{"text": .*"tokens": \[.*"labels": \[')  # The order in which `tag` writes.
TOO_MANY_FOR_LUCK = 100  # Tokens.


@headed("Unlabelled text")
class Unlabelled(NamedTuple):
    """Text that a command takes beside labelled data."""

    unlabelled: Annotated[list[str], Option(metavar="TEXT", help=options.UNLABELLED_HELP)]
    unlabelled_format: Annotated[str | None, Option(metavar="FORMAT", help="As --format of `tagger tag`.")] = None
    documents: options.Documents = False

    def pool(self, encoding: str) -> "Pool":
        from tagger import Pool

        files = list(map(located, self.unlabelled))
        return Pool(files, format=self.unlabelled_format, documents=self.documents, encoding=encoding)


def read_gold(model: "Model", names: list[str], split: str, reading: options.Reading) -> Any:
    """Data to score this model on. Of a folder or corpus that holds splits, `split` is taken."""
    from tagger.api import read_labelled
    from tagger.corpora import Corpus
    from tagger.corpora.catalogue import with_split
    from tagger.streaming.columns import read_for

    places = [located(with_split(name, split)) for name in names]
    if family_of(model.task) in (SEGMENTS, DOCUMENTS, TREES):
        return read_labelled(places, model.task, split, **reading._asdict())
    return Corpus.concatenate([read_for(model, place, split=split, **reading._asdict()) for place in places])


def doubt_full_marks(model: "Model", gold: "Corpus", names: list[str], reading: options.Reading) -> None:
    """In CoNLL-U and JSON lines, `tag` replaces the gold labels, and only a score without an error shows that."""
    from tagger.corpora.detection import detect
    from tagger.corpora.source import Source

    if reading.format or reading.columns or len(gold.words) == model.record.get("tokens"):
        return
    for source in (Source(name, reading.encoding) for name in names if Path(name).is_file()):
        found, is_json = detect(source).format, TAGGED_JSON.match(source.head)
        is_long = len(gold.words) >= TOO_MANY_FOR_LUCK
        if (is_long and (is_json or found == "conllu")) or (is_json and b'"confidence": ' in source.head):
            raise TaggerError(
                f"{source.name}: every label is this model's own, as in a file that `tagger tag` wrote. "
                f"Give the file with the gold labels or, if these are gold, say --format {found}."
            )
    log.info("Every label agrees. If `tagger tag` wrote this data, give the gold labels instead.")


def task_shown_by(name: str, reading: options.Reading) -> str | None:
    """Tells Penn trees, which would pass for columns. A pipe is left alone, since it cannot be read twice."""
    from tagger.corpora.detection import TREES, detect
    from tagger.corpora.inputs import may_hold_data, visible_files
    from tagger.corpora.source import Source

    if name == STANDARD or reading.format or reading.columns:
        return None
    with suppress(TaggerError):  # Its reader will report it.
        for path in [*filter(may_hold_data, visible_files(Path(name)))][:1] if Path(name).is_dir() else [Path(name)]:
            if path.is_file() and detect(Source(path, reading.encoding)).format == TREES:
                log.info(f"{name}: Penn trees, task parse")
                return "parse"
    return None


def is_for_every_layer(model: object, name: str, reading: options.Reading) -> bool:
    """Whether a treebank's pipeline meets a treebank, and nothing says which of its layers is meant."""
    from tagger.tasks.pipeline.model import Pipeline, runner_of

    if not isinstance(model, Pipeline) or reading.label:
        return False
    return runner_of(model).is_of_treebank and _is_treebank(name, runner_of(model).main.task, reading)


def choose_layer(what: str) -> TaggerError:
    return TaggerError(f"{what} covers one layer of a treebank. Add --only pos, --only morph or --only lemma.")


def _is_treebank(name: str, task: str, reading: options.Reading) -> bool:
    """Whether the data is CoNLL-U without the spans of this task. A pipe cannot be looked at, so the task decides."""
    from tagger.corpora.detection import detect
    from tagger.corpora.formats.conllu import MISC_ITEMS, MISC_KEYS
    from tagger.corpora.source import Source

    if reading.columns or reading.format not in (None, "conllu"):
        return False
    if not Path(name).is_file():
        return task not in MISC_KEYS
    source = Source(name, reading.encoding)
    miscs = (line.rpartition(b"\t")[2].decode(errors="ignore") for line in source.sample())
    has_spans = task in MISC_KEYS and any(map(MISC_ITEMS[MISC_KEYS[task]].search, miscs))
    return (reading.format or detect(source).format) == "conllu" and not has_spans

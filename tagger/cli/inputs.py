"""What commands read: data to score on, unlabelled text, and the task that a file shows."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from tagger.cli import options
from tagger.cli.groups import headed
from tagger.cli.streams import STANDARD, located
from tagger.errors import TaggerError, log
from tagger.families import family_of

if TYPE_CHECKING:
    from tagger import Model, Pool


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
    from tagger.corpora import Corpus
    from tagger.corpora.catalogue import with_split
    from tagger.streaming.columns import read_for, read_labelled

    places = [located(with_split(name, split)) for name in names]
    if family_of(model.task).read:
        return read_labelled(places, model.task, split, **reading._asdict())
    return Corpus.concatenate([read_for(model, place, split=split, **reading._asdict()) for place in places])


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

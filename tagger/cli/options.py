"""The arguments and options that commands share. Every command gets `Quiet`, and finds its `Plugins` already run.

--help adds an option's default, and whether it is required or may be repeated.
"""

from typing import Annotated, Any, NamedTuple, TypeAlias

from tagger.cli.groups import declared, headed
from tagger.cli.parameters import Argument, Option
from tagger.support.threads import MOST_THREADS
from tagger.tasks.families import TOKENS, Family


def task(*others: Family) -> Any:
    """--task, for a command that serves the tasks of tokens and those of these families."""
    *first, last = (name for family in (TOKENS, *others) for name in family.tasks)
    return Option(metavar="NAME", help=f"{', '.join(first)} or {last}. By default it follows from the tokens' labels.")


Data: TypeAlias = Annotated[
    list[str], Argument(metavar="DATA...", help="Labelled files or folders, or corpus:NAME; - is standard input.")
]
Model: TypeAlias = Annotated[str, Argument(metavar="MODEL", help="A model file: ours, or one of OpenNLP's.")]
UNLABELLED_HELP = "Unlabelled files or folders; - is standard input."

Output: TypeAlias = Annotated[
    str, Option("--output", "-o", metavar="FILE", show_default=False, help="Write here, not to standard output.")
]
MODEL_OUTPUT = Option("--output", "-o", metavar="MODEL", help="The model file to write.")
ModelOutput: TypeAlias = Annotated[str, MODEL_OUTPUT]
DEV = Option(metavar="DATA", help="Held-out labelled data to score on.")
Dev: TypeAlias = Annotated[list[str] | None, DEV]
To: TypeAlias = Annotated[
    str | None, Option(metavar="FORMAT", help="The output's format. By default it follows from the name after -o.")
]
Scheme: TypeAlias = Annotated[
    str | None, Option(metavar="NAME", help="Write spans in IOB2 (default), IOB1, IO, BIOES, BILOU or BMES.")
]
Json: TypeAlias = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Top: TypeAlias = Annotated[int, Option(metavar="N", min=0, help="How many features to show for each label.")]

Task: TypeAlias = Annotated[str | None, task()]
Only: TypeAlias = Annotated[
    str | None, Option(metavar="TASK", help="Of a pipeline, run only what this task needs, such as pos.")
]
Documents: TypeAlias = Annotated[
    bool, Option("--documents", help="The text is a tokenised sentence a line, and an empty line ends a document.")
]
Vectors: TypeAlias = Annotated[
    str | None, Option(metavar="FILE", help="Word vectors: word2vec, GloVe or fastText text, or a spaCy model.")
]
THRESHOLD = Option(metavar="P", help="Leave out predictions of a confidence below P, from 0 to 1.")

Plugins: TypeAlias = Annotated[
    list[str] | None, Option("--plugin", metavar="FILE.py", help="Run this file first, for its feature generators.")
]
Seed: TypeAlias = Annotated[int, declared("seed")]
Threads: TypeAlias = Annotated[int | None, declared("threads", min=1, max=MOST_THREADS)]
Quiet: TypeAlias = Annotated[bool, Option("--quiet", "-q", help="Show only notices and errors on standard error.")]


class DecodeOptions(NamedTuple):
    """Keywords of the tagging calls that trade precision against recall."""

    threshold: Annotated[float, THRESHOLD] = 0
    bias: Annotated[float, Option(metavar="X", help="Above 0 finds more spans, below 0 fewer. Try 1.")] = 0


@headed("Reading the input")
class Reading(NamedTuple):
    """Keywords of `read`."""

    format: Annotated[
        str | None,
        Option("--format", metavar="FORMAT", help="Such as conll, csv or jsonl. By default it follows from the file."),
    ] = None
    encoding: Annotated[str, Option(metavar="NAME", help="The input's encoding.")] = "utf-8"
    columns: Annotated[
        str | None, Option(metavar="NAMES", help="What each column holds, such as word,pos,_,label.")
    ] = None
    text: Annotated[
        str | None, Option(metavar="FIELD", help="The field of each record, or the column, that holds its text.")
    ] = None
    label: Annotated[str | None, Option(metavar="FIELD", help="The field or layer of the labels, such as xpos.")] = None
    label_names: Annotated[
        str | None, Option(metavar="NAMES", help="Names for numbers (O,B-PER), or new ones (OTHER=O).")
    ] = None
    offsets: Annotated[
        str | None, Option(metavar="UNIT", help="What spans' offsets count: characters, or utf-16 as in doccano.")
    ] = None
    overlaps: Annotated[
        str | None, Option(metavar="longest|first|nested", help="Which of two overlapping spans to keep.")
    ] = None

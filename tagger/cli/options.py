"""The options that commands share. A command that takes `quiet` or `plugins` finds them already applied.

A parameter whose type is a NamedTuple stands for that whole group of options.
"""

from typing import Annotated, NamedTuple, TypeAlias

from typer import Argument, Option

from tagger.families import ALL_TASKS

Data: TypeAlias = Annotated[
    list[str], Argument(metavar="DATA...", help="Labelled files or folders; - is standard input.")
]
Output: TypeAlias = Annotated[
    str, Option("--output", "-o", metavar="FILE", show_default=False, help="Write here, not to standard output.")
]
To: TypeAlias = Annotated[
    str | None, Option("--to", metavar="FORMAT", help="Such as conll, csv or brat. By default it follows from -o.")
]
Documents: TypeAlias = Annotated[
    bool, Option("--documents", help="With tokens: the lines up to an empty one give each other context.")
]
Encoding: TypeAlias = Annotated[str, Option("--encoding", metavar="NAME", help="The input's encoding.")]
Task: TypeAlias = Annotated[
    str | None,
    Option("--task", metavar="NAME", help=f"{', '.join(ALL_TASKS)}. By default, the last column's."),
]
Features: TypeAlias = Annotated[
    str | None, Option("--features", metavar="NAME|FILE", help="ner, chunk, pos, opennlp, or a TOML file.")
]
InnerScheme: TypeAlias = Annotated[
    str | None,
    Option("--inner-scheme", metavar="NAME", help="The outcomes for spans: bioes, iob2, opennlp or opennlp-bilou."),
]
Scheme: TypeAlias = Annotated[
    str | None,
    Option("--scheme", metavar="NAME", help="Write spans in IOB2 (default), IOB1, IO, BIOES, BILOU or BMES."),
]
Threshold: TypeAlias = Annotated[
    float, Option("--threshold", metavar="P", show_default=False, help="Drop spans of a confidence below P, 0 to 1.")
]
Bias: TypeAlias = Annotated[
    float, Option("--bias", metavar="X", show_default=False, help="Above 0 finds more spans, below 0 fewer. Try 1.")
]
Json: TypeAlias = Annotated[bool, Option("--json", help="Print one JSON object, not a table.")]
Plugins: TypeAlias = Annotated[
    list[str] | None, Option("--plugin", metavar="FILE.py", help="Run this file first, for its feature generators.")
]
Threads: TypeAlias = Annotated[
    int | None, Option("--threads", metavar="N", min=1, max=1024, help="By default one per core, up to 4.")
]
Quiet: TypeAlias = Annotated[bool, Option("--quiet", "-q", help="Show only notices and errors on standard error.")]


class Reading(NamedTuple):
    """Keywords of `read`."""

    format: Annotated[
        str | None, Option("--format", metavar="NAME", help="The input's format. By default it follows from the file.")
    ] = None
    encoding: Encoding = "utf-8"
    columns: Annotated[
        str | None, Option("--columns", metavar="NAMES", help="What each column holds, such as word,pos,_,label.")
    ] = None
    label: Annotated[str | None, Option("--label", metavar="upos|xpos", help="The CoNLL-U field of the tags.")] = None
    label_names: Annotated[
        str | None, Option("--label-names", metavar="NAMES", help="For numbered labels, their names: O,B-PER,I-PER.")
    ] = None
    overlaps: Annotated[
        str | None, Option("--overlaps", metavar="longest|first", help="Which of two overlapping spans to keep.")
    ] = None

"""What a column of labels is for, judged by the labels alone."""

import re

from tagger.corpora.column import Column
from tagger.corpora.schemes import SPAN_LABEL
from tagger.errors import TaggerError
from tagger.families import ALL_TASKS, SEGMENTS, TOKENS, family_of

MISSPELLED = re.compile(r"[BI][_:.].+|.+[-_][BI]")  # Such as B_PER and PER-B.
MAX_LABELS = 4096
UNKNOWN = "<unknown>"  # How a corpus holds a label that nobody gave,
UNKNOWN_SPAN = "?"  # and how a file of span labels shows one.
TASKS = TOKENS.tasks
SPAN_TASKS = ("ner", "chunk")
CUTTING_TASKS = SENTENCES, TOKENIZE = SEGMENTS.tasks  # Their data is raw text with boundaries, not labels.
PHRASES = frozenset("ADJP ADVP CONJP INTJ LST NP PP PRT SBAR UCP VP".split())  # noqa: SIM905
UPOS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
PENN = frozenset(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "  # noqa: SIM905
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB".split()
)


def check_task(task: str | None) -> None:
    if (family := family_of(task)) is not TOKENS:
        raise TaggerError(f"the task {task} is for train and evaluate. In Python, read its data with {family.reader}.")
    if task is not None and task not in TASKS:
        raise TaggerError(f"unknown task {task!r}. Choose from {', '.join(ALL_TASKS)}.")


def span_types(labels: Column) -> set[str]:
    return {label[2:] for label in labels.vocabulary if label[1:2] == "-" and SPAN_LABEL.fullmatch(label)}


def holds_spans(labels: Column) -> bool:
    """A majority is enough, so that a mistyped label is an error and does not turn the rest into plain tags."""
    names = set(labels.vocabulary) - {UNKNOWN} or set(labels.vocabulary)
    if span_types(labels) or any(map(MISSPELLED.fullmatch, names)):
        return labels.mostly(
            lambda label: SPAN_LABEL.fullmatch(label) or MISSPELLED.fullmatch(label) or label in (UNKNOWN, UNKNOWN_SPAN)
        )
    return names <= set("BIO") or ("B" in names and names <= set("BIMELSUO"))


def holds_bare_types(labels: Column) -> bool:
    """Labels such as PERSON and O. They are plain tags, unless the user asks for spans."""
    return "O" in labels.vocabulary and not span_types(labels) and not holds_spans(labels)


def infer_task(labels: Column) -> str:
    """Spans of phrase types such as NP are "chunk", other spans are "ner", and plain tags are "pos"."""
    if not holds_spans(labels):
        return "pos"
    types = {name.upper() for name in span_types(labels)}
    return "chunk" if 2 * len(types & PHRASES) > len(types) or {"NP", "PP"} <= types else "ner"

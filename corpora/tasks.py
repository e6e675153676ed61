"""What a column of labels is for, judged by the labels alone."""

import re

import numpy as np

from tagger.corpora.column import Column
from tagger.corpora.schemes import SPAN_LABEL
from tagger.support.errors import TaggerError
from tagger.text.cutter import SENTENCES as SENTENCES
from tagger.text.cutter import TOKENIZE as TOKENIZE

MISSPELLED = re.compile(r"[BI][_:.].+|.+[-_][BI]")  # Such as B_PER and PER-B.
MAX_LABELS = 4096
UNKNOWN = "<unknown>"  # How a corpus holds a label that nobody gave,
UNKNOWN_SPAN = "?"  # and how a file of span labels shows one.
NO_LABEL = "_"  # Among span labels, it means O.
WORD_TASKS = ("morph", "lemma")  # Their labels are learned given each word's part of speech.
TASKS = ("ner", "chunk", "pos", *WORD_TASKS)
SPAN_TASKS = ("ner", "chunk")
CUTTING_TASKS = SENTENCES, TOKENIZE  # Their data is raw text with boundaries, not labels.
_OTHER_READERS = dict.fromkeys(CUTTING_TASKS, "read_segments") | dict.fromkeys(
    ["categorize", "language"], "read_documents"
)
_OTHER_READERS["parse"] = "read_trees"
PHRASES = frozenset("ADJP ADVP CONJP INTJ LST NP PP PRT SBAR UCP VP".split())  # noqa: SIM905
UPOS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
PENN = frozenset(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "  # noqa: SIM905
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB".split()
)


def check_task(task: str | None) -> None:
    """Refuse a task that is not one of labelled tokens."""
    if task == "all":
        raise TaggerError("the task all is for train and evaluate, which take the path of a CoNLL-U file.")
    if task in _OTHER_READERS:
        raise TaggerError(
            f"the task {task} is for train and evaluate. In Python, read its data with {_OTHER_READERS[task]}."
        )
    if task is not None and task not in TASKS:
        raise TaggerError(f"unknown task {task!r}. Choose from {', '.join([*TASKS, *_OTHER_READERS])}.")


def refuse_word_task(task: object, user: str) -> None:
    """Refuse features and lemmas, for which the call or command `user` is not made."""
    if task in WORD_TASKS:
        raise TaggerError(f"{user} is not for the task {task}, which has only train, evaluate, tag and inspect.")


def span_types(labels: Column) -> set[str]:
    return {label[2:] for label in labels.vocabulary if label[1:2] == "-" and SPAN_LABEL.fullmatch(label)}


def holds_spans(labels: Column) -> bool:
    """Most tokens or half of the names are enough, so that a wrong label is an error and makes no plain tags."""
    names = set(labels.vocabulary) - {UNKNOWN} or set(labels.vocabulary)
    if span_types(labels) or any(map(MISSPELLED.fullmatch, names)):
        marks = (UNKNOWN, UNKNOWN_SPAN, NO_LABEL)
        fit = {name for name in names if SPAN_LABEL.fullmatch(name) or MISSPELLED.fullmatch(name) or name in marks}
        is_half = 2 * len(fit) >= len(names) and any(name[:2] in ("B-", "I-") for name in fit)
        return is_half or labels.mostly({*fit, UNKNOWN}.__contains__)
    return names <= set("BIO") or ("B" in names and names <= set("BIMELSUO"))


def holds_bare_types(labels: Column) -> bool:
    """Labels such as PERSON and O. They can be read as spans or as plain tags."""
    return "O" in labels.vocabulary and not span_types(labels) and not holds_spans(labels)


def holds_bare_spans(labels: Column) -> bool:
    """Bare types among which no label is commoner than O. Where O is a part of speech, it is a rarer one."""
    if not holds_bare_types(labels) or 2 * len((UPOS | PENN) & {*labels.vocabulary}) >= len(labels.vocabulary):
        return False
    counts = np.bincount(labels.ids, minlength=len(labels.vocabulary))
    counts[[name == UNKNOWN for name in labels.vocabulary]] = 0
    commonest = [name for name, count in zip(labels.vocabulary, counts, strict=True) if count == counts.max()]
    return "O" in commonest and all(len(name) > 1 for name in commonest if name != "O")


def infer_task(labels: Column) -> str:
    """Spans of phrase types such as NP are "chunk", other spans are "ner", and plain tags are "pos"."""
    if not holds_spans(labels):
        return "ner" if holds_bare_spans(labels) else "pos"
    types = {name.upper() for name in span_types(labels)}
    return "chunk" if 2 * len(types & PHRASES) > len(types) or {"NP", "PP"} <= types else "ner"

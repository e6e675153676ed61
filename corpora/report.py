"""What `check` found, as text and as JSON."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from tagger.corpora.faults import ERRORS, ILLEGAL, REMARKS, Findings
from tagger.corpora.tasks import SPAN_TASKS
from tagger.support.terminal import printable

TYPOS, CONFLICTS, OVERLAP, UNSEEN = "likely_typos", "conflicts", "overlap", "unseen_labels"
HEADINGS = {
    ERRORS: "Errors",
    ILLEGAL: "Illegal label sequences, which reading repairs",
    TYPOS: "Likely label typos",
    CONFLICTS: "Sentences labelled in another way before",
    OVERLAP: "Test sentences that are also in the training data",
    UNSEEN: "Test labels that the training data lacks",
    REMARKS: "Other notices",
}
LABELS_SHOWN = 100


@dataclass(frozen=True)
class Summary:
    documents: int | None  # None if the data marks none.
    sentences: int
    tokens: int
    distinct_words: int
    longest_sentence: int
    task: str | None
    scheme: str | None
    labels: dict[str, int]  # Spans per type, or tokens per tag; the most frequent first.

    def lines(self) -> Iterator[str]:
        documents = f"documents {self.documents:,}, " if self.documents else ""
        yield f"{documents}sentences {self.sentences:,}, tokens {self.tokens:,}, distinct words {self.distinct_words:,}"
        scheme = f", scheme {self.scheme}" if self.scheme else ""
        yield f"longest sentence {self.longest_sentence:,}, task {self.task or 'none'}{scheme}"
        counts = [f"{name or '(untyped)'}={count:,}" for name, count in islice(self.labels.items(), LABELS_SHOWN)]
        if len(self.labels) > LABELS_SHOWN:
            counts.append(f"and {len(self.labels) - LABELS_SHOWN:,} more")
        text = f"{'spans' if self.task in SPAN_TASKS else 'tags'}: {'  '.join(counts) or 'none'}"
        yield from textwrap.wrap(text, 100, subsequent_indent="  ", break_on_hyphens=False)


@dataclass(frozen=True)
class Suspect:
    """Tokens whose labels are doubted by a model that was not trained on them."""

    file: str | None  # None if the data came from no file, as is
    line: int | None  # the line of the first token.
    sentence: int  # Counted from 0 over all the data.
    start: int  # The tokens are `[start:end]` of that sentence.
    end: int
    text: str
    given: list[str]  # An IOB2 label or a tag for each token.
    better: list[str]
    log_odds: float  # Of the better label against the given one, at the token where they are highest.
    context: str  # The nearby words, with the text in brackets.

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file else f"sentence {self.sentence + 1}, token {self.start + 1}"
        return printable(f"{place}: {' '.join(self.given)} -> {' '.join(self.better)}: {self.context}")


@dataclass(frozen=True)
class Report:
    """`report["conflicts"]` gives the findings of one kind; the kinds are the keys of `HEADINGS`."""

    summaries: Mapping[str, Summary]  # Of "data" and "test", as far as they could be read.
    _found: Mapping[str, Findings]
    suspects: Sequence[Suspect] | None = None  # The likeliest error first. None if they were not looked for.

    def __getitem__(self, kind: str) -> Findings:
        if kind not in HEADINGS:
            raise KeyError(f"{kind!r} is none of {', '.join(HEADINGS)}")
        return self._found.get(kind, Findings(0))

    @property
    def ok(self) -> bool:
        """Whether the data can be read as it is. Findings of the other kinds stop nothing."""
        return not self[ERRORS].count

    def as_dict(self) -> dict[str, Any]:
        """Return the summaries and the findings of each kind as plain JSON values."""
        summaries = {
            name: asdict(self.summaries[name]) if name in self.summaries else None for name in ("data", "test")
        }
        findings = {kind: {"count": self[kind].count, "messages": self[kind].messages} for kind in HEADINGS}
        suspects = {} if self.suspects is None else {"suspects": list(map(asdict, self.suspects))}
        return {"ok": self.ok, **summaries, **findings, **suspects}

    def __str__(self) -> str:
        sections = [[name.capitalize(), *summary.lines()] for name, summary in self.summaries.items()]
        for kind, heading in HEADINGS.items():
            if (found := self[kind]).count:
                rest = found.count - len(found.messages)
                sections.append([f"{heading}: {found.count:,}", *found.messages, *[f"and {rest:,} more"] * bool(rest)])
        if self.suspects is not None:
            heading = f"Suspect labels (given -> better), the likeliest error first: {len(self.suspects):,}"
            sections.append([heading, *map(str, self.suspects)])
        verdict = (
            "No errors." if self.ok else "Correct the errors first: the other results lack what could not be read."
        )
        return "\n\n".join([*map("\n  ".join, sections), verdict])

"""What `check` found, as text and as JSON."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from tagger.corpora.faults import ERRORS, ILLEGAL, REMARKS, Findings
from tagger.corpora.tasks import SPAN_TASKS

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
class Report:
    """`report["conflicts"]` gives the findings of one kind; the kinds are the keys of `HEADINGS`."""

    summaries: Mapping[str, Summary]  # Of "data" and "test", as far as they could be read.
    _found: Mapping[str, Findings]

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
        return {"ok": self.ok, **summaries, **findings}

    def __str__(self) -> str:
        sections = [[name.capitalize(), *summary.lines()] for name, summary in self.summaries.items()]
        for kind, heading in HEADINGS.items():
            if (found := self[kind]).count:
                rest = found.count - len(found.messages)
                sections.append([f"{heading}: {found.count:,}", *found.messages, *[f"and {rest:,} more"] * bool(rest)])
        verdict = (
            "No errors." if self.ok else "Correct the errors first: the other results lack what could not be read."
        )
        return "\n\n".join([*map("\n  ".join, sections), verdict])

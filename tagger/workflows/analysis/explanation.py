"""Why each token got its label and not the runner-up."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, pairwise
from typing import Any, Literal

import numpy as np

from tagger.engine.lists import batch_of_one
from tagger.engine.printing import HIDDEN, scored_strings
from tagger.support.arrays import Floats
from tagger.support.errors import TaggerError
from tagger.support.terminal import aligned, printable
from tagger.tasks.tokens.model import Model, Tokens
from tagger.text.batch import Batch
from tagger.workflows.analysis.lookup import numbers_of, row_of
from tagger.workflows.analysis.runner_up import RunnerUp, beam_runners_up, chain_runners_up

MOST_TOKENS = 1000
PRIOR = "(the labels' frequencies)"


@dataclass(frozen=True)
class Reason:
    """What one feature or transition adds to the gap. A negative weight speaks for the runner-up."""

    kind: Literal["feature", "transition", "prior"]
    name: str
    position: int  # Of the token that has the feature, or that the transition leads to.
    weight: float


@dataclass(frozen=True)
class Decision:
    """Why one token got its label: the runner-up, the gap between their scores, and the weights behind it."""

    token: str
    label: str
    runner_up: str | None  # None if no other label is legal here.
    gap: float | None  # The label's score less the runner-up's, which is the sum of the reasons' weights.
    changes: Mapping[int, str]  # By position, the runner-up's outcomes where they differ from the chosen ones.
    reasons: Sequence[Reason]  # Largest in size first.


@dataclass(frozen=True, repr=False)
class Explanation:
    """The result of `explain`: a `Decision` for each token, by index or by iteration."""

    decisions: Sequence[Decision]  # One per token.

    def __iter__(self) -> Iterator[Decision]:
        return iter(self.decisions)

    def __getitem__(self, position: int) -> Decision:
        return self.decisions[position]

    def as_dict(self) -> dict[str, Any]:
        """All the decisions, as a dict that JSON can hold."""
        return asdict(self)

    def text(self, top: int = 5) -> str:
        """Format the decisions, each with its `top` largest reasons (by default 5) and the sum of the others."""
        return "\n\n".join("\n".join(self._lines(position, top)) for position in range(len(self.decisions)))

    def __repr__(self) -> str:
        return self.text()

    def _lines(self, position: int, top: int) -> list[str]:
        decision = self[position]
        head = f"{decision.token}  {decision.label}"
        if decision.gap is None:
            return [printable(f"{head}, the only label possible here")]
        head += f" over {decision.runner_up} by {decision.gap:.2f}"
        if others := [f"{self[at].token} {outcome}" for at, outcome in decision.changes.items() if at != position]:
            head += f" (the runner-up also has {', '.join(others)})"
        rows = []
        for reason in decision.reasons[:top]:
            is_elsewhere = reason.kind != "transition" and reason.position != position
            place = f"at {self[reason.position].token}" if is_elsewhere else ""
            rows.append([f"{reason.weight:+7.2f}", reason.name, place])
        if rest := decision.reasons[top:]:
            rows.append([f"{sum(reason.weight for reason in rest):+7.2f}", f"({len(rest)} more)", ""])
        return [printable(head), *aligned(rows)]


def explain_tokens(model: Model, tokens: Tokens | str, /, **columns: Tokens) -> Explanation:
    """Explain one sentence's tokens, with input columns as for `tag`; or raw text, cut as by `annotate`."""
    batch = _batch_of(model, tokens, columns)
    if batch.words.size > MOST_TOKENS:
        raise TaggerError(f"{batch.words.size:,} tokens are over the limit of {MOST_TOKENS:,}. Explain fewer at once.")
    if not batch.words.size:
        return Explanation([])
    evidence = _Evidence(model, batch if model.linear.quirks.as_typed else batch.composed())
    words, decisions = batch.words.tolist(), []
    for start, end in pairwise(np.unique(batch.sentence_offsets).tolist()):
        scores, chosen = evidence.scores[start:end], evidence.chosen[start:end]
        runners_up = (
            beam_runners_up(model, scores, chosen, words[start:end])
            if model.linear.beam
            else chain_runners_up(model, scores, chosen)
        )
        for token, runner_up in enumerate(runners_up, start):
            moved = {start + at: runner_up[at] for at in sorted(runner_up)}
            decisions.append(evidence.decision(words[token], token, moved, range(start, end)))
    return Explanation(decisions)


def _batch_of(model: Model, tokens: Tokens | str, columns: Mapping[str, Tokens]) -> Batch:
    if isinstance(tokens, str):
        if columns:
            raise TaggerError("input columns need the sentence as a list of tokens, not as raw text")
        return model.cutter.cut(tokens)
    return batch_of_one(tokens, columns, True)


class _Evidence:
    """The outcomes that the model chooses for a batch, and the weights of the features that it then sees."""

    def __init__(self, model: Model, batch: Batch) -> None:
        self._labels, self._weights, self._is_chain = (
            model.linear.label_set,
            model.linear.weights,
            not model.linear.beam,
        )
        outcomes, width = model.linear.decoder.decode(batch), len(model.linear.label_set)
        strings = scored_strings(model.linear.decoder, batch, outcomes)
        numbers = numbers_of(model.linear.weights, list(chain.from_iterable(strings)))
        self._rows = {name: row_of(model.linear.weights, number, width) for name, number in numbers.items()}
        if model.linear.decoder.hidden_scores is not None:
            self._rows[HIDDEN] = model.linear.decoder.hidden_scores[:width]
        self._features = [Counter(name for name in names if name in self._rows) for names in strings]
        self.chosen: list[int] = outcomes.tolist()
        self.scores: Floats = np.zeros((len(strings), width))
        if model.linear.weights.prior is not None:
            self.scores += model.linear.weights.prior
        for row, features in zip(self.scores, self._features, strict=True):
            row += sum(count * self._rows[name] for name, count in features.items())

    def decision(self, word: str, token: int, runner_up: RunnerUp, sentence: range) -> Decision:
        public, outcomes = self._labels.public, self._labels.outcomes
        if not runner_up:
            return Decision(word, public[self.chosen[token]], None, None, {}, [])
        reasons = [*self._of_features(runner_up), *self._of_transitions(runner_up, sentence)]
        reasons = sorted((reason for reason in reasons if reason.weight), key=lambda reason: -abs(reason.weight))
        gap, changes = (
            sum((reason.weight for reason in reasons), 0.0),
            {at: outcomes[runner_up[at]] for at in runner_up},
        )
        return Decision(word, public[self.chosen[token]], public[runner_up[token]], gap, changes, reasons)

    def _of_features(self, runner_up: RunnerUp) -> Iterator[Reason]:
        for at, theirs in runner_up.items():
            ours = self.chosen[at]
            for name, count in self._features[at].items():
                yield Reason("feature", name, at, count * float(self._rows[name][ours] - self._rows[name][theirs]))
            if (prior := self._weights.prior) is not None:
                yield Reason("prior", PRIOR, at, float(prior[ours] - prior[theirs]))

    def _of_transitions(self, runner_up: RunnerUp, sentence: range) -> Iterator[Reason]:
        transitions, outcomes = self._weights.transitions, self._labels.outcomes
        if transitions is None or not self._is_chain:
            return
        for at in range(max(min(runner_up), sentence.start + 1), min(max(runner_up) + 2, sentence.stop)):
            ours = self.chosen[at - 1], self.chosen[at]
            theirs = runner_up.get(at - 1, ours[0]), runner_up.get(at, ours[1])
            name = ", not ".join(f"{outcomes[first]} -> {outcomes[second]}" for first, second in (ours, theirs))
            yield Reason("transition", name, at, float(transitions[ours]) - float(transitions[theirs]))

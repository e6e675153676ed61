"""Predicted trees against gold ones, by labelled brackets."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from tagger.evaluation import Counts, Scores
from tagger.support.errors import TaggerError
from tagger.tasks.trees.trees import Tree, checked_trees, rooted

PUNCTUATION = frozenset([",", ":", ".", "``", "''"])
SAME_LABELS = {"PRT": "ADVP"}


def score_trees(gold: Iterable[Tree], predicted: Iterable[Tree], *, evalb: bool = True) -> Scores:
    """Score the labelled brackets of predicted trees against gold ones.

    A bracket is the label and span of a phrase below the root. One that occurs twice counts twice.

    Args:
        gold: The right trees.
        predicted: A tree of the same words for each.
        evalb: Whether to follow evalb's usual rules (COLLINS.prm, all lengths): PRT equals ADVP, and punctuation is in
            no span, nor in the tags' accuracy. The gold tags say what is punctuation, so no sentence is skipped. By
            default True. Otherwise every token and label counts, as in OpenNLP's evaluator.

    Returns:
        The `Scores`, in all and for each label.
    """
    gold, predicted = checked_trees(gold), checked_trees(predicted)
    if len(gold) != len(predicted):
        raise TaggerError(f"{len(predicted):,} predicted trees for {len(gold):,} gold ones. Give one per sentence.")
    ignored, renamed = (PUNCTUATION, SAME_LABELS) if evalb else (frozenset[str](), {})
    expected, found, correct = Counter[str](), Counter[str](), Counter[str]()
    tokens = correct_tokens = 0
    for number, (right, guess) in enumerate(zip(gold, predicted, strict=True), 1):
        if right.words != guess.words:
            shown = " against ".join(f"{' '.join(tree.words):.80}" for tree in (guess, right))
            raise TaggerError(f"tree {number:,} has other words than the gold one: {shown}. Parse the gold tokens.")
        counted = [tag not in ignored for tag in right.tags]
        positions = [0, *accumulate(counted)]
        wanted, given = (_brackets(tree, positions, renamed) for tree in (right, guess))
        for total, brackets in ((expected, wanted), (found, given), (correct, wanted & given)):
            total.update(label for label, _, _ in brackets.elements())
        tokens += positions[-1]
        correct_tokens += sum(counts and a == b for counts, a, b in zip(counted, right.tags, guess.tags, strict=True))
    labels = {label: Counts(expected[label], found[label], correct[label]) for label in sorted(expected | found)}
    totals = expected.total(), found.total(), correct.total()
    return Scores(*totals, labels, tokens, correct_tokens, "evalb" if evalb else "brackets")


def _brackets(tree: Tree, positions: list[int], renamed: dict[str, str]) -> Counter[tuple[str, int, int]]:
    return Counter(
        (renamed.get(label, label), positions[start], positions[end])
        for label, start, end in rooted(tree).phrases()[:-1]
        if positions[start] < positions[end]
    )

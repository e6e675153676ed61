"""The usual sklearn-crfsuite recipe, as a user would write it. It imports nothing of ours.

Usage: python recipe_script.py DATA MODEL ITERATIONS. Prints the seconds of its quickest iteration.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import sklearn_crfsuite


def features(words: Sequence[str], tags: Sequence[str] | None = None) -> list[dict[str, object]]:
    return [_token_features(words, tags, position) for position in range(len(words))]


def _token_features(words: Sequence[str], tags: Sequence[str] | None, position: int) -> dict[str, object]:
    word = words[position]
    found: dict[str, object] = {
        "bias": 1.0,
        "lower": word.lower(),
        "last2": word[-2:],
        "last3": word[-3:],
        "upper": word.isupper(),
        "title": word.istitle(),
        "digit": word.isdigit(),
    }
    if tags:
        found["pos"], found["pos2"] = tags[position], tags[position][:2]
    if position > 0:
        word = words[position - 1]
        found["-lower"], found["-title"], found["-upper"] = word.lower(), word.istitle(), word.isupper()
        if tags:
            found["-pos"], found["-pos2"] = tags[position - 1], tags[position - 1][:2]
    else:
        found["first"] = True
    if position < len(words) - 1:
        word = words[position + 1]
        found["+lower"], found["+title"], found["+upper"] = word.lower(), word.istitle(), word.isupper()
        if tags:
            found["+pos"], found["+pos2"] = tags[position + 1], tags[position + 1][:2]
    else:
        found["last"] = True
    return found


def main(data: str, model: str, iterations: str) -> None:
    inputs, labels = [], []
    for block in Path(data).read_text(encoding="utf-8").rstrip("\n").split("\n\n"):
        *columns, gold = zip(*(line.split("\t") for line in block.split("\n")), strict=True)
        inputs.append(features(*columns))
        labels.append(gold)
    crf = sklearn_crfsuite.CRF(
        algorithm="lbfgs",
        c1=0.1,
        c2=0.1,
        max_iterations=int(iterations),
        all_possible_transitions=True,
        model_filename=model,
    )
    crf.fit(inputs, labels)
    print(min(iteration["time"] for iteration in crf.training_log_.iterations))


if __name__ == "__main__":
    main(*sys.argv[1:])

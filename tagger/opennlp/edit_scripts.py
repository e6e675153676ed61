"""OpenNLP's edit scripts, which turn a word into its lemma: `D0s` for dogs, `R2wbR1aeD0s` for was.

They work on the word in lower case and reversed, and count UTF-16 units.
"""

import re

from tagger.features.utf16 import halved, rejoined
from tagger.support.errors import TaggerError

SAME, EMPTY = "O", "_"
_MOST_CELLS = 1 << 20
_EDIT = re.compile("R[0-9]..|[ID][0-9].", re.DOTALL)  # OpenNLP reads one digit of a position that has two.


def script_of(word: str, lemma: str) -> str:
    """The fewest replacements, insertions and deletions, with OpenNLP's choice among equals."""
    a, b = halved(word.lower()[::-1]), halved(lemma.lower()[::-1])
    if a == b:
        return SAME
    if not (a and b):
        return EMPTY
    if len(a) * len(b) > _MOST_CELLS:
        raise TaggerError(f"the word {word[:40]!r} and its lemma are too long to compare. Shorten or remove them.")
    distances = _distances(a, b)
    i, j, edits = len(a), len(b), []
    while here := distances[i][j]:
        if i and j and distances[i - 1][j - 1] < here:
            i, j = i - 1, j - 1
            edits.append(f"R{i}{a[i]}{b[j]}")
        elif j and distances[i][j - 1] < here:
            j -= 1
            edits.append(f"I{i}{b[j]}")
        elif i and distances[i - 1][j] < here:
            i -= 1
            edits.append(f"D{i}{a[i]}")
        else:
            i, j = i - 1, j - 1
    return rejoined("".join(edits))


def lemma_of(word: str, script: str) -> str:
    """Apply a script. One that reaches beyond the word leaves it as it is, but for its case."""
    word = word.lower()
    if script == SAME:
        return word or EMPTY
    units = list(halved(word[::-1]))
    for edit in _EDIT.findall(halved(script)):
        kind, at = edit[0], int(edit[1])
        if at >= len(units) + (kind == "I"):
            return word or EMPTY
        if kind == "I":
            units.insert(at, edit[2])
        elif kind == "D":
            del units[at]
        elif units[at] == edit[2]:
            units[at] = edit[3]
    lemma = rejoined(rejoined("".join(units))[::-1])
    return lemma.encode(errors="replace").decode() or EMPTY  # Java prints half a character as "?".


def _distances(a: str, b: str) -> list[list[int]]:
    """Levenshtein's table."""
    table = [list(range(len(b) + 1))]
    for i, unit in enumerate(a, 1):
        above, row = table[-1], [i]
        for j, other in enumerate(b):
            row.append(min(above[j] + (unit != other), above[j + 1] + 1, row[j] + 1))
        table.append(row)
    return table

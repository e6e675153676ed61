import pickle
import re

import pytest

from tagger import TaggerError
from tagger.support import patterns
from tagger.support.patterns import Pattern


@pytest.mark.parametrize("source", [r"\S+@\S+", r"\d*", r"(?i)a b", r"^\w", "(?x) \\d {2} # two", r"(?<=a)."])
def test_matches_are_those_of_the_standard_library(source):
    texts = ["a@b 12 A B", "", "345 é@👍 x", "ab"]
    expected = [(row, *m.span()) for row, text in enumerate(texts) for m in re.finditer(source, text) if m[0]]
    pattern = pickle.loads(pickle.dumps(Pattern(source)))
    assert list(zip(*pattern.find(texts), strict=True)) == expected != []
    assert pattern.fullmatch(texts) == [bool(re.fullmatch(source, text)) for text in texts]


@pytest.mark.parametrize(
    "source",
    [
        "((a{999}){999}){999}",
        "(?x)((a{9 9 9}) # (\n {999})",
        "(" * 30 + "a" + ")+" * 30,
        "(" * 2000 + ")" * 2000,
        "(?R)",
        "a" * 10_001,
        "(",
        "a)",
        "a{99999999999}",
        "(?V0)(?V1)",
        "(?au)",
        b"a",
    ],
    ids=lambda source: str(source[:20]),
)
def test_a_costly_or_wrong_pattern_is_refused(source):
    with pytest.raises(TaggerError, match="pattern"):
        Pattern(source)


@pytest.mark.parametrize("texts", [["a" * 60 + "cb"], ["a" * 14 + "cb"] * 2000], ids=["one text", "many texts"])
def test_backtracking_ends_with_the_pattern_named(texts, monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS", 0.05)
    monkeypatch.setattr(patterns, "SECONDS_PER_CHARACTER", 1e-6)
    with pytest.raises(TaggerError, match=re.escape("'(a|a)*b' took over")):
        Pattern("(a|a)*b").find(texts)

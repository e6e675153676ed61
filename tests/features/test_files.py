import re
from pathlib import Path

import pytest

import tagger
from tagger import TaggerError
from tagger import features as f

DATA = [(["Ann", "left", "Rome"], ["B-PER", "O", "B-LOC"])]
PAGE = (Path(__file__).parents[2] / "docs/features.md").read_text("utf-8")
FILE = """# A comment.
features = [
    "ner",
    { generator = "window", of = { generator = "token", lowercase = false }, after = 0 },
    { generator = "conjunction", of = [{ generator = "shape" }, { generator = "suffix", length = 2 }] },
]
"""


def printed(features):
    return list(tagger.features_of(DATA, features))


@pytest.mark.parametrize("text", [FILE, "\ufeff" + FILE.replace("\n", "\r\n")])
def test_a_file_is_the_same_set_as_python(tmp_path, text):
    (path := tmp_path / "mine.toml").write_bytes(text.encode())
    in_python = ["ner", f.Window(f.Token(lowercase=False), after=0), f.Conjunction(f.Shape(), f.Suffix(2))]
    assert printed(path) == printed(str(path)) == printed(in_python)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("features = [\n{ generator = token }]", "line 2"),
        ("", "expected one key"),
        ('feature = ["ner"]', "expected one key"),
        ("features = []", "no features"),
        ('features = ["token"]', "expected a feature generator"),
        ('features = [{ generator = "tokn" }]', "unknown feature generator 'tokn'.*token"),
        ("features = [{ length = 2 }]", "does not say which"),
        ('features = [{ generator = "suffix", size = 2 }]', "takes length, shortest, normal"),
        ('features = [{ generator = "suffix", length = "2" }]', "length must be a whole number"),
        ('features = [{ generator = "suffix", length = true }]', "length must be a whole number"),
        ('features = [{ generator = "token", lowercase = "false" }]', "lowercase must be true or false"),
        ('features = [{ generator = "window" }]', "takes of, before, after"),
        ('features = [{ generator = "cached", of = 3 }]', "takes of"),
        ("features = " + "[" * 50 + "]" * 50, "nested"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(TaggerError, match=f"mine.toml: .*{message}"):
        printed(path)


def test_an_unknown_name_lists_the_sets():
    with pytest.raises(TaggerError, match="ner, chunk, pos, opennlp"):
        printed("nre")


def test_the_manuals_examples_run(tmp_path):
    names = {"corpus": DATA, "pairs": DATA, "sentences": [DATA[0][0]], "tagger": tagger}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(code, names)
    (path := tmp_path / "manual.toml").write_text(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)[0])
    assert printed(path) == printed(names["features"])
    assert names["model"].tag(DATA[0][0]) == DATA[0][1]

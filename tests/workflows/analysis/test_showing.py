import html
import io
import json
import re
from contextlib import redirect_stdout

import pytest

import tagger
from tagger.cli.app import run
from tagger.support.drawing import MOST_CHARACTERS
from tagger.support.terminal import Escaping

COLOUR = re.compile(r"\x1b\[[\d;]+m")
ODD = "\x1b]0;title\x07[red]\x9b2J\u202e"


@pytest.fixture
def tag(ner_file, training, tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")

    def call(*options, terminal=True, text=None, format="tokens"):
        (tmp_path / "in").write_text(text or " ".join(training[0][0]), encoding="utf-8")
        screen = io.BytesIO()
        with redirect_stdout(stream := io.TextIOWrapper(Escaping(screen) if terminal else screen, "utf-8")):
            assert run(["tag", ner_file, "-i", str(tmp_path / "in"), "--format", format, *options]) == 0
        stream.flush()
        return screen.getvalue().decode()

    return call


def test_a_terminal_gets_the_same_text_with_its_entities_in_colour(tag):
    shown, piped = tag(), tag(terminal=False)
    assert COLOUR.sub("", shown) == piped
    assert re.findall(r"\x1b\[1;\d+m(.+?)\x1b", shown) == re.findall("<START:.+?> (.+?) <END>", piped) != []


def test_rows_of_entities_are_in_colour(tag, training):
    rows = tag(text="\n".join(training[0][0]), format="conll").strip().splitlines()
    assert ["\x1b" in row for row in rows] == [label != "O" for label in training[0][1]]


def test_no_colour_where_it_is_not_wanted(tag, tmp_path, monkeypatch):
    piped = tag(terminal=False)
    tag("-o", str(tmp_path / "out"))
    assert tag("--to", "opennlp") == (tmp_path / "out").read_text() == piped
    monkeypatch.setenv("NO_COLOR", "1")
    assert tag() == piped


@pytest.mark.parametrize("options", [[], ["--to", "conll"], ["--to", "jsonl"]])
def test_text_cannot_command_a_terminal(tag, options):
    shown = COLOUR.sub("", tag(*options, text=f"a {ODD} b"))
    assert r"\u001b]0;title\u0007[red]\u009b2J\u202e" in shown
    assert ODD in tag("--to", "conll", text=f"a {ODD} b", terminal=False)


def test_explain_and_inspect_spell_out_control_characters():
    model = tagger.train([([ODD, "b"], [f"X{ODD[:4]}", "Y"])] * 5)
    for shown in map(str, [tagger.explain(model, [ODD, "b"]), tagger.inspect(model, top=99)]):
        assert r"\u001b]0;title\u0007[red]" in shown
        assert shown.replace("\n", "").isprintable()


def test_an_annotation_draws_itself(ner, pos, training):
    text = f"{' '.join(training[0][0])} <script>&amp;"
    annotation = ner.annotate(text)
    drawn = annotation._repr_html_()
    marks = re.findall("<mark.*?>(.*?)<small.*?>(.*?)</small>", drawn)
    assert marks == [(html.escape(entity.text), entity.label) for entity in annotation.entities] != []
    assert html.unescape(re.sub("<small.*?</small>|<.*?>", "", drawn)) == text
    assert re.findall("(\\w+)</small>", pos.annotate("the dog runs")._repr_html_()) == ["DT", "NN", "VB"]
    assert "<mark" not in ner.annotate("and so on")._repr_html_()
    assert "more characters" in ner.annotate("so " * MOST_CHARACTERS)._repr_html_()


def test_explain_keeps_a_no_break_space_inside_a_token(ner_file, capsys):
    assert run(["explain", ner_file, "500\xa0000 left", "--tokens", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["decisions"]) == 2

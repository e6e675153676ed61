import shutil
import sys
from collections import Counter

import pytest

import tagger
from tagger.cli.app import run


@pytest.fixture(autouse=True)
def folder(text, tmp_path, monkeypatch):
    shutil.copy(text, tmp_path)
    (tmp_path / "empty.txt").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def cluster(arguments):
    return run(["cluster", *arguments.split()])


def test_raw_text_tokens_columns_and_standard_input_give_the_same_file(folder, text, monkeypatch):
    lines = text.read_text("utf-8").replace(". ", ".\n").replace(".", " .")
    (folder / "tokens.txt").write_text(lines, "utf-8")
    (folder / "text.conll").write_text(lines.replace("\n", " \n").replace(" ", "\tO\n"), "utf-8")
    with text.open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        for number, source in enumerate(["text.txt", "tokens.txt --format tokens", "text.conll", "-"]):
            assert cluster(f"{source} --sizes 3,5 -o {number}.tsv") == 0
    tagger.cluster(text, sizes=[3, 5]).save("4.tsv")
    assert len({(folder / f"{number}.tsv").read_bytes() for number in range(5)}) == 1


def test_saved_vectors_give_neighbours_and_clusters(capsys, kinds):
    assert cluster("text.txt --save-vectors v.vec") == 0
    assert cluster("--vectors v.vec --neighbours Paris --linkage average -o paths") == 0
    nearest = [line.split("\t")[1] for line in capsys.readouterr().out.splitlines()]
    assert set(nearest[:3]) == {"London", "Zürich", "Lima"}
    assert set(tagger.read_clusters("paths").words) == {".", *(word for words in kinds for word in words)}


def test_bit_paths_from_text_carry_the_counts(text):
    assert cluster("text.txt --linkage complete -o paths") == 0
    clusters = tagger.read_clusters("paths")
    expected = Counter(text.read_text("utf-8").replace(".", " .").split())
    assert dict(zip(clusters.words, clusters.counts, strict=True)) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o c", "either text"),
        ("text.txt --vectors v -o c", "either text"),
        ("--vectors v --min-count 2 -o c", "--min-count is for learning"),
        ("text.txt", "with -o"),
        ("text.txt -o text.txt", "also an input"),
        ("text.txt -o c --save-vectors ./c", "a file of its own"),
        ("text.txt -o c --sizes 5;9", "commas"),
        ("text.txt -o c --method glove", "unknown method"),
        ("text.txt -o c --dimensions 0", "dimensions must"),
        ("empty.txt -o c", "Give more text"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(folder, capsys, arguments, message):
    assert cluster(arguments) == 1
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in folder.iterdir()) == ["empty.txt", "text.txt"]

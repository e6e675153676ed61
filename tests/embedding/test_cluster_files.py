import pytest

import tagger
from tagger import TaggerError
from tagger.opennlp.resources import read_brown_clusters

LONG = "0110" * 6
BROWN = f"0010\tthe\t90\n01101\t10\t8\n{LONG}\t#é\t6\n"
CUT = {"the": ["0010"], "10": ["0110", "01101"], "#é": [LONG[:4], LONG[:6], LONG[:10], LONG[:20]]}
CLASSES = {"the": ["3"], "10": ["12"], "#é": ["3"]}
FILES = [
    (BROWN, CUT),
    (BROWN.replace("\t", "  "), CUT),
    (f"0010\tthe\n01101\t10\n{LONG}\t#é\n", CUT),
    (f"the\t0010\n10\t01101\n#é\t{LONG}\n", CUT),
    ("the 3\n10 12\n#é 3\nthe 5\n", CLASSES),
    ("the 3 0.5\n10 12 1e-05\n#é 3 1\n", CLASSES),
    ("word\tk2\tk1\nword\t0\t1\nNew York\t1\t1\n", {"word": ["0", "1"], "New York": ["1", "1"]}),
]


def read(tmp_path, content):
    (tmp_path / "c.txt").write_bytes(content.encode())
    return tagger.read_clusters(tmp_path / "c.txt")


def by_word(clusters):
    return {
        word: [names[number] for names, number in zip(clusters.names, row, strict=True) if number >= 0]
        for word, row in zip(clusters.words, clusters.levels, strict=True)
    }


@pytest.mark.parametrize(("content", "expected"), FILES)
def test_each_kind_is_told_apart_however_it_was_saved(tmp_path, content, expected):
    for variant in content, content.rstrip(), "\ufeff\n" + content.replace("\n", " \t\r\n\r\n"):
        assert by_word(read(tmp_path, variant)) == expected


@pytest.mark.parametrize(("content", "expected"), FILES)
@pytest.mark.parametrize("name", ["saved.tsv", "saved.tsv.gz"])
def test_what_is_saved_reads_back(tmp_path, content, expected, name):
    read(tmp_path, content).save(tmp_path / name)
    assert by_word(tagger.read_clusters(tmp_path / name)) == expected


@pytest.mark.parametrize("content", [content for content, expected in FILES if expected is CUT])
def test_saved_paths_are_in_a_form_that_opennlp_takes(tmp_path, content):
    read(tmp_path, content).save(tmp_path / "saved")
    assert read_brown_clusters((tmp_path / "saved").read_bytes()) == {"the": "0010", "10": "01101", "#é": LONG}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BROWN + "0120\ta\t7\n", "c.txt:4: expected Brown's"),
        ("01\ta\n" + BROWN, "c.txt:1: expected Brown's"),
        ("word\tk2\tk9\na\t1\t2\nb\t1\n", "c.txt:3: expected a word and 2 clusters"),
        ("Ada B-PER\nleft O\n", "c.txt:1: .* does not start a cluster file"),
        ("a\t1\t20\t700\nb\t2\t21\t701\n", "does not start a cluster file"),
        ("a\t1\t20\nb\t2\t21\n", "header"),
        ("10 11\n01 10\n", "may be `bits word` or"),
        ("\n", "no clusters"),
        ("word\tk2\n", "no clusters"),
    ],
)
def test_a_fault_is_named(tmp_path, content, message):
    with pytest.raises(TaggerError, match=message):
        read(tmp_path, content)

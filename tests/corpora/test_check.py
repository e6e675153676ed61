import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger import Corpus, TaggerError
from tagger.cli.app import run

CLEAN = "Ada B-PER\nleft O\n\n"
WORD = "1\tAda\t_\t{}\t_\t_\t_\t_\t_\t_\n\n"
ROW = '{"tokens": ["a"], "labels": ["O"]}\n'
TEXT = '{"text": "ab", "label": [[0, 2, "X"]]}\n'
CROSSING = '{"text": "abc", "label": [[0, 2, "X"], [1, 3, "Y"]]}\n'
# A name, a good record, and bad ones whose fault is on their first line.
FAULTY = [
    ("a.conll", CLEAN, ["New York B-LOC\n\n", "Ada B_PER\n\n", "lonely\n\n", "Ada b-per\n\n"]),
    ("a.conllu", WORD.format("NOUN"), ["1\tAda\n\n", "x" + WORD.format("NOUN")]),
    ("a.txt", "<START:per> Ada <END> left\n", ["<START:per> Ada\n", "Ada <END> <END>\n", "<START:per>Ada <END>\n"]),
    ("a.csv", "Ada,B-PER\nleft,O\n\n", ["a,b,O\n\n", "lonely\n\n", "Ada,\n\n", "Ada,B_PER\n\n"]),
    ("a.jsonl", ROW, ['{"tokens": ["a"\n', ROW.replace('"O"', ""), '{"tokens": 3}\n', ROW.replace('"O"', '"B_X"')]),
    ("b.jsonl", TEXT, ['{"text": "a\n', TEXT.replace("2", "9"), CROSSING, "{}\n"]),
    ("a.pos", "Ada_NNP left_VBD\n", ["Ada left_VBD\n", "Ada_ left_VBD\n"]),
]


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return name

    return write


def lines_of(findings):
    return sorted(int(re.match(r".*?:(\d+)", message)[1]) for message in findings.messages)


@pytest.mark.parametrize(("name", "good", "bad"), FAULTY, ids=[row[0] for row in FAULTY])
def test_every_error_is_located_and_reading_still_stops_at_one(file, name, good, bad):
    text, lines = good * 5, []
    for record in bad:
        lines.append(text.count("\n") + 1)
        text += record + good * 3
    report = tagger.check(file(name, text))
    assert (report.ok, lines_of(report["errors"]), report["errors"].count) == (False, lines, len(bad))
    with pytest.raises(TaggerError) as raised:
        tagger.read(name)
    assert str(raised.value) in report["errors"].messages


@pytest.mark.parametrize(
    ("format", "line"),
    [("opennlp", "a <END>"), ("word_tag", "a"), ("conllu", "1\ta"), ("conll", "a B_X"), ("jsonl", "{a}")],
)
def test_errors_past_the_limit_are_counted(file, format, line):
    report = tagger.check(file("a", f"{line}\n" * 5000), format=format, limit=3)
    assert lines_of(report["errors"]) == [1, 2, 3]
    assert report["errors"].count in (5000, 5001)  # One more may say that no token is left.
    assert "more" in str(report)


def test_parallel_files_report_each_line_that_differs(file):
    file("a.labels", "O O\nO\nB-X O\nO O O\n")
    report = tagger.check(file("a.words", "a b\n" * 4))
    assert (lines_of(report["errors"]), report.summaries["data"].labels) == ([2, 4], {"X": 1})


def test_brat_files_report_each_annotation(file):
    file("a.txt", "Ada left Rome")
    name = file("a.ann", "T1\tPER 4 13\tleft Rome\nwhat\nT2\tX 4 8\twent\nT3\tX 9 99\tRome\nT4\tX 0 8\tAda left\n")
    assert lines_of(tagger.check(name)["errors"]) == [1, 2, 3, 4]


def test_label_studio_reports_each_task(file):
    value = {"start": 0, "end": 2, "text": "ab", "labels": ["X"]}
    tasks = [{"data": {"text": text}, "annotations": [{"result": [{"value": value}]}]} for text in ("ab", "cd", 3)]
    report = tagger.check(file("a.json", "[\n" + ",\n".join(map(json.dumps, tasks)) + "]"))
    assert lines_of(report["errors"]) == [3, 4]


def test_more_labels_than_a_model_can_have_are_an_error():
    (message,) = tagger.check(Corpus.of([(["a"], [f"T{number}"]) for number in range(5000)]))["errors"].messages
    assert "5,000 distinct labels" in message


def test_an_unreadable_file_does_not_hide_the_next(file):
    report = tagger.check(["missing", file("empty", ""), file("a", CLEAN * 3 + "x y O\n")])
    assert [message.split(":")[0] for message in report["errors"].messages] == ["missing", "empty", "a"]
    assert report.summaries["data"].sentences == 3


def test_findings_that_stop_nothing(file, caplog):
    train = file("train", CLEAN * 2 + "Ada O\nleft O\n\nBo I-PER\n\nCy B-PRE\n\n")
    report = tagger.check(train, test=file("test", "Rome B-LOC\n\n" + CLEAN + "Oslo B-LOC\n"))
    kinds = ["illegal_sequences", "likely_typos", "conflicts", "overlap", "unseen_labels"]
    assert [lines_of(report[kind]) for kind in kinds] == [[10], [12], [7], [3], [1]]
    assert (report.ok, report.summaries["data"].labels, caplog.messages) == (True, {"PER": 3, "PRE": 1}, [])


def test_a_type_is_rare_only_if_it_is_so_in_all_files_together(file):
    names = [file("a", CLEAN * 2 + "Bo B-PERS\n"), file("b", "Cy B-PERS\n")]
    assert [tagger.check(each)["likely_typos"].count for each in (names[0], names)] == [1, 0]


def test_training_gives_the_same_notices_first(file, capsys):
    file("a", "Ada B-PER\nleft O\n" * 150 + "Bo B-PRE\n")
    report = tagger.check("a")
    notices = report["remarks"].messages + report["likely_typos"].messages
    assert run(["train", "a", "-o", "m", "--iterations", "1"]) == 0
    before_training = capsys.readouterr().err.partition("Trained")[0]
    assert len(notices) == 2 and all(notice in before_training for notice in notices)


sentences = st.lists(
    st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("XY")), min_size=1, max_size=2), min_size=1
)


@given(sentences, sentences)
def test_conflicts_and_overlap_agree_with_a_plain_count(train, test):
    train, test = ([tuple(zip(*sentence, strict=True)) for sentence in part] for part in (train, test))
    report = tagger.check(Corpus.of(train, task="pos"), test=Corpus.of(test, task="pos"))
    conflicts = sum(dict(reversed(part))[words] != labels for part in (train, test) for words, labels in part)
    assert report["conflicts"].count == conflicts
    assert report["overlap"].count == sum(words in dict(train) for words, _ in test)


def test_the_command_prints_the_report_and_fails_on_errors(file, capsys):
    assert run(["check", file("good", CLEAN)]) == 0
    assert capsys.readouterr().out == f"{tagger.check('good')}\n"
    assert run(["check", "good", "--test", file("bad", CLEAN * 2 + "x y O\n"), "--json"]) == 1
    assert json.loads(capsys.readouterr().out) == tagger.check("good", test="bad").as_dict()


def test_checking_needs_no_numba(file):
    code = f"import sys, tagger; tagger.check({file('a', CLEAN)!r}); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_published_sizes_of_a_real_corpus(data):
    report = tagger.check(data / "conll2002/esp.train", test=data / "conll2002/esp.testb")
    assert [(part.sentences, part.tokens) for part in report.summaries.values()] == [(8323, 264715), (1517, 51533)]
    assert (report.ok, report["illegal_sequences"].count) == (True, 2)

"""Nothing is lost when writing goes wrong."""

import os
import resource
from contextlib import contextmanager

import pytest

import tagger
from tagger.cli.app import run
from tagger.corpora.sample import sample
from tagger.support import files

COMMANDS = [
    "train data/train.conll --iterations 1 -o",
    "convert data/train.conll --to opennlp -o",
    "tag model -i data/train.conll -o",
    "export model -o",
    "opennlp TokenNameFinderTrainer -lang en -data names.txt -model",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writing")
    (folder / "data").mkdir()
    corpus = sample()[0]
    tagger.write(corpus, folder / "data/train.conll")
    tagger.write(corpus, folder / "names.txt", "opennlp")
    tagger.train(corpus, algorithm="maxent", features="opennlp", iterations=1).save(folder / "model")
    return folder


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_keeps_the_old_file(folder, tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(folder)
    line = [*command.split(), str(output := tmp_path / "out")]
    assert run(line) == 0
    output.write_text("old")
    with files_limited_to(2000):
        status = run(line)
    assert status == 1
    assert "out: cannot write" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("command", COMMANDS)
def test_an_unwritable_output_fails_before_any_input_is_read(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    assert run([*command.split(), "absent/out"]) == 1
    assert "absent/out: cannot write" in capsys.readouterr().err


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("data", ["data", "data/train.conll"])
def test_a_link_to_an_input_is_refused(folder, tmp_path, capsys, link, data):
    link(folder / "data/train.conll", tmp_path / "out")
    assert run(["train", str(folder / data), "-o", str(tmp_path / "out")]) == 1
    assert "the output is " in capsys.readouterr().err


def test_an_output_inside_an_input_folder_is_refused(folder, capsys):
    assert run(["train", str(folder / "data"), "-o", str(folder / "data/model")]) == 1
    assert "inside the input folder" in capsys.readouterr().err


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_a_file_is_replaced_whole_and_keeps_its_mode(tmp_path, monkeypatch, has_nameless_files):
    def write(text, error=None):
        with files.atomic_write(path) as stream:
            stream.write(text)
            if error:
                raise error

    if not has_nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    (path := tmp_path / "out").touch(0o600)
    write("whole")
    with pytest.raises(KeyboardInterrupt):
        write("part", KeyboardInterrupt)
    assert [(each.read_text(), each.stat().st_mode & 0o777) for each in tmp_path.iterdir()] == [("whole", 0o600)]


@pytest.mark.parametrize("command", ["features a -o", "cluster a -o", "cluster a --save-vectors"])
@pytest.mark.parametrize("name", ["out.xlsx", "out.parquet"])
def test_plain_text_is_not_written_under_another_formats_name(capsys, command, name):
    assert run([*command.split(), name]) == 1
    assert "this output is plain text" in capsys.readouterr().err

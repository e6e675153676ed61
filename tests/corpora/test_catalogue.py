"""Downloads come only from a server that the tests start on loopback."""

import json
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

import tagger
from tagger import TaggerError
from tagger.cli.app import run
from tagger.corpora import catalogue
from tagger.corpora.sample import sample

TREEBANK = "# text = Ada left\n1\tAda\t_\tPROPN\tNNP\t_\t_\t_\t_\t_\n2\tleft\t_\tVERB\tVBD\t_\t_\t_\t_\t_\n\n" * 5


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """The paths asked of a server for the corpora `tiny` and `bank`, which are now the whole catalogue."""
    (served := tmp_path / "served").mkdir()
    training, held_out = sample()
    for name, corpus in {"train": training[:40], "dev": held_out[:5], "test": held_out[5:12]}.items():
        tagger.write(corpus, served / name)
    (served / "bank.conllu").write_text(TREEBANK)
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    def entry(**files):
        splits = {s: {"file": f, "sha256": sha256((served / f).read_bytes()).hexdigest()} for s, f in files.items()}
        return catalogue.Entry("A sample", "Apache-2.0", "tagger", f"http://127.0.0.1:{server.server_port}/", splits)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        entries = {"tiny": entry(train="train", dev="dev", test="test"), "bank": entry(test="bank.conllu")}
        monkeypatch.setattr(catalogue, "entries", lambda: entries)
        monkeypatch.setenv("TAGGER_CORPORA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        yield asked
        server.shutdown()


def test_a_file_is_downloaded_once_and_again_if_damaged(requests, capsys):
    assert run(["corpora", "fetch", "tiny"]) == 0
    out, err = capsys.readouterr()
    paths = catalogue.fetch("tiny")
    assert (out.splitlines(), requests) == (list(map(str, paths)), ["/train", "/dev", "/test"])
    assert "Licence: Apache-2.0" in err
    paths[2].write_text("cut short")
    assert (len(tagger.read("corpus:tiny/test")), requests[3:]) == (7, ["/test"])


@pytest.mark.parametrize(
    ("spoil", "cause"), [(lambda path: path.write_text("a O"), "checksum"), (lambda path: path.unlink(), "404")]
)
def test_a_failed_download_leaves_nothing(requests, tmp_path, spoil, cause):
    spoil(tmp_path / "served/train")
    with pytest.raises(TaggerError, match=cause):
        tagger.read("corpus:tiny")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("name", "remedy"),
    [("corpus:tin", "tiny, bank"), ("corpus:bank", "corpus:bank/test"), ("corpus:tiny/", "tiny/dev")],
)
def test_a_wrong_name_shows_the_choices(requests, name, remedy):
    with pytest.raises(TaggerError, match=remedy):
        tagger.read(name)
    assert not requests


def test_each_command_takes_its_own_split(requests, capsys):
    assert run(["train", "corpus:tiny", "--dev", "corpus:tiny", "-o", "m"]) == 0
    assert requests == ["/train", "/dev"]
    assert run(["evaluate", "m", "corpus:tiny", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == tagger.load("m").evaluate(tagger.read("served/test")).as_dict()
    assert run(["tag", "m", "-i", "corpus:tiny", "-o", "tagged"]) == run(["score", "corpus:tiny", "tagged"]) == 0
    report = tagger.check("corpus:tiny", test="corpus:tiny")
    assert [part.sentences for part in report.summaries.values()] == [40, 7]


def test_the_library_takes_names(requests):
    model = tagger.train("corpus:tiny", dev="corpus:tiny")
    assert (model.record["sentences"], requests) == (40, ["/train", "/dev"])
    assert model.evaluate("corpus:tiny").as_dict() == model.evaluate(tagger.read("served/test")).as_dict()
    for label in ("upos", "xpos"):
        assert tagger.train(tagger.read("corpus:bank/test", label=label)).evaluate("corpus:bank").headline == 1
    assert tagger.read_segments("corpus:bank/test", "tokenize").texts.size == 5


def test_the_list_shows_every_licence_and_credit(capsys):
    assert run(["corpora", "list"]) == 0
    out = capsys.readouterr().out
    assert all(text in out for name, each in catalogue.entries().items() for text in (name, each.licence, each.credit))


def test_checksums_are_those_of_the_real_files(data):
    for name, entry in catalogue.entries().items():
        folder = data / name if (data / name).is_dir() else data / name.rpartition("-")[0]
        for split in entry.splits.values():
            file = split["file"]
            if folder.name == "crossner":  # Its domains share one folder here.
                file = f"{name.rpartition('-')[2]}.{file.removesuffix('.txt')}.conll"
            assert sha256((folder / file).read_bytes()).hexdigest() == split["sha256"]

import gzip
import json
import os
import shutil
import socket
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

import tagger
from tagger.cli.app import run

distributed = pytest.importorskip("distributed")

from tagger.integrations import dask  # noqa: E402

# It notes each process that loads it, and kills the first that meets the word.
PLUGIN = """
import os, signal
from pathlib import Path
from tagger.features import generator

here = Path(__file__).parent
with open(here / "loads", "a") as loads:
    print(os.getpid(), file=loads)

@generator("fatal-length")
def length(word):
    if word == "Fatal" and not (here / "killed").exists():
        (here / "killed").write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return len(word)
"""


@pytest.fixture(scope="module")
def client():
    no_dashboard = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        distributed.LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, **no_dashboard) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def texts(tmp_path, monkeypatch, documents, ner_file):
    """Six files with three names, in a working folder that the workers do not share."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(ner_file, "ner.model")
    paths = [Path("in", folder, f"{name}.txt") for folder in "ab" for name in "xyz"]
    for number, path in enumerate(paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(" ".join(map(" ".join, each)) for each in documents[number::2]), "utf-8")
    return paths


def local(*arguments):
    assert run(["tag", *map(str, arguments), "-o", "local"]) == 0
    return Path("local").read_bytes()


def test_a_killed_worker_loses_nothing_and_each_worker_loads_once(client, texts):
    Path("plugin.py").write_text(PLUGIN)
    Path("features.toml").write_text('features = ["ner", { generator = "fatal-length" }]')
    Path("train.conll").write_text("Lyon B-LOC\nvotes O\n\n" * 9)
    plugin = ["--plugin", "plugin.py"]
    assert run(["train", "train.conll", "--features", "features.toml", "-o", "own.model", *plugin]) == 0
    texts[3].write_text(texts[3].read_text("utf-8") + "\n\nFatal news.", "utf-8")
    command = ["own.model", "--to", "jsonl", *plugin]
    assert run(["tag", *command, "-i", "in", "-o", "out", "--scheduler", client.scheduler.address]) == 0

    killed = Path("killed").read_text()
    loads = Counter(Path("loads").read_text().split())
    del loads[str(os.getpid())]
    assert killed in loads
    assert len(loads) > 1
    assert set(loads.values()) == {1}
    outputs = {Path("out", f"{path.relative_to('in')}.jsonl"): local(*command, "-i", path) for path in texts}
    written = [path for path in Path("out").rglob("*") if path.is_file() and ".receipts" not in path.parts]
    assert {path: path.read_bytes() for path in written} == outputs
    client.wait_for_workers(2, timeout=60)


def test_workers_that_join_later_get_the_model(client, texts, monkeypatch):
    register = client.register_plugin
    before = set(client.run(os.getpid).values())

    def register_then_restart(plugin):
        register(plugin)
        client.restart_workers(list(client.nthreads()))

    monkeypatch.setattr(client, "register_plugin", register_then_restart)
    (output,), _ = dask.tag_files(tagger.load("ner.model"), texts[0], "out", scheduler=client)
    assert not before & set(client.run(os.getpid).values())
    assert output.read_bytes() == local("ner.model", "-i", texts[0])
    kept = client.run(lambda dask_worker: [name for name in dask_worker.plugins if name.startswith("seqtagger")])
    assert not any(kept.values())


def test_a_rerun_tags_only_what_changed(client, texts):
    def tagged(**options):
        return dask.tag_files("ner.model", texts, "out", scheduler=client, **options).tagged

    outputs = tagged()
    assert [path.read_bytes() for path in outputs] == [local("ner.model", "-i", path) for path in texts]
    written = [path.stat().st_ino for path in outputs]
    assert tagged() == tagged(threads=2, encoding="utf-8") == []
    assert [path.stat().st_ino for path in outputs] == written

    texts[0].write_bytes(texts[0].read_bytes().swapcase())
    outputs[1].unlink()
    outputs[2].write_text("cut short")
    Path("out/.receipts/b/x.txt.tagged").write_text("{")
    assert tagged() == outputs[:4]
    assert tagged(format="lines") == outputs
    tagger.train([(["Lyon", "votes"], ["B-LOC", "O"])] * 9).save("ner.model")
    assert tagged(format="lines") == outputs


def test_columns_packed_files_and_brat_equal_a_local_run(client, texts):
    Path("brat").mkdir()
    Path("a.conll.gz").write_bytes(gzip.compress(b"Lyon B-LOC\nvotes O\n"))
    Path("brat/b.txt").write_text("Lyon votes.")
    Path("brat/b.ann").write_text("T1\tLOC 0 4\tLyon\n")
    inputs = ["a.conll.gz", "brat"]
    outputs, _ = dask.tag_files("ner.model", inputs, "out", scheduler=client)
    assert [path.read_bytes() for path in outputs] == [local("ner.model", "-i", name) for name in inputs]
    Path("brat/b.ann").write_text("")
    assert dask.tag_files("ner.model", inputs, "out", scheduler=client).tagged == outputs[1:]


@pytest.mark.parametrize("option", ["--threshold=0.9", "--bias=3", "--to=conll --scheme=BILOU", "--documents"])
def test_the_commands_options_reach_the_workers(client, texts, option):
    command = ["ner.model", "-i", str(texts[0]), *option.split()]
    assert run(["tag", *command, "-o", "out", "--scheduler", client.scheduler.address]) == 0
    assert next(Path("out").glob("x.*")).read_bytes() == local(*command) != local(*command[:3])


def test_a_bad_file_is_named_and_stops_no_other(client, texts):
    texts[0].write_bytes(b"caf\xe9 au lait")
    with pytest.raises(tagger.TaggerError, match=r"(?s)1 of 6 files failed.*a/x\.txt"):
        dask.tag_files("ner.model", "in", "out", scheduler=client)
    assert len(list(Path("out").glob("[ab]/*"))) == 5


def test_another_inputs_result_is_not_replaced(client, texts):
    (output,), _ = dask.tag_files("ner.model", "in/a/x.txt", "out", scheduler=client)
    with pytest.raises(tagger.TaggerError, match="would be lost"):
        dask.tag_files("ner.model", "in/b/x.txt", "out", scheduler=client)
    assert output.read_bytes() == local("ner.model", "-i", "in/a/x.txt")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ner.model -i in", "--output"),
        ("ner.model -o out", "cannot read a stream"),
        ("ner.model -i in -o in/out", "inside the input folder"),
        ("ner.model -i in -o ner.model", "this is a file"),
        ("ner.model -i absent -o out", "absent: no such file"),
        ("absent.model -i in -o out", "absent.model: cannot read"),
        ("in/a/x.txt -i in -o out", "not a model file"),
        ("ner.model -i in -o out", "no Dask scheduler answers"),
    ],
)
def test_mistakes(texts, arguments, message, capsys, monkeypatch):
    monkeypatch.setattr(dask, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert run(["tag", *arguments.split(), "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}"]) == 1
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


@pytest.mark.parametrize(("extra", "package"), [("dask", "distributed"), ("spacy", "spacy.language")])
def test_a_missing_extra_is_named(extra, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"tagger.integrations.{extra}", raising=False)
    with pytest.raises(tagger.TaggerError, match=rf"pip install 'seqtagger\[{extra}\]'"):
        import_module(f"tagger.integrations.{extra}")


def test_records_come_back_whole_from_workers(client, ner_file, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.csv").write_text("id,note\n7,Marta Okafor flew to Lisbon.\n8,\n")
    (folder / "b.jsonl").write_text('{"id": 9, "note": null}\n')
    outputs = dask.tag_files(ner_file, folder, tmp_path / "out", scheduler=client, text="note", to="jsonl")
    records = [json.loads(line) for path in outputs.tagged for line in path.read_text().splitlines()]
    assert [(record["id"], len(record["spans"])) for record in records] == [("7", 2), ("8", 0), (9, 0)]

"""What only a real process shows: pipes, signals and imports."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from subprocess import PIPE
from threading import Timer

import pytest

TAGGER = [sys.executable, "-m", "tagger"]
PATIENCE = 120  # Seconds after which a process counts as hung. Kernels may have to be compiled.


@contextmanager
def started(*arguments):
    with subprocess.Popen([*TAGGER, *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        (watchdog := Timer(PATIENCE, process.kill)).start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def complaints(process):
    return [line for line in process.stderr if not line.startswith(b"Compiling kernels")]


@pytest.mark.parametrize("line", ["--help", "train --help"])
def test_help_imports_nothing_heavy(line):
    command = [sys.executable, "-X", "importtime", *TAGGER[1:], *line.split()]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    modules = {line.rpartition("|")[2].strip() for line in lines}
    assert "typer" in modules
    assert not modules & {"numpy", "numba", "rich"}


@pytest.mark.parametrize("format", ["lines", "tokens"])
def test_each_line_is_answered_at_once_until_the_pipe_closes(files, format):
    with started("tag", files / "ner.model", "--format", format) as process:
        for line in (b"it rains\n", b"\n", b"so we stay\r\n"):
            process.stdin.write(line)
            assert process.stdout.readline() == line.replace(b"\r", b"")
        process.stdout.close()
        process.stdin.write(b"unheard\n")
        assert (process.wait(), complaints(process)) == (141, [])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interruption_is_quiet_and_keeps_the_old_output(files, tmp_path, number):
    (output := tmp_path / "out").write_text("old")
    with started("tag", files / "ner.model", "--format", "lines", "-o", output) as process:
        for _ in range(3):  # More than a pipe holds, so the command has opened its output.
            process.stdin.write(b"it rains\n" * 10_000)
        process.send_signal(number)
        assert (process.wait(), complaints(process)) == (-number if number == signal.SIGKILL else 128 + number, [])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_plugins_generator_trains_and_tags(files, tmp_path):
    plugin = "from tagger.features import generator\n\n@generator('size')\ndef size(word):\n    return len(word)\n"
    (tmp_path / "features.py").write_text(plugin)
    (tmp_path / "set.toml").write_text('features = ["ner", { generator = "size" }]')

    def run(line, text):
        return subprocess.run([*TAGGER, *line.split()], cwd=tmp_path, input=text, capture_output=True)

    training = run("train - --features set.toml --plugin features.py -o m", (files / "train.conll").read_bytes())
    assert training.returncode == 0, training.stderr
    assert b"<START:LOC> Lisbon" in run("tag m --plugin features.py", b"She flew to Lisbon.").stdout
    assert b"--plugin FILE.py" in run("tag m", b"She flew to Lisbon.").stderr

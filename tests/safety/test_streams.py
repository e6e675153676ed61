"""The standard streams of a real process: full, closed, or a terminal."""

import os
import pty
import resource
import subprocess
import sys
from contextlib import suppress
from functools import partial
from subprocess import PIPE

import pytest

TAGGER = [sys.executable, "-m", "tagger"]
UNBUFFERED = os.environ | {"PYTHONUNBUFFERED": "1"}
TITLE = "\x1b]0;title\x07"


@pytest.fixture
def data(tmp_path):
    (path := tmp_path / "a.conll").write_text("Ana B-PER\nleft O\n\n" * 20_000)
    return path


@pytest.mark.parametrize("line", ["convert {}", "opennlp", "--help"])
def test_a_short_write_is_an_error(data, tmp_path, line):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    command = [sys.executable, "-B", *TAGGER[1:], *line.format(data).split()]
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(command, stdout=out, stderr=PIPE, env=UNBUFFERED, preexec_fn=limit)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(b"Error: ")


def test_a_pipe_that_closes_within_a_write_gives_141(data):
    with subprocess.Popen([*TAGGER, "convert", data], stdout=PIPE, env=UNBUFFERED) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.wait() == 141


@pytest.mark.parametrize(
    ("descriptor", "line"), [(0, "convert -"), (0, "tag --rule N=1"), (1, "convert {}"), (1, "--version")]
)
def test_a_closed_stream_is_named(data, descriptor, line):
    done = subprocess.run([*TAGGER, *line.format(data).split()], stderr=PIPE, preexec_fn=partial(os.close, descriptor))
    assert done.returncode == 1
    assert f"Error: standard {('input', 'output')[descriptor]} is closed" in done.stderr.decode()


def test_closed_streams_that_are_not_needed_do_no_harm(data, tmp_path):
    command = [*TAGGER, "convert", data, "-o", tmp_path / "b.conll"]
    subprocess.run(command, preexec_fn=partial(os.closerange, 0, 3), check=True)
    assert (tmp_path / "b.conll").read_text().split() == data.read_text().split()


@pytest.mark.parametrize(
    "line", ["convert a", "convert a --to conll -o /dev/stdout", "score a a", f"check no{TITLE}", f"check --{TITLE}"]
)
def test_no_command_lets_text_command_a_terminal(tmp_path, line):
    (tmp_path / "a").write_text(f"Ana{TITLE} B-P{TITLE}\nleft O\n")
    screen, terminal = pty.openpty()
    subprocess.run([*TAGGER, *line.split()], stdout=terminal, stderr=terminal, cwd=tmp_path)
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", 0) as reader, suppress(OSError):  # Linux ends a terminal's output with an error.
        while part := reader.read(4096):
            shown += part
    assert b"]0;title" in shown
    assert b"\x1b" not in shown and b"\x07" not in shown

"""Runs each page's Python and shell examples in order. conftest.py holds the files and variables that they may assume.

`<!-- not run: why -->` on the line before a block leaves it out. If the comment has `commands` in backticks, only the
lines that start with one of them are left out.
"""

import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from textwrap import dedent

import pytest

from tagger.cli.app import run
from tagger.features import registry

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(
    r"(?:<!-- not run: (?P<why>[^\n]+) -->\s*)?^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```$", re.MULTILINE | re.DOTALL
)
PYTHON, SHELL = ("python", "py"), ("sh", "bash", "shell")
# Starting a process costs more than most examples do, so the usual shapes of a command line run in this one.
PLAIN_COMMAND = re.compile(r"(?:(?P<feed>(?:echo|printf|cat) [^|]*)\| *)?tagger (?P<rest>[^|;&$*>`]*)")


def examples(page):
    """Each block's language and code, which empty lines bring to its line in the page."""
    text = page.read_text("utf-8")
    for block in BLOCK.finditer(text):
        left_out = tuple(re.findall(r"`(.+?)`", block["why"] or ""))
        if block["language"] in PYTHON + SHELL and (left_out or not block["why"]):
            lines = ["" if line.startswith(left_out) else line for line in dedent(block["code"]).splitlines()]
            yield block["language"], "\n" * text.count("\n", 0, block.start("code")) + "\n".join(lines)


def in_shell(script):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    process = subprocess.run(command, input=b"", stdout=subprocess.PIPE, env=os.environ | {"PATH": path})
    assert process.returncode == 0, script.strip()
    return process.stdout


def run_plain(command):
    words = shlex.split(command["rest"], comments=True)
    given = in_shell(command["feed"]) if command["feed"] else b""
    if words[-2:-1] == ["<"]:
        words, given = words[:-2], Path(words[-1]).read_bytes()
    with pytest.MonkeyPatch.context() as patch, TemporaryFile("w+") as stdin:
        stdin.buffer.write(given)
        stdin.seek(0)
        patch.setattr(sys, "stdin", stdin)
        assert run(words) == 0, command[0]


def run_shell(code):
    lines = [line for line in code.replace("\\\n", " ").splitlines() if line.strip() and not line.startswith("#")]
    commands = [PLAIN_COMMAND.fullmatch(re.sub(r"  # .*", "", line)) for line in lines]
    if all(commands):
        for command in commands:
            run_plain(command)
    else:
        in_shell(code)


def run_page(page, variables):
    for language, code in examples(page):
        if language in PYTHON:
            exec(compile(code, page, "exec"), variables)
        else:
            run_shell(code)


@pytest.fixture(autouse=True)
def contained(monkeypatch):
    """An example reaches no network from this process, and its generators replace no other test's."""

    def refuse(*_, **__):
        pytest.fail("the example needs a network: mark it with <!-- not run: why -->")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    generators = dict(registry._classes)
    yield
    registry._classes.update(generators)


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if any(examples(page))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, variables):
    run_page(page, variables)


@pytest.mark.parametrize(
    "block",
    [
        "```python\nmodel.no_such_method()\n```",
        "- In a list:\n  ```sh\n  tagger tag ner.model --no-such-option\n  ```",
        "```sh\ntagger tag absent.model -i news.txt | cat\ntrue\n```",
        "<!-- not run: `pip` installs -->\n```sh\npip --version\ntagger tag absent.model\n```",
        "<!-- not run: a reason -->\n```sh\ntrue\n```\n\n```sh\nfalse\n```",
    ],
)
def test_a_broken_example_fails(block, variables):
    Path("page.md").write_text(block)
    with pytest.raises((AssertionError, AttributeError)):
        run_page(Path("page.md"), variables)

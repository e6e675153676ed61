"""Rules that hold for every command: its options are spelled as elsewhere, and its help is short and true."""

import pkgutil
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from textwrap import dedent

import pytest
from typer.main import get_command

from tagger.cli import commands
from tagger.cli.app import application, run
from tagger.corpora.registry import formats
from tagger.engine.learners.learner import all_learners
from tagger.features.sets import NAMED_SETS
from tagger.tasks.families import ALL_TASKS
from tests.docs.conftest import prepared  # noqa: F401 (a fixture)
from tests.docs.test_examples import ROOT, run_shell

COMMANDS = get_command(application()).commands
OPTIONS = {  # By each one's first spelling.
    name: {each.opts[0]: each for each in command.params if each.param_type_name == "option"}
    for name, command in COMMANDS.items()
}
TRAINERS = ["train", "cross-validate", "tune", "self-train"]
PLUGIN = (
    "from tagger.features import generator\n\n@generator('vowels')\ndef vowels(word):\n    return word.count('a')\n"
)


def help_of(name, capsys):
    assert run([*name.split(), "--help"]) == 0
    return capsys.readouterr().out


def test_the_overview_and_the_manual_list_every_command(capsys):
    modules = {module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)}
    assert sorted(re.findall(r"^  ([a-z][a-z-]+)  ", help_of("", capsys), re.MULTILINE)) == sorted(modules)
    manual = (ROOT / "docs/command-line.md").read_text("utf-8")
    assert re.findall(r"^\| `tagger ([a-z-]+)", manual, re.MULTILINE) == list(COMMANDS)


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"opennlp"}))
def test_a_help_is_easy_to_scan(name, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = help_of(name, capsys)
    assert max(map(len, text.splitlines())) <= 80
    assert len(COMMANDS[name].help.partition("\n")[0]) <= 60  # One line in the overview.
    assert max(section.count("\n  -") for section in text.split("\n\n")) <= 13
    for parameter in COMMANDS[name].params:
        assert parameter.help.endswith("."), parameter.name
        assert parameter.metavar or parameter.is_flag, parameter.name


def test_an_option_is_the_same_in_every_command():
    spellings, short_flags = defaultdict(set), defaultdict(set)
    for command, options in OPTIONS.items():
        for name, option in options.items():
            short_flags[min(option.opts, key=len)].add(name)
            # --output's metavar says what is written. --task lists what the command serves.
            key = (name, option.metavar) if name == "--output" else name
            text = option.help.partition(". ")[2] if name == "--task" else option.help
            if (command, name) != ("cluster", "--documents"):  # There it says what to cluster.
                spellings[key].add((*sorted(option.opts), option.metavar, option.multiple, text))
    assert {key: found for key, found in (spellings | short_flags).items() if len(found) > 1} == {}


@pytest.mark.parametrize(
    ("option", "names"),
    [
        ("--quiet", COMMANDS),
        ("--dev", ["train", "tune", "self-train", "prune"]),
        ("--seed", [*TRAINERS, "cluster"]),
        ("--threads", [*TRAINERS, "tag", "evaluate", "prune", "cluster", "suggest"]),
        ("--json", [*TRAINERS, "evaluate", "score", "check", "explain", "inspect", "prune", "corpora"]),
        ("--plugin", [*TRAINERS, "tag", "evaluate", "explain", "inspect", "features", "prune", "suggest", "export"]),
        ("--columns", COMMANDS.keys() - {"demo", "compile", "corpora", "explain", "inspect", "export", "opennlp"}),
    ],
)
def test_an_option_is_where_a_user_expects_it(option, names):
    assert [name for name in names if option not in OPTIONS[name]] == []


@pytest.mark.parametrize(
    ("option", "names"),
    [
        ("--task", ALL_TASKS),
        ("--features", NAMED_SETS),
        ("--algorithm", [learner.algorithm for learner in all_learners()]),
        ("--optimizer", [learner.optimizer for learner in all_learners() if learner.optimizer]),
    ],
)
def test_the_help_of_train_names_every_choice(option, names):
    assert set(names) <= set(re.findall(r"[\w-]+", OPTIONS["train"][option].help))


def test_the_formats_that_a_help_names_exist():
    for text in (OPTIONS["train"]["--format"].help, COMMANDS["convert"].help):
        assert set(re.split(", | or ", re.search(r"uch as (.+?)\.", text)[1])) <= formats().keys()


@pytest.fixture
def folder(prepared, tmp_path, monkeypatch):  # noqa: F811
    """The manual's files, and those that only a help names."""
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "work"))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("mine.py").write_text(PLUGIN)
    for original, copy in [("tokens.txt", "messages.txt"), ("test.mrg", "gold.mrg"), ("test.mrg", "predicted.mrg")]:
        shutil.copy(original, copy)
    assert run(["suggest", "ner.model", "news.txt", "-n", "1", "-o", "picked.conll"]) == 0


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_examples_of_a_help_run(name, folder, capsys):
    examples = dedent(help_of(name, capsys).partition("Example:\n")[2].partition("\n\n")[0])
    assert f"tagger {name}" in examples
    run_shell(examples)


def test_the_readme_lists_each_page_once():
    table = (ROOT / "README.md").read_text("utf-8").partition("## Manual")[2]
    assert sorted(re.findall(r"\(docs/(.+?)\)", table)) == sorted(page.name for page in ROOT.glob("docs/*.md"))

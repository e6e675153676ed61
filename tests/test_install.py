"""The package as users get it: built from a clean tree, installed elsewhere, run from a folder of their own."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
INSTALLED_AS = {"tagger": "tagger", "corpora": "tagger/corpora", "features": "tagger/features"}


def run(*command, **options):
    process = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def pip(*arguments):
    return run(sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation", "--no-index")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the source without the two links, which a checkout on Windows does not have either."""
    copy = tmp_path_factory.mktemp("source")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    for name in INSTALLED_AS:
        shutil.copytree(ROOT / name, copy / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for link in ("corpora", "features"):
        (copy / "tagger" / link).unlink()
    return copy


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", shutil.copytree(source, folder / "tree"), "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def git_url(source, tmp_path_factory):
    repository = shutil.copytree(source, tmp_path_factory.mktemp("git") / "tree", symlinks=True)
    for link in ("corpora", "features"):
        (repository / "tagger" / link).symlink_to(f"../{link}")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        run("git", *command, cwd=repository)
    return f"git+{repository.as_uri()}"


def test_the_wheel_holds_every_source_file_and_nothing_else(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in INSTALLED_AS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    names = zipfile.ZipFile(wheel).namelist()
    assert {name for name in names if ".dist-info/" not in name} == expected
    assert {"tagger/py.typed", "tagger/corpora/sample-train.txt"} <= expected
    assert any(name.endswith("/LICENSE") for name in names)


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_the_demo_runs_beside_a_users_own_features_py(origin, request, tmp_path):
    site, work = tmp_path / "site", tmp_path / "work"
    pip("install", request.getfixturevalue(origin), "--target", site)
    work.mkdir()
    for name in ("features.py", "corpora.py"):
        (work / name).write_text("raise SystemExit('the wrong module was imported')\n")
    # The user's folder comes first, as it does for their scripts. Dependencies come from this environment.
    options = {"cwd": work, "env": os.environ | {"PYTHONPATH": os.pathsep.join([str(work), str(site)])}}

    where = "from tagger import corpora, text, features\nfor module in corpora, text, features: print(module.__file__)"
    files = run(sys.executable, "-c", where, **options).splitlines()
    assert [Path(file).is_relative_to(site) for file in files] == [True] * 3

    output = run(site / "bin" / "tagger", "demo", **options)
    assert "F1" in output
    assert "PER" in output

"""Every relative link in the README and the manual leads to a file, and every #anchor to one of its headings."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

from tools.benchmark import measurements
from tools.benchmark.bench import MEASUREMENTS

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CODE_BLOCK = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
RELATIVE_LINK = re.compile(r"\]\((?![a-z]+:)([^)]+)\)")


def prose(page):
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub spells them. The benchmarks are published from the measurements, with a heading for each."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    found = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
    if page == ROOT / "docs/benchmarks.md":
        for module in pkgutil.iter_modules(measurements.__path__):
            import_module(f"{measurements.__name__}.{module.name}")
        found |= MEASUREMENTS.keys()
    return found


def broken_links(page):
    for link in RELATIVE_LINK.findall(prose(page)):
        name, _, anchor = link.partition("#")
        target = (page.parent / name).resolve() if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_found(tmp_path):
    (tmp_path / "other.md").write_text("## OpenNLP's `.bin` files\n\n```sh\n# comment\n```\n")
    good = ["other.md", "other.md#opennlps-bin-files", "#title", "https://example.org/a#b"]
    bad = ["absent.md", "other.md#title", "other.md#comment", "#absent"]
    (page := tmp_path / "page.md").write_text("# Title\n\n" + " ".join(f"[a]({link})" for link in good + bad))
    assert list(broken_links(page)) == bad

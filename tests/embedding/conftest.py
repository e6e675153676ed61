import random

import pytest

KINDS = {
    "person": ["Ada", "Grace", "Alan", "Edsger"],
    "verb": ["visited", "left", "painted", "praised"],
    "city": ["London", "Paris", "Zürich", "Lima"],
    "day": ["today", "yesterday", "twice", "again"],
}


@pytest.fixture(scope="session")
def kinds():
    return list(KINDS.values())


@pytest.fixture(scope="session")
def text(tmp_path_factory):
    """Sentences in which the words of one kind are used alike."""
    choose = random.Random(0).choice
    path = tmp_path_factory.mktemp("text") / "text.txt"
    lines = (" ".join(map(choose, KINDS.values())) + choose([".\n", ". "]) for _ in range(1500))
    path.write_text("".join(lines), "utf-8")
    return path

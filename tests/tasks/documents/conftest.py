import numpy as np
import pytest

import tagger

TOPICS = {
    "sport": "goal match team coach league",
    "money": "bank shares profit market tax",
    "food": "soup oven salt rice",
}
FILLER = "the a of on was very and today not new".split()  # noqa: SIM905


def made_up(count, seed):
    """Each word is filler, of the document's topic, or now and then of any topic."""
    random, names, pairs = np.random.default_rng(seed), list(TOPICS), []
    for label in random.choice(names, count, p=[0.2, 0.5, 0.3]).tolist():
        pools = [FILLER, TOPICS[label].split(), " ".join(TOPICS.values()).split()]
        pairs.append((" ".join(random.choice(pools[i]) for i in random.choice(3, 8, p=[0.45, 0.3, 0.25])), label))
    return tagger.Documents.of(pairs)


@pytest.fixture(scope="session")
def training():
    return made_up(400, 0)


@pytest.fixture(scope="session")
def held_out():
    return made_up(600, 1)


@pytest.fixture(scope="session")
def model(training):
    return tagger.train(training)

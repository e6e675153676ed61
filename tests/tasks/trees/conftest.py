import random

import pytest

import tagger
from tagger.tasks.trees.trees import Tree

PHRASES = {
    "TOP": ["S0", "S0", "S0", "NP"],
    "S0": ["NP VP .", "PP , NP VP .", "`` S , '' NP VP ."],
    "S": ["NP VP", "VP"],
    "NP": ["DT NN", "DT NN", "PRP", "PRP", "DT JJ , JJ NN", "NP PP", "NP PRN"],
    "PRN": ["-LRB- NP -RRB-"],
    "VP": ["VBD", "VBD NP", "VBD NP PP", "VBD S"],
    "PP": ["IN NP"],
}
WORDS = {
    "DT": "the a",
    "NN": "dog saw cat café walk",
    "PRP": "She it",
    "JJ": "red old",
    "VBD": "saw fed walk",
    "IN": "with on",
    "-LRB-": "(",
    "-RRB-": ")",
}


def grown(symbol, choose):
    if symbol not in PHRASES:
        return Tree(symbol, (), choose(WORDS.get(symbol, symbol).split()))
    return Tree(symbol.removesuffix("0"), tuple(grown(child, choose) for child in choose(PHRASES[symbol]).split()))


@pytest.fixture(scope="session")
def trees():
    """From a small grammar with ambiguous words and attachments, unary rules, brackets and punctuation."""
    choose = random.Random(0).choice
    return [grown("TOP", choose) for _ in range(260)]


@pytest.fixture(scope="session")
def parser(trees):
    return tagger.train(trees[:200], task="parse", iterations=8)

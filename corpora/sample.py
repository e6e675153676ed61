"""A small NER corpus that ships with the package, for the demo and for first experiments.

It is model-labelled: a language model wrote the sentences and marked their PER, ORG and LOC spans. The people in it
are fictional or historical, and its news is made up. It is too small to say anything about accuracy on real text.
"""

from pathlib import Path

from tagger.corpora.corpus import Corpus
from tagger.corpora.reading import read


def sample() -> tuple[Corpus, Corpus]:
    """The training part and the held-out part, which share no document."""
    folder = Path(__file__).parent
    return read(folder / "sample-train.txt", format="opennlp"), read(folder / "sample-held-out.txt", format="opennlp")

import os
import subprocess

import pytest

from tagger import Corpus
from tagger.corpora.sample import sample


def with_task(corpus, task):
    """The sample's sentences, with tags made up from each word's ending and name label."""
    if task == "ner":
        return corpus
    tags = [[f"{label[0]}{ord(word[-1]) % 6}" for word, label in zip(*pair, strict=True)] for pair in corpus]
    if task == "pos":
        return Corpus.of(zip((words for words, _ in corpus), tags, strict=True), task="pos")
    return Corpus.of(corpus, task="chunk", pos=[[tag[1:] for tag in sentence] for sentence in tags])


@pytest.fixture(scope="session")
def corpora():
    """For each task, data to train on and data to tag."""
    return {task: [with_task(part, task) for part in sample()] for task in ("ner", "pos", "chunk")}


@pytest.fixture(scope="session")
def java(opennlp):
    def run(*arguments, text=""):
        settings = os.environ | {"JAVA_TOOL_OPTIONS": "-Dfile.encoding=UTF-8 -XX:TieredStopAtLevel=1"}
        done = subprocess.run([opennlp, *arguments], input=text, capture_output=True, encoding="utf-8", env=settings)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run

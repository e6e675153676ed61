"""The labelled corpora, each under one name."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from tagger.corpora import Corpus, read
from tools.benchmark.bench import Bench


@dataclass(frozen=True)
class Dataset:
    title: str
    train: str
    test: str
    task: str = "ner"


DATASETS = {
    "conll2003": Dataset("CoNLL-2003", "conll2003/eng.train", "conll2003/eng.testb"),
    "conll2000": Dataset("CoNLL-2000 chunking", "conll2000/train.txt", "conll2000/test.txt", "chunk"),
    "spanish": Dataset("CoNLL-2002 Spanish", "conll2002/esp.train", "conll2002/esp.testb"),
    "dutch": Dataset("CoNLL-2002 Dutch", "conll2002/ned.train", "conll2002/ned.testb"),
    "ncbi": Dataset("NCBI disease", "ncbi-disease/train.tsv", "ncbi-disease/test.tsv"),
    "bc5cdr": Dataset("BC5CDR", "bc5cdr/train.tsv", "bc5cdr/test.tsv"),
    "wnut17": Dataset("WNUT-17", "wnut17/wnut17train.conll", "wnut17/emerging.test.annotated"),
    "ewt": Dataset(
        "UD English EWT, UPOS", "ud-en-ewt/en_ewt-ud-train.conllu", "ud-en-ewt/en_ewt-ud-test.conllu", "pos"
    ),
}


@cache
def splits(bench: Bench, name: str) -> tuple[Corpus, Corpus]:
    """The training and test splits. Only chunking sees more than the words."""
    dataset = DATASETS[name]
    train, test = (read(bench.data / file, task=dataset.task) for file in (dataset.train, dataset.test))
    if dataset.task == "chunk":
        return train, test
    return replace(train, columns={}), replace(test, columns={})


def without_documents(corpus: Corpus) -> Corpus:
    return replace(corpus, document_offsets=np.arange(len(corpus) + 1, dtype=np.int64))

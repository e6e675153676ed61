"""Document categories beside scikit-learn's TF-IDF and linear SVM."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import tagger
from tagger.tasks.documents.trainer import stratified_folds
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.rows import Row, times, within
from tools.benchmark.timing import timed

CORPORA = {"sms-spam": "sms-spam/sms.tsv", "movie_reviews": "movie_reviews"}
PEERS: dict[str, dict[str, Any]] = {
    "TF-IDF and LinearSVC": {},
    "the same, sublinear, with bigrams": {"sublinear_tf": True, "ngram_range": (1, 2)},
}
FOLDS, SINGLE_CALLS = 5, 300


def _speeds(documents: tagger.Documents, many: Callable[..., object], one: Callable[[str], object]) -> Figures:
    texts = documents.texts
    batch = min(timed(partial(many, texts))[0] for _ in range(3))
    single = min(timed(lambda: list(map(one, texts[:SINGLE_CALLS])))[0] for _ in range(3))
    return {"batch": len(texts) / batch, "single": SINGLE_CALLS / single}


@kept_on_disk
def svm(bench: Bench, corpus: str, peer: int) -> Figures:
    documents, settings = tagger.read_documents(bench.data / CORPORA[corpus]), list(PEERS.values())[peer]

    def trained(part: tagger.Documents) -> Any:
        return make_pipeline(TfidfVectorizer(**settings), LinearSVC()).fit(part.texts, part.labels.tolist())

    folds = stratified_folds(documents.labels, FOLDS, 0)
    parts = [(documents.select(folds != fold), documents.select(folds == fold)) for fold in range(FOLDS)]
    accuracy = fmean(trained(train).score(test.texts, test.labels.tolist()) for train, test in parts)
    seconds, model = timed(partial(trained, documents))
    speeds = _speeds(documents, model.predict, lambda text: model.predict([text]))
    return {"accuracy": 100 * accuracy, "training": seconds, **speeds}


@measurement
def categories(bench: Bench) -> Iterator[Row]:
    """Five stratified folds, the same for all. Speeds are from raw text, on one thread; our training calibrates too."""
    for corpus, path in CORPORA.items():
        documents = tagger.read_documents(bench.data / path)
        accuracy = 100 * tagger.cross_validate(documents, folds=FOLDS, seed=0).mean
        seconds, model = timed(partial(tagger.train, documents, threads=1))
        assert isinstance(model, tagger.Categorizer)
        ours = _speeds(documents, partial(model.categorize_many, threads=1), model.categorize)
        for number, peer in enumerate(PEERS):
            theirs = svm(bench, corpus, number)
            yield Row(f"{corpus}, accuracy", accuracy, "% correct", peer, theirs["accuracy"], within(0))
            yield Row(f"{corpus}, all texts in one call", ours["batch"], "texts/s", peer, theirs["batch"], times(2))
            yield Row(f"{corpus}, one text a call", ours["single"], "texts/s", peer, theirs["single"], times(2))
            yield Row(f"{corpus}, training", seconds, "s", peer, theirs["training"], times(1))

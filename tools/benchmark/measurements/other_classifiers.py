"""scikit-learn's classifiers on our features, beside our own learners; and grouping documents beside its k-means."""

import warnings
from collections.abc import Iterator
from functools import partial
from statistics import mean
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, normalized_mutual_info_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import tagger
from tagger.corpora.documents import Documents
from tagger.sklearn import DocumentVectorizer, SequenceTagger, TokenClassifier, TokenVectorizer
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import splits
from tools.benchmark.rows import Row
from tools.benchmark.timing import timed

NAMES = ("k-nearest neighbours", "Linear SVM", "Decision tree", "Gradient boosting", "Multi-layer perceptron")
LANGUAGES = ("deu", "dan", "ron", "por_PT", "ukr", "bul", "est", "lit", "ind", "swh", "eus", "cym")

# The settings were chosen on every fifth sentence of testa, and on a fifth of the training messages.
_Neighbours = partial(KNeighborsClassifier, metric="cosine", weights="distance")
_Boosting = partial(GradientBoostingClassifier, max_depth=6, max_features=0.05, init="zero", random_state=0)
_Perceptron = partial(MLPClassifier, (64,), learning_rate_init=0.005, max_iter=6, random_state=0)
FOR_TOKENS = (
    TokenClassifier(_Neighbours(5)),
    TokenClassifier(LinearSVC(C=1, random_state=0)),
    TokenClassifier(DecisionTreeClassifier(random_state=0), TokenVectorizer(cutoff=2)),
    TokenClassifier(_Boosting(learning_rate=0.05, min_samples_leaf=5), TokenVectorizer(select="information-gain:2000")),
    TokenClassifier(_Perceptron(), TokenVectorizer(cutoff=3)),
)
FOR_DOCUMENTS = (
    make_pipeline(DocumentVectorizer(weighting="contrast"), _Neighbours(3)),
    make_pipeline(DocumentVectorizer(weighting="contrast", cutoff=2), LinearSVC(C=10, random_state=0)),
    make_pipeline(DocumentVectorizer(weighting="presence"), DecisionTreeClassifier(random_state=0)),
    make_pipeline(DocumentVectorizer(weighting="contrast", cutoff=2), _Boosting(n_estimators=200)),
    make_pipeline(DocumentVectorizer(cutoff=2), _Perceptron()),
)


class _Categorizer:
    def fit(self, texts: list[str], labels: list[str]) -> None:
        self.model: Any = tagger.train(Documents.of(zip(texts, labels, strict=True)), task="categorize", threads=1)

    def predict(self, texts: list[str]) -> Any:
        return self.model.categorize_many(texts, threads=1)


@measurement
def other_classifiers(bench: Bench) -> Iterator[Row]:
    """Our default beside scikit-learn's classifiers on our features: one thread, one seed, from text to labels."""
    train, test = splits(bench, "conll2003")
    messages = tagger.read_documents(bench.data / "sms-spam/sms.tsv")
    is_held_out = np.arange(len(messages)) % 5 == 0
    sentences, texts = (train[::10], test[::3]), (messages.select(~is_held_out), messages.select(is_held_out))
    for work, unit, estimators, parts, score in (
        (
            "A tenth of CoNLL-2003, a third of its test split",
            "F1",
            (SequenceTagger(threads=1), *FOR_TOKENS),
            sentences,
            _f1,
        ),
        ("SMS spam, a fifth held out", "% correct", (_Categorizer(), *FOR_DOCUMENTS), texts, accuracy_score),
    ):
        ours, *others = (_figures(estimator, parts, score) for estimator in estimators)
        for name, (theirs, times) in zip(NAMES, others, strict=True):
            yield Row(work, ours[0], unit, name, theirs, note=f"fit and predict: {times}; ours {ours[1]}")


@measurement
def document_groups(bench: Bench) -> Iterator[Row]:
    """`cluster_documents` beside scikit-learn's `TfidfVectorizer` and `KMeans`, on one thread. Means of three seeds."""
    news = (bench.data / "unlabelled/bbc.raw.txt").read_text("utf-8").splitlines()
    lines = {name: (bench.data / f"udhr2/{name}.txt").read_text("utf-8").splitlines() for name in LANGUAGES}
    paragraphs, truth = zip(*((line, name) for name in lines for line in lines[name] if len(line) > 50), strict=True)

    def ours(texts: Any, size: int, seed: int) -> Any:
        return tagger.cluster_documents(texts, size, seed=seed, threads=1).groups

    def theirs(texts: Any, size: int, seed: int) -> Any:
        return KMeans(size, random_state=seed).fit_predict(
            TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(texts)
        )

    agreements, seconds = [], []
    with threadpool_limits(1):
        for group in (ours, theirs):
            found = (group(paragraphs, len(LANGUAGES), seed) for seed in range(3))
            agreements.append(mean(100 * normalized_mutual_info_score(truth, groups) for groups in found))
            seconds.append(mean(timed(partial(group, news, 10, seed))[0] for seed in range(3)))
    yield Row("Ten groups of the BBC's paragraphs", seconds[0], "s", "scikit-learn", seconds[1])
    note = f"scikit-learn: {agreements[1]:.1f}"
    yield Row("UDHR paragraphs in 12 languages: normalised mutual information", agreements[0], "%", note=note)


def _figures(estimator: Any, parts: Any, score: Any) -> tuple[float, str]:
    (X, y), (X_test, y_test) = (map(list, zip(*part, strict=True)) for part in parts)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        estimator.fit(X[:50], y[:50]), estimator.predict(X[:5])  # Loads the kernels.
        fitting, _ = timed(lambda: estimator.fit(X, y))
        predicting, predicted = timed(lambda: estimator.predict(X_test))
    return 100 * score(y_test, predicted), f"{fitting:.2f} s and {predicting:.3f} s"


def _f1(gold: Any, predicted: Any) -> float:
    return tagger.score(*(tagger.Corpus.of(zip(gold, labels, strict=True)) for labels in (gold, predicted))).f1

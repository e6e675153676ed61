"""The bundled English pipeline beside spaCy's large one."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tagger
from tagger import Corpus, english
from tagger.evaluation.universal import score_analysis
from tagger.tasks.treebank.reading import Treebank
from tagger.tasks.treebank.scoring import text_of
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.measurements.treebank import on_gold_words
from tools.benchmark.rows import Row, ahead, at_least, times, under
from tools.benchmark.timing import timed

PEER = "en_core_web_lg"
ENTITIES = {"UNER EWT": ("uner-en-ewt/en_ewt-ud-test.iob2", 77), "CoNLL-2003": ("conll2003/eng.testb", 80)}
TREEBANKS = {"EWT": "ud-en-ewt/en_ewt-ud-test.conllu", "GUM": "gum-open/gum-open-test.conllu.gz"}
FROM_SPACY = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}
TEXTS, PEERS_TEXTS = 10_000, 300


@measurement
def english_model(bench: Bench) -> Iterator[Row]:
    """`en` on given tokens of test splits, and on raw news with one thread. spaCy's labels are mapped, to its cost."""
    model, theirs = tagger.load("en", kind=tagger.Pipeline, warm=True), peer(bench)
    for name, (file, least) in ENTITIES.items():
        score = 100 * model.evaluate(_entities(bench.data / file)).f1
        yield Row(f"{name}: PER, ORG and LOC", score, "F1", PEER, theirs[name], at_least(least))
    for name, file in TREEBANKS.items():
        tags, _, lemmas = on_gold_words(tagger.Pipeline(model.models[:3]), bench.data / file)
        yield Row(f"{name}: tags", tags, "% correct", PEER, theirs[f"{name} upos"], ahead())
        yield Row(f"{name}: lemmas", lemmas, "% correct", PEER, theirs[f"{name} lemma"], ahead())
    yield Row("CoNLL-2000: chunks", 100 * model.evaluate(tagger.read(bench.data / "conll2000/test.txt")).f1, "F1")
    texts = _news(bench)[:TEXTS]
    seconds, found = timed(lambda: model.annotate_many(texts, threads=1))
    tokens = sum(len(each.token_starts) for each in found)
    yield Row("Entities", tokens / seconds, "tokens/s", f"{PEER}, whole", theirs["speed"], times(50))
    further, _ = timed(lambda: [len(layer.labels) for layer in found[0]])  # Reading one text's runs them for all.
    yield Row("Every layer", tokens / (seconds + further), "tokens/s", f"{PEER}, whole", theirs["speed"], times(50))
    yield Row("File", english.FILE.stat().st_size / 1e6, "MB", target=under(15))


@kept_on_disk
def peer(bench: Bench) -> Figures:
    import spacy
    from spacy.tokens import Doc

    nlp, figures = spacy.load(os.environ.get("TAGGER_VECTORS", PEER)), {}

    def tokens_of(corpus: Corpus) -> list[Any]:
        return list(nlp.pipe(Doc(nlp.vocab, words) for words, _ in corpus))

    for name, (file, _) in ENTITIES.items():
        gold = _entities(bench.data / file)
        found = [
            [f"{each.ent_iob_}-{FROM_SPACY[each.ent_type_]}" if each.ent_type_ in FROM_SPACY else "O" for each in doc]
            for doc in tokens_of(gold)
        ]
        predicted = Corpus.of(zip((words for words, _ in gold), found, strict=True), task="ner")
        figures[name] = 100 * tagger.score(gold, predicted).f1
    for name, file in TREEBANKS.items():
        truth = text_of(Treebank.of(bench.data / file, "test"))[1]
        tokens = (token for doc in tokens_of(tagger.read(bench.data / file)) for token in doc)
        words = [word._replace(upos=it.pos_, lemma=it.lemma_) for word, it in zip(truth.words, tokens, strict=True)]
        counts = score_analysis(truth, truth._replace(words=words)).counts
        figures |= {f"{name} {figure}": 100 * counts[figure].f1 for figure in ("upos", "lemma")}
    seconds, docs = timed(lambda: list(nlp.pipe(_news(bench)[:PEERS_TEXTS])))
    return figures | {"speed": sum(map(len, docs)) / seconds}


def _entities(path: Path) -> Corpus:
    corpus = tagger.read(path)
    assert corpus.labels is not None
    return corpus.with_labels(corpus.labels.map(lambda label: "O" if label.endswith("MISC") else label), "ner")


def _news(bench: Bench) -> list[str]:
    return list(filter(None, (bench.data / "unlabelled/bbc.raw.txt").read_text("utf-8").split("\n")))

"""Rebuild the bundled English pipeline from openly licensed corpora, in a few minutes."""

import argparse
import logging
import os
from dataclasses import replace
from pathlib import Path
from random import Random

import tagger
from tagger import Corpus, Model, english
from tagger.embedding.clusters import Clusters
from tagger.embedding.vectors import Vectors
from tagger.text import Cutter
from tagger.workflows.analysis.inspection import CREDITS
from tools.english.chunks import chunked, sound_trees
from tools.english.entities import Document, converted, entity_sources, with_split_hyphens

CLUSTERED_WORDS, VECTOR_WORDS = 100_000, 25_000
SIZES = {"pos": "3.4MB", "chunk": "1.3MB", "ner": "6.8MB"}  # Features and lemmas take the rest of 15 MB.
TREEBANKS = "ud-en-ewt/en_ewt-ud-train.conllu", "gum-open/gum-open-train.conllu.gz"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.english", description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("TAGGER_DATA"), help="default: $TAGGER_DATA")
    parser.add_argument("--output", type=Path, default=english.FILE, help="default: the bundled file")
    arguments = parser.parse_args()
    if arguments.data is None or not arguments.data.is_dir():
        parser.error("give the folder of the corpora with --data or TAGGER_DATA")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    clusters, vectors = word_classes(arguments.data)
    models = [*of_treebanks(arguments.data, clusters)]
    models += chunker(arguments.data, models[0]), entity_finder(arguments.data, clusters, vectors)
    joined(models).save(arguments.output)
    print(f"Wrote {arguments.output}: {arguments.output.stat().st_size:,} bytes.")


def word_classes(data: Path) -> tuple[Clusters, Vectors]:
    vectors = tagger.learn_vectors(sorted(data.glob("wikipedia/*.gz")), min_count=5, max_words=CLUSTERED_WORDS)
    first = slice(VECTOR_WORDS)
    return tagger.cluster(vectors), Vectors(vectors.words[first], vectors.rows[first], vectors.matrix[first])


def of_treebanks(data: Path, clusters: Clusters) -> tuple[Model, Model, Model]:
    """The models of tags, features and lemmas."""
    files = [data / name for name in TREEBANKS]
    tags = tagger.prune(tagger.train(tagger.read(files, label="upos"), clusters=clusters), SIZES["pos"])
    features, lemmas = (tagger.train(tagger.read(files, task=task, partial=True)) for task in ("morph", "lemma"))
    return tags, features, lemmas


def chunker(data: Path, tags: Model) -> Model:
    """It learns from predicted tags, as it will meet them."""
    pairs = list(map(chunked, sound_trees(data / "masc/trees.mrg.gz")))
    corpus = Corpus.of(pairs, task="chunk", pos=tags.tag_many([words for words, _ in pairs]))
    return tagger.prune(tagger.train(corpus), SIZES["chunk"])


def entity_finder(data: Path, clusters: Clusters, vectors: Vectors, held_out: tuple[str, ...] = ()) -> Model:
    """Settings are chosen by the scores on whole sources that are `held_out`."""
    random = Random(0)

    def corpus_of(documents: list[Document]) -> Corpus:
        return Corpus.from_documents(
            [with_split_hyphens(each) if random.random() < 0.5 else each for each in documents], task="ner"
        )

    gold = [each for name, documents in entity_sources(data).items() if name not in held_out for each in documents]
    silver = converted(tagger.read(data / "silver/wikipedia.conll.gz"))
    model = tagger.train(corpus_of(gold), silver=corpus_of(silver), clusters=clusters, vectors=vectors)
    return tagger.prune(model, SIZES["ner"])


def joined(models: list[Model]) -> tagger.Pipeline:
    """All cut text by the rules, with the treebanks' conventions, so each layer alone has the same tokens."""
    cutter = Cutter(replace(models[0].cutter.conventions, split_hyphens=True))
    *others, last = (replace(model, cutter=cutter) for model in models)
    notice = english.FILE.with_name("NOTICE").read_text("utf-8")
    return tagger.Pipeline([*others, replace(last, record={**last.record, CREDITS: notice})])


if __name__ == "__main__":
    main()

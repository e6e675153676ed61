"""Training with hundreds of labels: a treebank's UPOS and FEATS columns, joined."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from tagger.corpora import Column, Corpus, write
from tools.benchmark import ours
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.peers import recipe
from tools.benchmark.rows import Row, times, under

TREEBANKS = {"French": "ud-fr-sequoia/fr_sequoia-ud-train.conllu", "Turkish": "ud-tr-imst/tr_imst-ud-train.conllu"}


@measurement
def many_labels(bench: Bench) -> Iterator[Row]:
    """`tagger train` on joined UPOS and FEATS labels, whole process."""
    for language in TREEBANKS:
        corpus, data = _corpus(bench, language), bench.scratch / "joined.conll"
        write(corpus, data)
        usage = ours.train_command(data, bench.scratch / "joined.model", "--task", "pos")
        work = f"Train on {language}, {len(_labels(corpus))} labels"
        note = "the recipe's time is scaled from its quickest iteration on a part that has every label"
        yield Row(work, usage.seconds, "s", "recipe", scaled_recipe(bench, language)["seconds"], times(15), note)
        yield Row(f"{work}, peak memory", usage.megabytes, "MB", target=under(2000))


@kept_on_disk
def scaled_recipe(bench: Bench, language: str) -> Figures:
    """A full run could take hours, so time a part and scale by tokens.

    An iteration's cost depends on how many labels there are, not on where they fall, so the part gets each in turn.
    """
    corpus = _corpus(bench, language)
    part = corpus[:200]
    part = part.with_labels(Column.of(list(islice(cycle(_labels(corpus)), len(part.words)))))
    iteration = recipe.train(bench, part, iterations=2)["iteration"]
    return {"seconds": iteration * recipe.ITERATIONS * len(corpus.words) / len(part.words)}


def _corpus(bench: Bench, language: str) -> Corpus:
    blocks = (bench.data / TREEBANKS[language]).read_text(encoding="utf-8").strip().split("\n\n")
    tables = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    words = ([row for row in rows if row[0].isdigit()] for rows in tables)
    samples = [([row[1] for row in rows], [f"{row[3]}|{row[5]}" for row in rows]) for rows in words]
    return Corpus.of(samples, task="pos")


def _labels(corpus: Corpus) -> Sequence[str]:
    assert corpus.labels is not None
    return corpus.labels.vocabulary

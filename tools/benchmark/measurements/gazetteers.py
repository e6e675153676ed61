"""What a million listed phrases cost, and what real lists buy."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import tagger
from tagger.embedding.gazetteers import read_gazetteer
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.datasets import DATASETS
from tools.benchmark.rows import Row, under
from tools.benchmark.timing import run, timed

MILLION = 1_000_000
TYPES = ("person", "place", "organisation", "work")


def made_up_lists(bench: Bench) -> Path:
    """A million distinct phrases of one to four capitalised words from the text to be tagged, so that many match."""
    tokens = [token for token in chain.from_iterable(unlabelled.sentences(bench, MILLION)) if token[0].isupper()]
    words, chance, phrases = sorted(set(tokens)), random.Random(0), dict[str, None]()
    while len(phrases) < MILLION:
        phrases[" ".join([chance.choice(tokens), *chance.choices(words, k=chance.choice((0, 1, 1, 1, 2, 3)))])] = None
    (folder := bench.scratch / "made-up-lists").mkdir(exist_ok=True)
    for number, name in enumerate(TYPES):
        (folder / f"{name}.txt").write_text("\n".join(list(phrases)[number :: len(TYPES)]), "utf-8")
    return folder


@measurement
def gazetteer_speed(bench: Bench) -> Iterator[Row]:
    """Tagging with a caseless gazetteer of a million phrases, against the default model."""
    seconds, gazetteer = timed(partial(read_gazetteer, made_up_lists(bench), caseless=True))
    yield Row("Read a million phrases", seconds, "s", target=under(2))
    listed = bench.scratch / "listed.model"
    tagger.train(tagger.read(ours.conll2003(bench)), gazetteer=gazetteer).save(listed)
    sentences = unlabelled.sentences(bench, MILLION)

    def first_call(path: Path) -> float:
        return timed(lambda: tagger.load(path).tag(["Paris"]))[0]

    def tag_many(path: Path) -> float:
        (model := tagger.load(path)).tag(["Paris"])
        return timed(lambda: model.tag_many(sentences, threads=1))[0]

    def command(text: Path, path: Path) -> float:
        return run(ours.TAGGER, "tag", path, "--format", "tokens", "--to", "opennlp", stdin=text).seconds

    def slowdown(work: str, seconds_for: Callable[[Path], float]) -> Row:
        rounds = [(seconds_for(listed), seconds_for(ours.default_model(bench))) for _ in range(3)]
        slow, quick = map(min, zip(*rounds, strict=True))
        return Row(work, slow / quick, "times", target=under(1.5), note=f"{slow:.2f} s against {quick:.2f} s")

    note = f"the model has {listed.stat().st_size / 1e6:.0f} MB"
    yield Row("Load the model and index them", min(first_call(listed) for _ in range(3)), "s", note=note)
    yield slowdown("Time of `tag_many` with them, one thread", tag_many)
    yield slowdown("Time of `tagger tag` with them, all the text", partial(command, unlabelled.tokens_file(bench)))
    yield slowdown("Time of `tagger tag` with them, one sentence", partial(command, ours.one_sentence(bench)))


def real_lists(bench: Bench) -> Path:
    """NLTK's places, nationalities and first names. One of its files is in Latin-1."""
    (folder := bench.scratch / "real-lists").mkdir(exist_ok=True)
    for path in chain((bench.data / "gazetteers").glob("*.txt"), (bench.data / "names").glob("*.txt")):
        encoding = "latin-1" if path.name == "isocountries.txt" else "utf-8"
        (folder / path.name).write_text(path.read_text(encoding), "utf-8")
    return folder


@measurement
def gazetteer_gain(bench: Bench) -> Iterator[Row]:
    """What 9,000 first names, places and nationalities add to the default model."""
    lists = real_lists(bench)
    for name, sentences in (("conll2003", 200), ("conll2003", None), ("wnut17", None)):
        title = DATASETS[name].title + (f", first {sentences} sentences" if sentences else "")
        without = ours.trained(bench, name, sentences=sentences).score
        for kind, caseless in (("lists", False), ("caseless lists", True)):
            outcome = ours.trained(bench, name, sentences=sentences, gazetteer=lists, caseless=caseless)
            yield Row(f"{title}, with {kind}", outcome.score, "F1", "ours, without", without, note=outcome.spread)

"""Tagging speed and memory, with the default CoNLL-2003 model on text that it has not seen."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import tagger
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.peers import opennlp, recipe
from tools.benchmark.rows import Row, times, under
from tools.benchmark.timing import timed

MILLION = 1_000_000
SPEED = "M tokens/s"


def bulk_speed(bench: Bench, path: Path | None = None, **options: Any) -> float:
    return _best_speed(bench, path, lambda model, sentences: model.tag_many(sentences, **options))


def _best_speed(bench: Bench, path: Path | None, tag: Callable[[tagger.Model, list[list[str]]], object]) -> float:
    """The best of three runs, each on a newly loaded model, which has met none of the words."""

    def once() -> float:
        model, sentences = tagger.load(path or ours.default_model(bench)), unlabelled.sentences(bench, MILLION)
        seconds, _ = timed(lambda: tag(model, sentences))
        return sum(map(len, sentences)) / seconds / MILLION

    return max(once() for _ in range(3))


@measurement
def tag_many(bench: Bench) -> Iterator[Row]:
    """`tag_many` on a million tokens, strings in and out."""
    theirs = recipe.tagging(bench, MILLION)["speed"]
    yield Row("`tag_many`", bulk_speed(bench), SPEED, "recipe", theirs, times(20))
    yield Row("`tag_many`, one thread", bulk_speed(bench, threads=1), SPEED, "recipe", theirs)


@measurement
def tag_one(bench: Bench) -> Iterator[Row]:
    """`tag` on the same million tokens, one sentence a call."""
    speed = _best_speed(bench, None, lambda model, sentences: [model.tag(words) for words in sentences])
    yield Row("`tag`, one sentence a call", speed, SPEED, "recipe", recipe.tagging(bench, MILLION)["speed"], times(5))


@measurement
def short_texts(bench: Bench) -> Iterator[Row]:
    """Spans and entities of 12-word queries, one a call and all at once, against plain tagging of the same words."""
    model, words = tagger.load(ours.default_model(bench)), list(chain(*unlabelled.sentences(bench, 1_200_000)))
    queries = [words[start : start + 12] for start in range(0, len(words), 12)][:100_000]
    texts = list(map(" ".join, queries))

    def slowdown(work: str, call: Callable[[], object], plain: Callable[[], object], most: float) -> Row:
        slow, quick = map(min, zip(*((timed(call)[0], timed(plain)[0]) for _ in range(5)), strict=True))
        return Row(work, slow / quick, "times", target=under(most), note=f"{slow:.2f} s against {quick:.2f} s")

    def tag() -> object:
        return [model.tag(query) for query in queries[:10_000]]

    yield slowdown("`spans` against `tag`", lambda: [model.spans(query) for query in queries[:10_000]], tag, 2.5)
    yield slowdown("`annotate` against `tag`", lambda: [model.annotate(t).entities for t in texts[:10_000]], tag, 4)
    work = "`annotate_many(...).table()` against `tag_many`"
    yield slowdown(work, lambda: model.annotate_many(texts).table(), lambda: model.tag_many(queries), 2.5)


@measurement
def tag_stream(bench: Bench) -> Iterator[Row]:
    """`tagger tag` on all of the unlabelled text, whole process: its time, and whether its memory stays flat."""
    theirs = opennlp.tagging(bench)["seconds"]
    options = ["--format", "tokens", "--to", "opennlp"]
    whole = ours.tag_command(bench, unlabelled.tokens_file(bench), *options)
    yield Row("Tag tokenised text", whole.seconds, "s", "OpenNLP GIS", theirs, times(15))

    raw = ours.tag_command(bench, unlabelled.raw_file(bench), "--format", "lines", "--to", "opennlp")
    yield Row("Tag raw text", raw.seconds, "s", "OpenNLP GIS", theirs, times(15), "OpenNLP is given tokens")

    (longer := bench.scratch / "thrice.txt").write_bytes(unlabelled.tokens_file(bench).read_bytes() * 3)
    thrice = ours.tag_command(bench, longer, *options)
    note = f"{thrice.megabytes:.0f} MB against {whole.megabytes:.0f} MB"
    growth = thrice.megabytes / whole.megabytes
    yield Row("Peak memory, the text three times over once", growth, "times", target=under(1.2), note=note)


@measurement
def tag_records(bench: Bench) -> Iterator[Row]:
    """`tagger tag` on the unlabelled text as records with ids, whole process, beside the same text as plain lines."""
    import pandas

    lines = ours.tag_command(bench, unlabelled.raw_file(bench), "--format", "lines")
    frame = pandas.DataFrame({"text": unlabelled.raw_file(bench).read_text("utf-8").split("\n")}).reset_index(
        names="id"
    )
    writers: dict[str, Callable[[Any, Path], object]] = {
        "jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
        "csv": lambda rows, path: rows.to_csv(path, index=False),
        "parquet": lambda rows, path: rows.to_parquet(path),
    }
    for format, write in writers.items():
        write(frame, once := bench.scratch / f"once.{format}")
        write(pandas.concat([frame] * 3), thrice := bench.scratch / f"thrice.{format}")
        short, long = ours.tag_command(bench, once), ours.tag_command(bench, thrice)
        note = f"{short.megabytes:.0f} MB, and {long.megabytes:.0f} MB for three times the records"
        yield Row(f"Tag records, {format}", short.seconds, "s", "plain lines", lines.seconds, times(0.5), note)

"""Distillation: a teacher labels text, all of it or what the student picks, and the student learns from that."""

import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from time import perf_counter
from typing import Any

from tagger.api import File, resolve_corpus, token_data, train
from tagger.corpora import Column, Corpus
from tagger.corpora.corpus import spaced_out
from tagger.corpora.standoff.alignment import token_places
from tagger.corpora.tasks import SPAN_TASKS
from tagger.evaluation import score
from tagger.support.arrays import Offsets
from tagger.support.errors import TaggerError, check_number, log
from tagger.tasks.tokens.inputs import Data, as_corpus, as_dev
from tagger.tasks.tokens.model import Model
from tagger.text import Cutter
from tagger.text.cutter import CHARACTERS, GAP
from tagger.text.strings import text_of
from tagger.workflows.labelling.pool import Unlabelled, as_pool
from tagger.workflows.labelling.suggesting import suggest
from tagger.workflows.labelling.teacher import SavedLabels, Teacher, on_tokens

_PASSAGE_TOKENS = 300  # A longer document goes to the teacher in parts, which end with a sentence.
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 20_000  # Of the tokens that the teacher labels.
_TIMED_PASSAGES = 2000


def train_student(
    teacher: Teacher,
    unlabelled: Unlabelled,
    data: Data | None,
    dev: Data | None,
    labels: File | None,
    budget: int | None,
    rounds: int,
    rename: Mapping[str, str],
    options: dict[str, Any],
) -> Model:
    """Do the work of `distill`, which describes the parameters."""
    check_number("budget", budget, 1, sys.maxsize)
    check_number("rounds", rounds, 1, 1000, required=True)
    task = options.pop("task", None)
    gold = None if data is None else as_corpus(resolve_corpus(data, "train", task), task, {})
    task = task or (gold and gold.task) or "ner"
    if task not in SPAN_TASKS:
        raise TaggerError(f"distill is for spans, such as entities, and not for the task {task}.")
    if gold is None and options.get("weights") is not None:
        raise TaggerError("--weights are for the sentences of gold data. Give some, or leave them out.")
    scored = as_dev(dev, options.pop("dev_columns", None), task, ())
    with _resumable(labels) as path:
        saved = SavedLabels(teacher, path)
        run = _Distillation(saved, gold, rename, options | {"task": task})
        first = run.student()  # It settles how text is cut, and a bad option fails before the teacher is paid.
        cutter = first.cutter if first else _cutter_of(options)
        if first and first.inputs:
            raise TaggerError(
                f"the student reads the column {first.inputs[0]!r}, which raw text lacks. Change --features."
            )
        passages = _passages(unlabelled, cutter)
        run.label(passages, cutter, budget, rounds, first)
        run.check_renaming()
        if not (silver := run.silver()) or not len(silver.spans()):
            raise TaggerError("the teacher found no span to learn from. Give more text or budget, or check --rename.")
        if not run.learnable_types():
            raise TaggerError(run.differing_types())
        teacher_dev = scored and _teacher_score(SavedLabels(teacher, dev_labels(path)), scored, rename)
        model = run.student(silver, dev=scored)
        assert model is not None
    answers = saved.answers.values()
    facts = {
        "teacher": teacher.public_name,
        "tokens": saved.tokens,
        "held_out_tokens": sum(each.tokens for each in answers if each.held_out),
        "agreement": run.agreement(model),
        "teacher_dev": teacher_dev,
        "student_dev": scored and model.evaluate(scored).f1,
        "teacher_speed": saved.tokens / max(sum(each.seconds for each in answers), 1e-9),
        "student_speed": _speed(model, dict(islice(passages.items(), _TIMED_PASSAGES)), options.get("threads")),
    }
    return replace(model, record={**model.record, "distillation": facts})


def dev_labels(labels: Path) -> Path:
    """Where the teacher's labels of the dev data are saved: apart, so that nobody trains on them."""
    return labels.with_suffix(f".dev{labels.suffix}")


@dataclass
class _Distillation:
    saved: SavedLabels
    gold: Corpus | None
    rename: Mapping[str, str]
    options: dict[str, Any]

    def silver(self, held_out: bool = False) -> Corpus | None:
        """The teacher's labels to learn from, or else those that are held out, with their types renamed."""
        pairs = [
            (text, [(start, end, new) for start, end, old in each.spans if (new := self.rename.get(old, old)) != "O"])
            for text, each in self.saved.answers.items()
            if each.held_out == held_out
        ]
        return Corpus.of(pairs, task=self.options["task"]) if pairs else None

    def student(self, silver: Corpus | None = None, dev: Corpus | None = None) -> Model | None:
        """A model of the gold data and this silver data, unless they have nothing to learn from."""
        model: Model | None = None
        if self.gold is not None:
            model = train(self.gold, silver=silver, dev=dev, **self.options)
        elif silver and len(silver.spans()):
            model = train(silver, dev=dev, **self.options)
        return model

    def label(
        self, passages: dict[str, int], cutter: Cutter, budget: int | None, rounds: int, first: Model | None
    ) -> None:
        """Have the teacher label the held-out text, and then the rest, or as much as the budget allows."""
        saved = self.saved
        if saved.answers:
            log.info(f"Going on from the {saved.tokens:,} labelled tokens in {saved.path}.")
        planned = min(budget or sys.maxsize, sum(passages.values()))
        shuffled = {text: passages[text] for text in sorted(passages, key=lambda text: zlib.crc32(text.encode()))}
        if all(each.held_out for each in saved.answers.values()):
            held = self._fitting(shuffled, min(int(planned * _HELD_OUT_SHARE), _MOST_HELD_OUT))
            saved.ask(held, cutter, held_out=True, later=max(0, planned - saved.tokens - sum(held.values())))
        if self._types() - self.learnable_types():  # Said early, while little has been spent.
            log.warning(self.differing_types())
        rest = {text: size for text, size in passages.items() if text not in saved.answers}
        if budget is None or saved.tokens + sum(rest.values()) <= budget:
            saved.ask(rest, cutter)
            return
        if not rest:
            return
        pool = Corpus.of([(text, []) for text in rest])
        sentence_size = len(pool.words) / len(pool)
        for number in range(1, rounds + 1):
            target = budget * number // rounds
            if target - saved.tokens < sentence_size:
                continue
            student = self.student(silver) if self.learnable_types() and (silver := self.silver()) else first
            if student is None:
                offered = shuffled
            else:
                count = min(len(pool), int(2 * (target - saved.tokens) / sentence_size))
                offered = self._suggested(student, pool, count)
            picked = self._fitting(offered, target)
            log.info(f"Round {number} of {rounds}: {sum(picked.values()):,} tokens for the teacher.")
            saved.ask(picked, cutter, later=budget - target)

    def agreement(self, model: Model) -> float | None:
        """The F1 against the teacher's held-out labels, over the types that could be learned from it."""
        if not (held := self.silver(held_out=True)) or not len(held.spans()):
            return None
        types = self.learnable_types()
        counts = [each for name, each in score(held, model.predict(held)).labels.items() if name in types]
        spans = sum(each.gold + each.predicted for each in counts)
        return 2 * sum(each.correct for each in counts) / spans if spans else None

    def check_renaming(self) -> None:
        if (found := self._given_types()) and (unused := self.rename.keys() - found):
            log.warning(
                f"--rename names {', '.join(sorted(unused))}, but the teacher gave only {', '.join(sorted(found))}."
            )

    def _given_types(self) -> set[str]:
        return {label for each in self.saved.answers.values() for _, _, label in each.spans}

    def _types(self) -> set[str]:
        return {self.rename.get(label, label) for label in self._given_types()} - {"O"}

    def _gold_types(self) -> set[str]:
        return {span.label for span in self.gold.spans()} if self.gold else set()

    def learnable_types(self) -> set[str]:
        """The teacher's types so far. Beside gold data, only the gold's are learned."""
        return self._types() & self._gold_types() if self.gold else self._types()

    def differing_types(self) -> str:
        new, known = (", ".join(sorted(each)) for each in (self._types() - self._gold_types(), self._gold_types()))
        return (
            f"The gold data has {known}, so the teacher's {new} cannot be learned. Match types with --rename OLD=NEW."
        )

    def _fitting(self, offered: dict[str, int], target: int) -> dict[str, int]:
        """The first new texts that together keep the labelled tokens within `target`."""
        room, taken = target - self.saved.tokens, {}
        for text, size in offered.items():
            if size <= room and text not in self.saved.answers:
                taken[text], room = size, room - size
        return taken

    def _suggested(self, student: Model, pool: Corpus, count: int) -> dict[str, int]:
        done = Corpus.of([(text, []) for text in self.saved.answers]) if self.saved.answers else None
        try:
            texts = suggest(student, pool, count, exclude=done, threads=self.options.get("threads")).texts
        except TaggerError:  # Only repeats of labelled sentences are left.
            return {}
        assert texts is not None
        return {
            text: int(end - first)
            for text, (first, end) in zip(texts.strings, pairwise(texts.token_offsets), strict=True)
        }


@contextmanager
def _resumable(labels: File | None) -> Iterator[Path]:
    """The file for the teacher's labels. If the run stops, a notice says how to go on from it."""
    path = Path(mkdtemp(prefix="tagger-"), "silver.jsonl") if labels is None else Path(labels)
    if path.suffix != ".jsonl":
        raise TaggerError(f"{path}: the teacher's labels are saved as JSON Lines. End the name in .jsonl.")
    size, is_kept = _size(path), False
    try:
        yield path
    except BaseException:
        if is_kept := _size(path) > size:
            how = "Run again" if labels else f"Run again with labels={str(path)!r}"
            log.warning(f"The teacher's labels so far are in {path}. {how} to go on from there.")
        raise
    finally:
        if labels is None and not is_kept:
            rmtree(path.parent)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _cutter_of(options: dict[str, Any]) -> Cutter:
    """How text is cut when there is no gold data to learn that from."""
    chosen = {name: options.get(name) for name in ("tokenizer", "sentences")}
    if not any(chosen.values()):
        return Cutter()
    return token_data([(["."], ["O"])], "ner", **chosen).cutter


def _runs(sentences: Offsets, documents: Offsets) -> Iterator[tuple[int, int]]:
    """The first token and the end of each passage: a document, or some whole sentences of a long one."""
    for first, end in pairwise(documents.tolist()):
        start = int(sentences[first])
        for left, right in pairwise(sentences[first : end + 1].tolist()):
            if left > start and right - start > _PASSAGE_TOKENS:
                yield start, left
                start = left
        yield start, int(sentences[end])


def _laid_out(corpus: Corpus) -> tuple[str, Offsets, Offsets]:
    """A corpus as one text, with where each token starts and ends in it."""
    texts = corpus.texts or spaced_out(corpus)
    return GAP.join(texts.strings), *token_places(replace(corpus, texts=texts))


def _passages(unlabelled: Unlabelled, cutter: Cutter) -> dict[str, int]:
    """Each distinct passage, with its number of tokens."""
    passages: dict[str, int] = {}
    for block in as_pool(unlabelled).blocks(cutter, None, ()):
        words, sentences, documents, _ = block.batch
        if words.size:
            text, starts, ends = (text_of(words.chars), *words[1:]) if block.has_text else _laid_out(block.corpus())
            passages |= {text[starts[first] : ends[end - 1]]: end - first for first, end in _runs(sentences, documents)}
    if not passages:
        raise TaggerError("the unlabelled text is empty. Give some, or use `tagger train`.")
    return passages


def _teacher_score(saved: SavedLabels, dev: Corpus, rename: Mapping[str, str]) -> float:
    text, starts, ends = _laid_out(dev)
    runs = [(a, b, text[starts[a] : ends[b - 1]]) for a, b in _runs(dev.sentence_offsets, dev.document_offsets)]
    log.info("Scoring the teacher on the dev data.")
    saved.ask({passage: end - first for first, end, passage in runs}, Cutter(tokenizer=CHARACTERS))
    labels = ["O"] * len(starts)
    for first, end, passage in runs:
        own = starts[first:end] - starts[first], ends[first:end] - starts[first]
        for left, right, label in on_tokens(saved.answers[passage].spans, *own):
            if (kind := rename.get(label, label)) != "O":
                labels[first + left : first + right] = [f"B-{kind}"] + [f"I-{kind}"] * (right - left - 1)
    return score(dev, dev.with_labels(Column.of(labels))).f1


def _speed(model: Model, passages: dict[str, int], threads: int | None) -> float:
    """Tokens a second, from raw text to spans."""
    model.annotate_many(islice(passages, 1), threads=threads)  # Loads the kernels.
    began = perf_counter()
    model.annotate_many(list(passages), threads=threads)
    return sum(passages.values()) / (perf_counter() - began)

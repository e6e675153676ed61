"""Sentence detectors and tokenizers, trained and tested on UD English EWT."""

from collections.abc import Iterator

import numpy as np

import tagger
from tagger.corpora import Column
from tagger.corpora.tasks import SENTENCES, TOKENIZE
from tagger.tasks.segments.rules import cut_by_rule
from tagger.tasks.segments.scoring import score_segments
from tagger.tasks.segments.segments import Segments
from tagger.text import Conventions
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.datasets import DATASETS
from tools.benchmark.rows import Row, ahead
from tools.benchmark.timing import run

JOINED = 10  # Sentences that OpenNLP's tools make one text of, whatever the paragraphs.
_CASES: dict[str, dict[str, int | None]] = {
    SENTENCES: {"Sentences, in paragraphs": None, f"Sentences, run together in groups of {JOINED}": JOINED},
    TOKENIZE: {"Tokens": None},
}
_TRAINERS = {SENTENCES: "SentenceDetectorTrainer", TOKENIZE: "TokenizerTrainer"}


@measurement
def segmenters(bench: Bench) -> Iterator[Row]:
    """Exact sentences and tokens on UD English EWT, beside OpenNLP trained on the same data, and our rules."""
    train, test = (bench.data / file for file in (DATASETS["ewt"].train, DATASETS["ewt"].test))
    for task, cases in _CASES.items():
        samples = tagger.read_segments(train, task)
        ours = tagger.train(samples, task=task)
        trained(bench, task)
        theirs = tagger.load(bench.peer_file(f"opennlp-{task}.bin"))  # The tests hold its output here to OpenNLP's.
        for work, joined in cases.items():
            gold = tagger.read_segments(test, task, sentences_per_text=joined)
            mine, peer = (100 * model.evaluate(gold).f1 for model in (ours, theirs))
            yield Row(work, mine, "F1", "OpenNLP", peer, ahead())
            yield Row(work, mine, "F1", "our rules", _by_rule(task, samples, gold), ahead())


@kept_on_disk
def trained(bench: Bench, task: str) -> Figures:
    """From OpenNLP's own formats, since its CoNLL-U reader would not show it the cut in "don't"."""
    samples, data = tagger.read_segments(bench.data / DATASETS["ewt"].train, task), bench.scratch / f"{task}.train"
    data.write_text(_in_opennlp_format(task, samples), encoding="utf-8")
    options = ["-lang", "eng", "-encoding", "UTF-8", "-data", data, "-model", bench.peer_file(f"opennlp-{task}.bin")]
    return {"seconds": run("opennlp", _TRAINERS[task], *options).seconds}


def _in_opennlp_format(task: str, samples: Segments) -> str:
    parts = samples.parts
    gaps = np.where(np.append(parts.starts[1:], -1) == parts.ends, "<SPLIT>", " ").astype(object)
    if task == SENTENCES:
        gaps[:] = "\n"
    gaps[samples.offsets[1:] - 1] = "\n\n" if task == SENTENCES else "\n"
    return "".join(map(str.__add__, parts.tolist(), gaps))


def _by_rule(task: str, samples: Segments, gold: Segments) -> float:
    words = Column.of(samples.parts.tolist())
    conventions = Conventions.of(words.vocabulary, np.bincount(words.ids)) if task == TOKENIZE else Conventions()
    tokens, is_last = cut_by_rule(gold.texts, conventions)
    return 100 * score_segments(gold, tokens if task == TOKENIZE else tokens.joined_up_to(is_last)).f1

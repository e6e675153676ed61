"""UDPipe 1, through its Python binding."""

from importlib import import_module
from pathlib import Path
from typing import Any

from tools.benchmark.timing import timed


def sentences_in(path: Path) -> Any:
    udpipe = import_module("ufal.udpipe")
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(path.read_text("utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    return sentences


def train_one_iteration(data: Path, model: Path) -> float:
    """Train its tagger alone, which also gives features and lemmas. Returns the seconds."""
    udpipe, sentences = import_module("ufal.udpipe"), sentences_in(data)
    error, parts = udpipe.ProcessingError(), ("none", "iterations=1", "none")  # Tokenizer, tagger and parser.
    seconds, content = timed(
        lambda: udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *parts, error)
    )
    if error.occurred():
        raise RuntimeError(error.message)
    model.write_bytes(content)
    return seconds


def words_per_second(model: Path, data: Path) -> float:
    """The speed of its tagger on words that are already cut and read."""
    loaded, sentences = import_module("ufal.udpipe").Model.load(str(model)), list(sentences_in(data))
    seconds, _ = timed(lambda: [loaded.tag(sentence, "") for sentence in sentences])
    return sum(len(sentence.words) - 1 for sentence in sentences) / seconds  # The first is the root.

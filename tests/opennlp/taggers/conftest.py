import os
import random
import re
import subprocess
from itertools import count

import pytest

from tagger.corpora import Corpus, spans_of
from tagger.corpora.sample import sample

AWKWARD = (  # noqa: SIM905
    "😀 a😀 😀😀b 𝐀𝐁 𐐀x 𠀀 İstanbul ΟΔΟΣ Привет Пр. 中文 ひらがな カタカナ 한국 e\u0301te Ä. A. ǅ ª ² ٣٤ 1,000 1-2-3 "
    "1/2/3 a1 Jean-Luc U.S. ...!! AT&T x_y naïve ß ー a\x85b"
).split(" ")


class Oracle:
    """Runs OpenNLP's own trainers and taggers on corpora."""

    def __init__(self, program, folder):
        self.program, self.folder, self._numbers = program, folder, count()

    def file(self, text, suffix=".txt"):
        path = self.folder / f"file{next(self._numbers)}{suffix}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def run(self, *arguments, text=""):
        options = "-Dfile.encoding=UTF-8 -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        command, env = [self.program, *map(str, arguments)], os.environ | {"JAVA_TOOL_OPTIONS": options}
        done = subprocess.run(command, input=text.encode(), capture_output=True, env=env, check=False)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def train(self, corpus, *flags, **params):
        tool = {"ner": "TokenNameFinderTrainer", "pos": "POSTaggerTrainer", "chunk": "ChunkerTrainerME"}[corpus.task]
        params = {"Algorithm": "MAXENT", "Iterations": 8, "Cutoff": 1} | params
        settings = self.file("".join(f"{key}={value}\n" for key, value in params.items()))
        data, model = self.file(self._text(corpus, True)), self.file("", ".bin")
        self.run(tool, "-lang", "xx", "-data", data, "-params", settings, "-model", model, *flags)
        return model

    def tag(self, model, corpus):
        """The labels of each sentence."""
        tool = {"ner": "TokenNameFinder", "pos": "POSTagger", "chunk": "ChunkerME"}[corpus.task]
        output = self.run(tool, model, text=self._text(corpus, False))
        lines = [re.findall("[^ ]+", line) for line in output.split("\n") if line][: len(corpus)]
        if corpus.task == "pos":
            return [[item.rpartition("_")[2] for item in line] for line in lines]
        if corpus.task == "ner":
            return [_labels(line, "<START:?(.*)>", "<END>") for line in lines]
        closed = (re.sub(r"(?<=[^ ])\]$", " ]", " ".join(line)).split(" ") for line in lines)
        return [_labels(line, r"\[([A-Z]+)", "]") for line in closed]

    @staticmethod
    def _text(corpus, with_labels):
        tags = corpus.by_sentence(corpus.columns["pos"]) if corpus.task == "chunk" else None
        lines, openings = [], set(corpus.document_offsets[1:].tolist())
        for number, (words, labels) in enumerate(corpus):
            if corpus.task == "ner":
                lines += [""] * (number in openings)
                for span in spans_of(labels) if with_labels else ():
                    words[span.start] = f"<START:{span.label}> {words[span.start]}"
                    words[span.end - 1] += " <END>"
            elif tags and with_labels:
                words = ["".join(f"{' '.join(row)}\n" for row in zip(words, tags[number], labels, strict=True))]
            elif tags or with_labels:
                words = map("_".join, zip(words, tags[number] if tags else labels, strict=True))
            lines.append(" ".join(words))
        return "\n".join(lines) + "\n"


def _labels(items, opening, closing):
    labels, label = [], "O"
    for item in items:
        if opened := re.fullmatch(opening, item):
            label = f"B-{opened[1]}"
        elif item == closing:
            label = "O"
        else:
            labels.append(label)
            label = re.sub("^B", "I", label)
    return labels


@pytest.fixture(scope="session")
def oracle(opennlp, tmp_path_factory):
    return Oracle(opennlp, tmp_path_factory.mktemp("oracle"))


@pytest.fixture(scope="session")
def awkward():
    """For each task, a corpus to train on and one to tag, with one word in six swapped for an awkward one."""
    chance = random.Random(0)

    def tasks(corpus):
        rows = [([chance.choice(AWKWARD) if chance.random() < 1 / 6 else w for w in words], y) for words, y in corpus]
        tags = [[f"T{(len(word) + (chance.random() < 0.3)) % 7}" for word in words] for words, _ in rows]
        phrases = [[label if label != "O" else chance.choice(["O", "B-vp"]) for label in y] for _, y in rows]
        sentences = [words for words, _ in rows]
        return {
            "ner": Corpus.from_documents([rows[first : first + 12] for first in range(0, len(rows), 12)], task="ner"),
            "pos": Corpus.of(zip(sentences, tags, strict=True), task="pos"),
            "chunk": Corpus.of(
                zip(sentences, ([label.upper() for label in y] for y in phrases), strict=True), task="chunk", pos=tags
            ),
        }

    train, test = map(tasks, sample())
    return {task: (train[task], test[task]) for task in train}

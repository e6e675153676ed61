import random

import pytest

import tagger

WORDS = ["Ada", "Dr.", "U.S.", "e.g.", "naïve", "ação", "Привет", "😀", "𝐀b", "3.5", "&amp;", "well-known", "the", "of"]
MARKS = [".", ".", "!", "?", "...", ";", "。"]


def made_up_sentences(seed, count):
    """Each is a list of pieces, and each piece a list of the tokens that touch."""
    chance = random.Random(seed)
    for _ in range(count):
        pieces = [[chance.choice(["We", "They", "It"])]]
        for word in chance.choices(WORDS, k=chance.randint(1, 6)):
            pieces.append(chance.choice([[word], [word], [word, ","], ["(", word, ")"], [word, "'s"]]))
        yield [*pieces, ["now", chance.choice(MARKS)]]


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """Training data in OpenNLP's two formats, by task."""
    folder, sentences = tmp_path_factory.mktemp("segments"), list(made_up_sentences(0, 240))
    for task, glue, gap in ("sentences", "", "\n"), ("tokenize", "<SPLIT>", ""):
        lines = (" ".join(map(glue.join, pieces)) + "\n" + gap * (n % 8 == 7) for n, pieces in enumerate(sentences))
        (folder / task).write_text("".join(lines), "utf-8")
    return {task: folder / task for task in ("sentences", "tokenize")}


@pytest.fixture(scope="session")
def held_out():
    sentences = list(made_up_sentences(1, 60))
    return [" ".join(map("".join, pieces)) for pieces in sentences], [sum(pieces, []) for pieces in sentences]  # noqa: RUF017


@pytest.fixture(scope="session")
def awkward_texts(held_out):
    chance, bits = random.Random(2), [*WORDS, *MARKS, *'     \t\xa0\x01\x85"()', "now.", "We", "dr."]
    noise = ["".join(chance.choices(bits, k=chance.randint(1, 25))) + "x" for _ in range(400)]
    return [" ".join(held_out[0]), *noise, ". We go.", "now."]


@pytest.fixture(scope="session")
def native(files):
    return {
        task: tagger.train(tagger.read_segments(path, task), task=task, iterations=6) for task, path in files.items()
    }

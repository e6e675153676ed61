"""Every feature through both interfaces, on a small and a large input that no default was chosen on."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import chdir
from itertools import islice
from pathlib import Path

import tagger
from tagger import Categorizer, Parser, load, read, read_documents, read_segments, read_trees, train
from tools.benchmark import ours, unlabelled
from tools.benchmark.bench import Bench, measurement
from tools.benchmark.rows import Timings
from tools.benchmark.timing import run, timed

SMALL, LARGE = 2_000, 400_000  # Tokens.
SENTENCES_PER_DOCUMENT = 10
TREEBANK = "ptb-sample/combined"
SENTENCE = "Marie Curie moved from Warsaw to Paris in 1891."


def _text() -> str:
    return Path("text.txt").read_text(encoding="utf-8")


def _sentences() -> list[list[str]]:
    return [line.split() for line in Path("tokens.txt").read_text(encoding="utf-8").splitlines()]


def _documents() -> list[str]:
    return _text().split("\n\n")


# Each command, and the library calls that do the same from the same files. A model is used after it is trained.
FEATURES: dict[str, Callable[[], object]] = {
    "check a.conll": lambda: tagger.check("a.conll"),
    "convert a.conll -o a.jsonl": lambda: tagger.write(read("a.conll"), "a.jsonl"),
    "features a.conll": lambda: list(tagger.features_of(read("a.conll"))),
    "train a.conll -o ner": lambda: train(read("a.conll")).save("ner"),
    "train a.conll --dev b.conll -o other": lambda: train(read("a.conll"), dev=read("b.conll")).save("other"),
    "train a.conll --optimizer lbfgs -o other": lambda: train(read("a.conll"), optimizer="lbfgs").save("other"),
    "train a.conll --algorithm perceptron -o other": lambda: train(read("a.conll"), algorithm="perceptron").save(
        "other"
    ),
    "train a.conll --features opennlp -o maxent": lambda: train(read("a.conll"), features="opennlp").save("maxent"),
    "train a.conll --select chi-square:5000 -o other": lambda: train(read("a.conll"), select="chi-square:5000").save(
        "other"
    ),
    "cross-validate a.conll": lambda: tagger.cross_validate(read("a.conll")),
    "tune a.conll --dev b.conll": lambda: tagger.tune(read("a.conll"), dev=read("b.conll")),
    "tag ner -i tokens.txt --format tokens": lambda: load("ner").tag_many(_sentences()),
    "tag ner -i text.txt --to jsonl": lambda: list(load("ner").annotate(_text()).entities),
    "evaluate ner b.conll": lambda: load("ner").evaluate(read("b.conll")),
    "evaluate ner b.conll --html b.html": lambda: tagger.report(load("ner"), read("b.conll")).save("b.html"),
    "score a.conll a.conll": lambda: tagger.score(read("a.conll"), read("a.conll")),
    f"explain ner '{SENTENCE}'": lambda: tagger.explain(load("ner"), SENTENCE),
    "inspect ner": lambda: tagger.inspect(load("ner")),
    "prune ner --size 500kB -o other": lambda: tagger.prune(load("ner"), "500kB").save("other"),
    "export maxent -o maxent.bin": lambda: tagger.export(load("maxent"), "maxent.bin"),
    "tag maxent.bin -i tokens.txt --format tokens": lambda: load("maxent.bin").tag_many(_sentences()),
    "cluster text.txt -o clusters.txt": lambda: tagger.cluster("text.txt").save("clusters.txt"),
    "train a.conll --clusters clusters.txt -o other": lambda: train(read("a.conll"), clusters="clusters.txt").save(
        "other"
    ),
    "suggest ner text.txt -n 20": lambda: tagger.suggest(load("ner"), "text.txt", 20),
    "self-train few.conll --unlabelled text.txt --dev dev.conll -o other": lambda: tagger.self_train(
        read("few.conll"), "text.txt", dev=read("dev.conll")
    ).save("other"),
    "train tokens.txt --task sentences -o sent": lambda: train(
        read_segments("tokens.txt", "sentences"), task="sentences"
    ).save("sent"),
    "tag sent ner -i text.txt": lambda: tagger.Pipeline(["sent", "ner"]).annotate(_text()),
    "train a.tsv --task categorize -o topic": lambda: train(read_documents("a.tsv")).save("topic"),
    "tag topic -i text.txt --format text": lambda: load("topic", kind=Categorizer).categorize_many(_documents()),
    "train a.tsv --task language -o lang": lambda: train(read_documents("a.tsv"), task="language").save("lang"),
    "tag lang -i text.txt --format text": lambda: load("lang", kind=Categorizer).categorize_many(_documents()),
    "cluster --documents text.txt --format text --sizes 5": lambda: tagger.cluster_documents(_documents(), 5),
    "train a.mrg --task parse -o parser": lambda: train(read_trees("a.mrg"), task="parse").save("parser"),
    "tag parser -i tokens.txt --format tokens": lambda: load("parser", kind=Parser).parse_many(_sentences()),
}


@measurement
def every_feature(bench: Bench) -> Iterator[Timings]:
    """Each command as a whole process, and the library calls that do the same in a running one, files included.

    The small input has 2,000 tokens and the large one 400,000. They are documents of ten sentences from the unlabelled
    text. Their entities and trees are model-labelled, and a document's category is the file that it came from.
    """
    parser = train(read_trees(bench.data / TREEBANK), task="parse")
    folders = [_write_inputs(bench, tokens, parser) for tokens in (SMALL, LARGE)]
    for command, calls in FEATURES.items():
        with chdir(folders[0]):
            calls()  # Loads or compiles the kernels.
        small, large = (_seconds(folder, calls, command) for folder in folders)
        yield Timings(f"`{command}`", library=(small[0], large[0]), command=(small[1], large[1]))


def _seconds(folder: Path, calls: Callable[[], object], command: str) -> tuple[float, float]:
    with chdir(folder):
        return timed(calls)[0], run(ours.TAGGER, *shlex.split(command)).seconds


def _write_inputs(bench: Bench, tokens: int, parser: Parser) -> Path:
    folder = bench.scratch / f"every-feature-{tokens}"
    folder.mkdir()
    first, second = (list(_documents_of(bench, tokens, part)) for part in range(2))
    sentences = [sentence for _, document in first for sentence in document]
    texts = [(source, " ".join(map(" ".join, document))) for source, document in first]
    for name, lines in {
        "tokens.txt": map(" ".join, sentences),
        "text.txt": (f"{text}\n" for _, text in texts),
        "a.tsv": map("\t".join, texts),
        "a.mrg": map(str, parser.parse_many(sentences)),
    }.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    model = load(ours.default_model(bench))
    for name, documents in {"a": first, "b": second, "few": first[:20], "dev": second[:20]}.items():
        labelled = [list(zip(document, model.tag_document(document), strict=True)) for _, document in documents]
        tagger.write(tagger.Corpus.from_documents(labelled), folder / f"{name}.conll")
    return folder


def _documents_of(bench: Bench, tokens: int, part: int) -> Iterator[tuple[str, list[list[str]]]]:
    """An equal share of the tokens from each file, with its name. Different parts share no sentence."""
    files = sorted((bench.data / "unlabelled").glob("*.txt"))
    for file in files:
        sentences, taken = unlabelled.tokenised(file), 0
        while taken < tokens / len(files):
            pair = [list(islice(sentences, SENTENCES_PER_DOCUMENT)) for _ in range(2)]
            taken += sum(map(len, pair[part]))
            yield file.name.partition(".")[0], pair[part]

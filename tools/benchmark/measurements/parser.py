"""Our parser beside OpenNLP's, and OpenNLP's own model run here."""

from collections.abc import Iterator
from pathlib import Path

from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.reading import read_trees
from tagger.tasks.trees.scoring import score_trees
from tools.benchmark import ours
from tools.benchmark.bench import Bench, Figures, kept_on_disk, measurement
from tools.benchmark.peers import opennlp
from tools.benchmark.rows import Row, ahead, times, within
from tools.benchmark.timing import run, typical_run

TRAINING_FILES = 159
_MODEL, _OUTPUT = "opennlp-parser.bin", "opennlp-Parser.out"


@measurement
def parser(bench: Bench) -> Iterator[Row]:
    """The Penn Treebank sample: files 1 to 159 to train, 160 to 199 to test. evalb's F1; times of whole processes."""
    train, test, text = _files(bench)
    theirs, gold, their_trees = peer(bench), read_trees(test), read_trees(bench.peer_file(_OUTPUT))
    their_f1, model = 100 * score_trees(gold, their_trees).f1, bench.scratch / "parser.model"

    training = ours.train_command(train, model, "--task", "parse").seconds
    parsing, output = _parsed(bench, text, "tag", model, "--format", "tokens")
    yield Row("Labelled brackets", 100 * score_trees(gold, read_trees(output)).f1, "F1", "OpenNLP", their_f1, ahead())
    yield Row("Training", training, "s", "OpenNLP", theirs["training"], times(5))
    yield Row("Parsing", parsing, "s", "OpenNLP", theirs["parsing"], times(5), f"{len(gold):,} sentences")

    parsing, output = _parsed(bench, text, "opennlp", "Parser", bench.peer_file(_MODEL))
    trees = read_trees(output)
    same = sum(mine == other for mine, other in zip(trees, their_trees, strict=True))
    f1, note = 100 * score_trees(gold, trees).f1, f"{same / len(gold):.1%} of the trees are identical"
    yield Row("OpenNLP's model, run here", f1, "F1", "OpenNLP", their_f1, within(0.5), note)
    yield Row("Parsing with OpenNLP's model", parsing, "s", "OpenNLP", theirs["parsing"])


@kept_on_disk
def peer(bench: Bench) -> Figures:
    (train, _, text), model, rules = _files(bench), bench.peer_file(_MODEL), bench.scratch / "head-rules"
    rules.write_text("\n".join(HeadRules.english().lines()), encoding="utf-8")
    flags = ["-lang", "en", "-encoding", "UTF-8", "-headRules", rules, "-data", train, "-model", model]
    training = run("opennlp", "ParserTrainer", *flags).seconds
    return {"training": training, "parsing": opennlp.tool_seconds("Parser", model, text, bench.peer_file(_OUTPUT))}


def _parsed(bench: Bench, text: Path, *arguments: object) -> tuple[float, Path]:
    """The seconds that a command takes, and its output."""
    opening, output = bench.scratch / "opening.txt", bench.scratch / "parsed.mrg"
    opening.write_bytes(text.read_bytes().partition(b"\n")[0])
    run(ours.TAGGER, *arguments, stdin=opening)  # Fills the kernel cache.
    return typical_run(ours.TAGGER, *arguments, stdin=text, stdout=output).seconds, output


def _files(bench: Bench) -> list[Path]:
    """The training and the test trees, one a line as OpenNLP needs them, and the test trees' words."""
    files = sorted((bench.data / "ptb-sample/combined").glob("wsj_*"))
    train, test = read_trees(files[:TRAINING_FILES]), read_trees(files[TRAINING_FILES:])
    texts = [" ".join(tree.words) for tree in test]
    contents = {"train.mrg": map(str, train), "test.mrg": map(str, test), "test.txt": iter(texts)}
    for name, lines in contents.items():
        (bench.scratch / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return [bench.scratch / name for name in contents]

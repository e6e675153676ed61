"""The parser's tools and models, against OpenNLP's own."""

import pytest

import tagger
from tagger.opennlp.container import Container
from tagger.support.archive import read_entries
from tagger.support.errors import TaggerError
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.reading import read_trees

BRACKETS = b"It (a[1]) runs [ on ] .\n(()) a{b\n"
AWKWARD = b"\n \t\nHello\n.\n, .\nthe dog\r\nno end"
PARTS = ("tagger", "chunker", "build", "check")


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    trees = read_trees(sorted((data / "ptb-sample/combined").glob("wsj_001*")))
    (folder / "train").write_text("".join(f"{tree}\n" for tree in trees[30:130]))
    (folder / "test").write_text("".join(f"{tree}\n" for tree in [*trees[:30], *trees[130:]] if len(tree.words) < 14))
    (folder / "text").write_text("".join(" ".join(tree.words) + "\n" for tree in read_trees(folder / "test")))
    (folder / "rules").write_text("\n".join(HeadRules.english().lines()))
    (folder / "params").write_text("".join(f"{part}.Iterations=15\n{part}.Cutoff=3\n" for part in PARTS))
    return folder


def trained(run, folder, name, params="params"):
    flags = ["-headRules", folder / "rules", "-params", folder / params, "-data", folder / "train"]
    run("ParserTrainer", *flags, "-lang", "en", "-encoding", "UTF-8", "-model", folder / name)
    return folder / name


@pytest.fixture(scope="module")
def model(theirs, folder):
    return trained(theirs, folder, "theirs.bin")


def ranked(output):
    return [line.split(b" ", 2) for line in output.splitlines() if line]


def assert_same_or_likelier(ours, theirs, model, text):
    """OpenNLP stops once it has as many complete parses as its beam is wide, even if a better one is to come."""
    mine, other = (ranked(run("Parser", "-k", 1, model, text=text)) for run in (ours, theirs))
    gains = [float(one[1]) - float(two[1]) for one, two in zip(mine, other, strict=True)]
    same = [one[2] == two[2] for one, two in zip(mine, other, strict=True)]
    assert sum(same) > 0.7 * len(same)
    assert all(abs(gain) < 1e-4 if is_same else gain > 0 for gain, is_same in zip(gains, same, strict=True))


def test_trees_and_scores_are_opennlps(ours, theirs, folder, model):
    assert_same_or_likelier(ours, theirs, model, (folder / "text").read_bytes() + BRACKETS)


def test_awkward_lines_however_they_arrive(ours, theirs, model):
    assert ours("Parser", model, text=AWKWARD, at_a_time=7) == theirs("Parser", model, text=AWKWARD)


def test_flags_are_opennlps(ours, theirs, data, model):
    flags = ["-bs", 5, "-ap", 0.9, "-k", 3, "-tk", data / "opennlp-models/en-token.bin", model]
    text = b"The company's chairman said so.\nPrices rose 5% in the year, he said.\n"
    mine, other = (ranked(run("Parser", *flags, text=text)) for run in (ours, theirs))
    assert len(mine) > 2 and [row[::2] for row in mine] == [row[::2] for row in other]
    assert [float(row[1]) for row in mine] == pytest.approx([float(row[1]) for row in other], abs=1e-4)


def test_the_report_is_opennlps(ours, theirs, folder, model):
    (folder / "long").write_text("".join(f"{tree}\n" for tree in read_trees(folder / "test") if len(tree.words) > 8))
    arguments = ["ParserEvaluator", "-model", model, "-data", folder / "long"]
    assert ours(*arguments) == theirs(*arguments)


def test_opennlp_runs_what_we_train(ours, theirs, folder, model):
    others = "build.Algorithm=NAIVEBAYES\ncheck.Algorithm=PERCEPTRON\n"
    (folder / "others").write_text((folder / "params").read_text() + others)
    mine, text = trained(ours, folder, "ours.bin", "others"), (folder / "text").read_bytes()
    assert_same_or_likelier(ours, theirs, mine, text)
    for entry in ("parsertager.postagger", "parserchunker.chunker"):
        hashes = {
            Container.from_bytes(read_entries(each)[entry]).setting("Training-Eventhash") for each in (mine, model)
        }
        assert len(hashes) == 1


def test_a_loaded_parser_can_be_saved(folder, model):
    parser, sentences = tagger.load(model), [tree.words for tree in read_trees(folder / "test")]
    parser.save(folder / "saved.model")
    assert tagger.load(folder / "saved.model").parse_many(sentences) == parser.parse_many(sentences)


@pytest.mark.parametrize(
    ("settings", "entries", "message"),
    [
        ({"parser-type": "TREEINSERT"}, {}, "TREEINSERT parser is not supported"),
        ({"serializer-class-head-rules.headrules": "my.Rules"}, {}, "Java class my.Rules"),
        ({}, {"check.model": "build.model"}, "check model must have"),
        ({}, {"build.model": "check.model"}, "build model must begin"),
        ({}, {"head-rules.headrules": "check.model"}, "not a head rule"),
        ({}, {"parserchunker.chunker": "parsertager.postagger"}, "POSTaggerFactory"),
    ],
)
def test_models_that_cannot_run_are_refused(model, tmp_path, settings, entries, message):
    whole = Container.of(read_entries(model))
    swapped = {name: whole.entry(source) for name, source in entries.items()}
    (tmp_path / "x.bin").write_bytes(Container({**whole.manifest, **settings}, {**whole.entries, **swapped}).to_bytes())
    with pytest.raises(TaggerError, match=message):
        tagger.load(tmp_path / "x.bin")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("Parser", "then one model"),
        ("Parser MODEL -k 2", "is not supported"),
        ("Parser -ap 95 MODEL", "-ap must be above 0 and at most 1"),
        ("Parser -tk MODEL MODEL", "this is a parser, but the tool needs a tokenizer"),
        ("ParserTrainer -parserType TREEINSERT -lang en -model m -data d", "TREEINSERT is not supported"),
        ("ParserTrainer -fun true -lang en -model m -data d", "-fun true is not supported"),
        ("ParserTrainer -lang es -model m -data d", "Spanish head rules"),
    ],
)
def test_mistakes_are_named(ours, model, command, message):
    with pytest.raises(TaggerError, match=message):
        ours(*(model if word == "MODEL" else word for word in command.split()))

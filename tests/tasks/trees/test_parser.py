import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger import TaggerError, Tree
from tagger.cli.app import run
from tagger.support.archive import archive_of, read_archive, read_entries
from tagger.tasks.trees.decoder import OPENNLP_SEARCH
from tagger.tasks.trees.model import LONGEST_SENTENCE
from tagger.tasks.trees.sets import ParserFeatures

TOKENS = st.sampled_from(["the", "dog", "saw", "with", ",", ".", "''", "(", ")", "", "a b", "\0", "İ", "cafe\u0301"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory, trees, parser):
    folder = tmp_path_factory.mktemp("parser")
    (folder / "train.mrg").write_text("".join(f"{tree}\n" for tree in trees[:60]), "utf-8")
    (folder / "tokens.txt").write_text("She fed the dog .\n\nit saw a cat with a dog .\n")
    (folder / "words.conll").write_text("She\tPRP\nfed\tVBD\nthe\tDT\ndog\tNN\n.\t.\n\nit\tPRP\nsaw\tVBD\n")
    parser.save(folder / "parser.model")
    return folder


@pytest.fixture
def command(folder, monkeypatch, capfd):
    monkeypatch.chdir(folder)
    return lambda line: (run(line.split()), *capfd.readouterr())


def test_it_learns_the_grammar(parser, trees):
    assert parser.evaluate(trees[200:]).f1 > 0.85
    assert (
        str(parser.parse(["She", "fed", "a", "cat", "."]))
        == "(TOP (S (NP (PRP She)) (VP (VBD fed) (NP (DT a) (NN cat))) (. .)))"
    )


@pytest.fixture(scope="module")
def quirky(parser):
    return replace(parser, search=OPENNLP_SEARCH)


@given(st.lists(TOKENS, max_size=12))
def test_there_is_always_a_tree_over_just_the_tokens(parser, quirky, tokens):
    for each in (parser, quirky):
        trees, scores = zip(*each.nbest(tokens, 4), strict=True)
        assert trees[0] == each.parse(tokens)
        assert all(tree.words == tokens and tree.label == "TOP" for tree in trees)
        assert all(node.label != "TOP" for tree in trees for node in list(tree.nodes())[1:])
        assert len(set(trees)) == len(trees) and list(scores) == sorted(scores, reverse=True)


@pytest.mark.parametrize("words", ["with a dog", ",", "( saw", "it , , , , , ,"])
def test_a_long_sentence(parser, words):
    tokens = (words.split() * 1000)[:1000]
    assert parser.parse(tokens).words == tokens


@pytest.mark.parametrize("marks", ['""', "\u201c\u201d"])
def test_quotes_as_people_type_them_parse_as_the_treebanks_do(parser, marks):
    penn, typed = (parser.nbest(f"{a} it fed , {b} She saw .".split(), 1)[0] for a, b in (["``", "''"], marks))
    assert (typed.score, typed.tree.tags, typed.tree.phrases()) == (penn.score, penn.tree.tags, penn.tree.phrases())
    assert typed.tree.words[0] == marks[0]


def test_what_cannot_be_parsed_is_refused(parser):
    with pytest.raises(TaggerError, match="limit for parsing"):
        parser.parse(["a"] * (LONGEST_SENTENCE + 1))
    with pytest.raises(TaggerError, match="list of tokens"):
        parser.parse("She fed it")
    with pytest.raises(TaggerError, match="must be a string"):
        parser.parse(["it", 7])
    with pytest.raises(TaggerError, match="number of parses"):
        parser.nbest(["it"], 0)


@pytest.mark.parametrize("tree", [Tree("NN", (), "a"), Tree("NP", (Tree("NN", (), "a"),))])
def test_one_tiny_tree_is_enough_to_train_on(tree):
    assert tagger.train([tree], task="parse").parse(["a"]) == Tree("TOP", (tree,))


def test_results_depend_on_no_batch_thread_or_copy(parser, trees, folder):
    sentences = [tree.words for tree in trees[200:]]
    expected = [parser.nbest(words, 2) for words in sentences]
    assert parser.nbest_many(sentences * 4, 2, threads=3) == expected * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda words: parser.nbest(words, 2), sentences)) == expected
    for copy in (pickle.loads(pickle.dumps(parser)), tagger.load(folder / "parser.model")):
        assert copy.nbest_many(sentences, 2) == expected


def test_training_gives_the_same_file_on_any_number_of_threads(trees, tmp_path):
    for threads in (1, 2):
        tagger.train(trees[:30], task="parse", iterations=2, threads=threads).save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "crf"}, "maxent"),
        ({"features": "ner"}, "own features"),
        ({"features": ParserFeatures(("{9.word}",), ())}, "unknown slot"),
        ({"select": "count:9"}, "--select"),
        ({"cutoff": 10**9}, "Lower --cutoff"),
        ({"dev": [(["a"], ["O"])]}, "list of trees"),
    ],
)
def test_options_that_do_not_suit_are_refused(trees, options, message):
    with pytest.raises(TaggerError, match=message):
        tagger.train(trees[:5], task="parse", **options)


@pytest.mark.parametrize(
    "damage",
    [
        lambda manifest, arrays: manifest["search"].update(beam=10**6),
        lambda manifest, arrays: manifest["search"].update(beam=2.5),
        lambda manifest, arrays: manifest["search"].update(margin=float("nan")),
        lambda manifest, arrays: manifest["features"].update(build=["{gap1.type}{gap2.type}{gap-1.type}"]),
        lambda manifest, arrays: manifest["features"].update(build=["{marked-children}{children}" * 9] * 999),
        lambda manifest, arrays: manifest["features"].update(check=[7]),
        lambda manifest, arrays: manifest["build"].update(outcomes=["S-NP"]),
        lambda manifest, arrays: manifest["build"]["outcomes"].append("NP"),
        lambda manifest, arrays: manifest["build"].update(temperature=0),
        lambda manifest, arrays: manifest["check"]["outcomes"].append("x"),
        lambda manifest, arrays: manifest.update(head_rules=["nonsense"]),
        lambda manifest, arrays: arrays.update(tagger=arrays["chunker"]),
        lambda manifest, arrays: arrays.update(chunker=arrays["tagger"]),
        lambda manifest, arrays: arrays.update(tagger=arrays["tagger"][:-99]),
        lambda manifest, arrays: arrays["check.outcome_gaps"].fill(2),
        lambda manifest, arrays: arrays["build.values"].fill(np.nan),
        lambda manifest, arrays: arrays.pop("build.row_lengths"),
    ],
)
def test_a_damaged_file_is_refused(folder, damage):
    damage(*(parts := read_archive(read_entries(folder / "parser.model"))))
    with pytest.raises(TaggerError, match=r"^bad\.model: "):
        tagger.load("bad.model", archive_of(*parts))


def test_the_commands_train_and_evaluate(command, folder):
    (folder / "rules").write_text("3 VP 0 NP\n")
    status, _, said = command("train train.mrg --task parse --head-rules rules --beam 5 --dev train.mrg -o new.model")
    assert not status and "60 trees" in said
    new = tagger.load("new.model")
    assert (new.search.beam, new.head_rules.lines()) == (5, ["3 VP 0 NP"])
    assert json.loads(command("evaluate new.model train.mrg --json")[1])["f1"] == new.record["dev"] > 0.85


def test_the_command_tags_tokens_text_and_columns(command, parser):
    first, second = parser.nbest_many(map(str.split, ["She fed the dog .", "it saw a cat with a dog ."]), 2)
    tag = "tag parser.model -i tokens.txt --format"
    assert command(f"{tag} tokens")[1] == f"{first[0].tree}\n\n{second[0].tree}\n"
    assert command(f"{tag} text")[1] == f"{first[0].tree}\n{second[0].tree}\n"
    assert command("tag parser.model -i words.conll")[1] == f"{first[0].tree}\n{parser.parse(['it', 'saw'])}\n"
    listed = command(f"{tag} tokens --nbest 2")[1]
    assert listed.endswith("".join(f"{score:.4f}\t{tree}\n" for tree, score in second) + "\n") and len(second) == 2
    record = json.loads(command(f"{tag} text --nbest 2 --to jsonl")[1].splitlines()[1])
    assert [each["tree"] for each in record["parses"]] == [str(each.tree) for each in second]


@pytest.mark.parametrize(
    "line",
    [
        "inspect parser.model",
        "explain parser.model word",
        "prune parser.model --size 1MB -o out",
        "export parser.model -o out.bin",
        "suggest parser.model tokens.txt",
        "tag parser.model parser.model -i tokens.txt",
        "evaluate parser.model train.mrg --html out.html",
        "train words.conll --task pos --start parser.model -o out",
        "cross-validate train.mrg --task parse",
    ],
)
def test_other_commands_refuse_a_parser_by_name(command, line):
    status, printed, said = command(line)
    assert status and not printed and "is a parser" in said


def test_trees_imply_the_task_and_rare_phrases_draw_no_notice(trees, caplog):
    def sentence(kind):
        return tagger.Tree("S", (tagger.Tree(kind, (tagger.Tree("RP", (), "up"),)), trees[0].children[0]))

    caplog.set_level("INFO", "tagger")
    assert "PRX" in tagger.train([*[sentence("PRT")] * 60, sentence("PRX")], iterations=1).labels
    assert not caplog.messages


def test_mistakes_get_a_parsers_remedy(parser, trees):
    with pytest.raises(tagger.TaggerError, match="`parse` takes one"):
        parser.parse("It works.")
    with pytest.raises(tagger.TaggerError, match="head_rules takes"):
        tagger.train(trees, head_rules=5)


def test_more_trees_than_the_beam_holds_can_be_asked_for(parser, trees):
    words = max((tree.words for tree in trees[:50]), key=len)
    assert len({tree for tree, _ in parser.nbest(words, 40)}) == 40 > parser.search.beam

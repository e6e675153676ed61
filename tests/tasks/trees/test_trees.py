import gzip
import io
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.corpora import source
from tagger.support.errors import TaggerError
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.reading import MAX_DEPTH, read_trees
from tagger.tasks.trees.scoring import score_trees
from tagger.tasks.trees.trees import Tree
from tests.tasks.trees.slow_parser import head_of

PLAIN = "(TOP (S (NP (PRP It)) (VP (VBZ works)) (. .)))"

words = st.text("ab(){}[]*\xa0é", min_size=1, max_size=3)
tags = st.builds(Tree, st.sampled_from(["NN", "-LRB-", "PRP$", "''"]), st.just(()), words)
nodes = st.recursive(
    tags,
    lambda below: st.builds(Tree, st.sampled_from(["S", "NP"]), st.lists(below, min_size=1, max_size=3).map(tuple)),
)


def read(text):
    return read_trees(io.BytesIO(text.encode()))


@settings(max_examples=20)
@given(st.lists(nodes.map(lambda node: Tree("TOP", (node,))), min_size=1, max_size=3))
def test_printed_trees_read_back(trees):
    assert read("\n".join(map(str, trees))) == trees


@pytest.mark.parametrize(
    "text",
    [
        "( (S (NP-SBJ-1 (PRP It) )\r\n\t(VP (VBZ works)\r\n (S (NP (-NONE- *-1)))) (. .) ))",
        "((S(NP=2(PRP It))(VP|X(VBZ works))(. .)))",
        "\ufeff(ROOT\n(S (NP (PRP\nIt\n)) (VP (VBZ works)) (. .)))\n\n",
        "*x*x*x\n*x* Copyright (C) 1995 *x*\n(S (NP (PRP It)) (VP (VBZ works)) (. .)) ( (S (-NONE- *)))",
        f"( {PLAIN} )",
    ],
)
@pytest.mark.parametrize("chunk", [5, 1000])
def test_every_spelling_gives_one_tree(text, chunk, monkeypatch):
    monkeypatch.setattr(source, "CHUNK_BYTES", chunk)
    assert list(map(str, read(text))) == [PLAIN]


def test_a_folder_with_a_packed_file(tmp_path):
    (tmp_path / "a.mrg").write_text("(NP (-LRB- -LRB-) (SYM :-RRB-))")
    (tmp_path / "b.mrg.gz").write_bytes(gzip.compress(PLAIN.encode()))
    (tmp_path / "README").write_text("Two trees.")
    assert [(tree.words, tree.tags) for tree in read_trees(tmp_path)] == [
        (["(", ":)"], ["-LRB-", "SYM"]),
        (["It", "works", "."], ["PRP", "VBZ", "."]),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{PLAIN}\n{PLAIN[:-1]}\n{PLAIN}", ":2: this tree is still open at <stream>:3"),
        (f"{PLAIN}\n(S (NP (NN a)\n\n", ":2: this tree is never closed. Add the 2 "),
        (f"{PLAIN}\n\n{PLAIN})", ":3: this . closes nothing"),
        ("(S (NP (NN a))) (. .))", r":1: \(. .\) is in no phrase"),
        ("(S\n(NP the dog))", ":2: 'the' is not the one word"),
        ("It works .", ":1: 'It' is not"),
        ("\n", "no trees"),
        ("(S " * (MAX_DEPTH + 1), "brackets deep"),
    ],
    ids=range(8),
)
def test_faults_are_named_by_line(text, message):
    with pytest.raises(TaggerError, match=message):
        read(text)


def test_a_tree_as_deep_as_the_limit():
    text = "(TOP" + " (S (NN a)" * (MAX_DEPTH - 1) + ")" * MAX_DEPTH
    [tree], [twin] = read(text), read(text)
    assert str(tree) == text and len({tree, twin}) == 1
    assert score_trees([tree], [twin]).correct == MAX_DEPTH - 1


@pytest.mark.parametrize(
    ("label", "children", "head"),
    [
        ("VP", "RB VB VBD NP", 2),
        ("PP", "IN IN NP", 1),
        ("NP", "NN NNS JJ", 1),
        ("NP", "NP PP NP", 0),
        ("NP", "DT CD", 1),
        ("INTJ", "UH UH", 0),
        ("UNHEARD", "A B", 1),
    ],
)
def test_english_heads(label, children, head):
    assert head_of(HeadRules.english(), label, children.split()) == head


def test_head_rules_from_a_file():
    rules = HeadRules.read(io.BytesIO(b"4 VP 0 MD VB\r\n\r\n2 S 1\r\n"))
    assert (head_of(rules, "VP", ["VB", "VB", "NP"]), head_of(rules, "S", ["NP", "VP"])) == (1, 0)
    assert HeadRules.from_lines(rules.lines(), "rules") == rules
    with pytest.raises(TaggerError, match=":2: this is not a head rule"):
        HeadRules.read(io.BytesIO(b"2 S 1\n3 VP 0 MD VB\n"))


def test_the_two_conventions_of_scoring():
    gold = read("(S (NP (NP (NN It))) (VP (VB gives) (PRT (RP up))) (. .))")
    found = read("(S (NP (NN It)) (VP (VB gives) (ADVP (RB up)) (NN .)))")
    usual, every = score_trees(gold, found), score_trees(gold, found, evalb=False)
    assert (usual.gold, usual.predicted, usual.correct, usual.correct_tokens, usual.tokens) == (5, 4, 4, 2, 3)
    assert (every.gold, every.predicted, every.correct, every.correct_tokens, every.tokens) == (5, 4, 2, 2, 4)
    with pytest.raises(TaggerError, match="tree 1 has other words"):
        score_trees(gold, read(PLAIN))


def test_a_deep_tree_can_be_pickled():
    trees = read("(S (A a) " * 3000 + "(N b) (V c)" + ")" * 3000)
    assert str(pickle.loads(pickle.dumps(trees))) == str(trees)


def test_an_empty_word_keeps_its_place_in_print():
    (tree,) = read(str(Tree("S", (Tree("X", (), ""), Tree("N", (), "a")))))
    assert tree.words == ["_", "a"]


def test_comments_and_markup_between_trees_are_skipped():
    marked = "<S ID=1>\n# text = a :-)\n(S (N a) (#\n# ))\n</S>\n# the end (of it\n"
    assert read(marked) == read("(S (N a) (# #))")


def test_scoring_takes_any_iterable_of_trees_with_or_without_a_root():
    gold = read("(S (NP (N a)) (V b))")
    assert score_trees(iter(gold), gold[0].children).f1 == 1
    with pytest.raises(TaggerError, match="list of trees"):
        score_trees(gold, [str(gold[0])])

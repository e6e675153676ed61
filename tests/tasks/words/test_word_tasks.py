import pickle
import random
import unicodedata
import zipfile

import pytest

import tagger
from tagger.support.errors import TaggerError
from tagger.tasks.words.edits import Edit

STEMS = [a + b + c for a in "bdfgklm" for b in "aeou" for c in "nprt"]


def rows_of(stem, is_plural):
    """The verb's number shows only in its subject."""
    number = "Number=Plur" if is_plural else "Number=Sing"
    noun = stem + "s" * is_plural
    return [
        (noun.title(), stem, "NOUN", number),
        (stem + "ied", stem + "y", "VERB", f"Tense=Past|{number}"),
        (stem.title() + "os", stem.title() + "os", "PROPN", "_"),
    ]


SENTENCES = [rows_of(stem, is_plural) for stem in STEMS for is_plural in (False, True)]
SENTENCES += [[("went", "go", "VERB", "Tense=Past"), ("_", "_", "SYM", "_"), ("Zyxwvut", "Zyxwvut", "PROPN", "_")]]
SENTENCES += [[("bans", "_", "NOUN", "Number=Plur"), ("cafés", "café", "NOUN", "Number=Plur")]] * 3


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    path = tmp_path_factory.mktemp("words") / "train.conllu"
    blocks = (
        "".join(
            f"{n}\t{w}\t{lemma}\t{tag}\tX{tag}\t{feats}\t_\t_\t_\t_\n" for n, (w, lemma, tag, feats) in enumerate(s, 1)
        )
        for s in SENTENCES
    )
    path.write_text("\n".join(blocks) + "\n", "utf-8")
    return path


@pytest.fixture(scope="module")
def models(treebank):
    return {task: tagger.train(tagger.read(treebank, task=task)) for task in ("pos", "morph", "lemma")}


def test_features_of_new_words_come_from_context_and_are_sorted(models):
    found = models["morph"].tag_many([["Zins", "zinied"], ["Zin", "zinied"], []], pos=[["NOUN", "VERB"]] * 2 + [[]])
    assert found == [["Number=Plur", "Number=Plur|Tense=Past"], ["Number=Sing", "Number=Sing|Tense=Past"], []]


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("Zins", "NOUN", "zin"),
        ("zinied", "VERB", "ziny"),
        ("Zinos", "PROPN", "Zinos"),
        ("went", "VERB", "go"),
        ("Went", "VERB", "go"),
        ("bans", "NOUN", "ban"),
        ("_", "SYM", "_"),
        ("s", "NOUN", "s"),
        ("", "NOUN", ""),
        ("zin", "INTJ", "zin"),
        (unicodedata.normalize("NFD", "cafés"), "NOUN", "café"),
    ],
)
def test_lemmas(models, word, tag, lemma):
    assert models["lemma"].tag([word], pos=[tag]) == [lemma]


@pytest.mark.parametrize(
    ("known", "expected"),
    [({"Işık": "ışık", "İz": "iz"}, ["ırmak", "ipek"]), ({"Ice": "ice", "Ink": "ink"}, ["irmak", "ipek"])],
)
def test_the_data_shows_which_letter_a_capital_i_is(known, expected):
    model = tagger.train([(list(known), list(known.values()))], task="lemma", pos=[["NOUN"] * 2])
    assert model.tag(["Irmak", "İpek"], pos=["NOUN"] * 2) == expected


@pytest.mark.parametrize("is_turkic", [False, True])
def test_an_edit_gives_the_lemma_that_it_was_made_from(is_turkic):
    draw = random.Random(0)
    for _ in range(3000):
        word, lemma = ("".join(draw.choices("aAiIıİßΣσς 1", k=draw.randint(1, 4))) for _ in range(2))
        for each in (lemma, word):
            assert Edit.parse(str(Edit.between(word, each, is_turkic))).apply(word, is_turkic) == each


def test_missing_lemmas_are_not_scored(models, treebank):
    scores = models["lemma"].evaluate(tagger.read(treebank, task="lemma"))
    assert (scores.tokens, scores.accuracy) == (sum(map(len, SENTENCES)) - 3, 1)
    wrong = models["lemma"].evaluate([(["went", "bans"], ["wend", "ban"])], pos=[["VERB", "NOUN"]])
    assert {tag: counts.correct for tag, counts in wrong.labels.items()} == {"NOUN": 1, "VERB": 0}


@pytest.mark.parametrize("task", ["morph", "lemma"])
def test_a_file_gives_the_same_labels_and_spells_no_rare_word(models, treebank, tmp_path, task):
    models[task].save(path := tmp_path / "words.model")
    words, tags = [["Zins", "zinied", "Zyxwvut"]], [["NOUN", "VERB", "PROPN"]]
    for copy in (tagger.load(path, warm=True), pickle.loads(pickle.dumps(models[task]))):
        assert (copy.task, copy.inputs) == (task, ("pos",))
        assert copy.tag_many(words, pos=tags) == models[task].tag_many(words, pos=tags)
    with zipfile.ZipFile(path) as archive:
        assert not any(b"yxwv" in archive.read(name).replace(b"\0", b"") for name in archive.namelist())


@pytest.mark.parametrize("task", ["morph", "lemma"])
def test_tags_of_another_set_are_refused_but_not_rare_ones(models, task):
    penn = tagger.train([(["cats", "dogs"], ["cat", "dog"])], task=task, pos=[["NNS", "NNS"]])
    for model, foreign, rare in [(models[task], "NNS", ["INTJ", "PRON+AUX", "_"]), (penn, "NOUN", ["UH", "SYM", "_"])]:
        with pytest.raises(TaggerError, match=f"'{foreign}', which is of another tag set"):
            model.tag(["zins"], pos=[foreign])
        assert len(model.tag(["zins"] * 3, pos=rare)) == 3


def test_a_pipeline_gives_them_their_tags(models):
    tokens = tagger.Pipeline(models.values()).annotate("Zins zinied").tokens
    assert [(token.lemma, token.feats) for token in tokens] == [
        ("zin", "Number=Plur"),
        ("ziny", "Number=Plur|Tense=Past"),
    ]


def test_three_columns_need_no_names(tmp_path):
    (path := tmp_path / "train.txt").write_text("cats\tNOUN\tcat\nran\tVERB\trun\n")
    corpus = tagger.read(path, task="lemma")
    assert (corpus.labels.tolist(), corpus.columns["pos"].tolist()) == (["cat", "run"], ["NOUN", "VERB"])
    path.write_text("cats\tcat\nran\trun\n")
    with pytest.raises(TaggerError, match="word,pos,label"):
        tagger.read(path, task="lemma")


@pytest.mark.parametrize("task", ["morph", "lemma"])
def test_what_they_cannot_do_is_refused(models, treebank, task):
    model, corpus = models[task], tagger.read(treebank, task=task)
    for call, message in [
        (lambda: model.tag(["bans"]), "input column 'pos'"),
        (lambda: model.annotate("bans"), "input column 'pos'"),
        (lambda: model.marginals(["bans"], pos=["NOUN"]), "no probabilities"),
        (lambda: model.evaluate(tagger.read(treebank, task="pos")), "has pos labels"),
        (lambda: tagger.prune(model, "10kB"), "not for the task"),
        (lambda: tagger.cross_validate(corpus), "not for the task"),
        (lambda: tagger.train(corpus, algorithm="crf"), "no use for --algorithm"),
        (lambda: tagger.train([(["a"], ["a"])], task=task), "part of speech"),
    ]:
        with pytest.raises(TaggerError, match=message):
            call()


def test_lemmas_and_features_are_not_joined_into_one_corpus(treebank):
    with pytest.raises(TaggerError):
        tagger.Corpus.concatenate([tagger.read(treebank, task=task) for task in ("lemma", "morph")])


@pytest.mark.parametrize(("task", "label"), [("lemma", "cat"), ("morph", "Number=Plur")])
def test_json_lines_give_the_field_of_the_task(tmp_path, task, label):
    record = '{"tokens": ["cats"], "pos": ["NOUN"], "feats": ["Number=Plur"], "lemma": ["cat"]}\n'
    (path := tmp_path / "train.jsonl").write_text(record)
    corpus = tagger.read(path, task=task)
    assert (corpus.labels.tolist(), corpus.columns["pos"].tolist()) == ([label], ["NOUN"])

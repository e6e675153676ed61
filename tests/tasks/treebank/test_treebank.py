import json
import pickle
import random
from io import BytesIO, StringIO
from itertools import pairwise

import pytest

import tagger
from tagger.cli.app import run
from tagger.evaluation.universal import score_analysis
from tagger.streaming import tag_stream
from tagger.tasks.treebank.reading import Treebank
from tagger.tasks.treebank.scoring import text_of

WORDS = {
    "Il": "il PRON Person=3",
    "Je": "je PRON Person=1",
    "parle": "parler VERB Tense=Pres",
    "parlait": "parler VERB Tense=Imp",
    "do": "do AUX _",
    "n't": "not PART Polarity=Neg",
    "de": "de ADP _",
    "le": "le DET Definite=Def|Number=Sing",
    "chat": "chat NOUN Number=Sing",
    "chats": "chat NOUN Number=Plur",
    "10 000": "10000 NUM _",
    ".": ". PUNCT _",
}
RANGES = {"du": ["de", "le"], "don't": ["do", "n't"]}
TEXT = "Il parle du chat. Je don't parle de 10 000 chats."


def sentence(tokens):
    rows, number = [], 1
    for at, token in enumerate(tokens):
        words, misc = RANGES.get(token, [token]), "SpaceAfter=No" if at == len(tokens) - 2 else "_"
        if token in RANGES:
            rows, misc = [*rows, f"{number}-{number + 1}\t{token}" + "\t_" * 7 + f"\t{misc}"], "_"
        for word in words:
            lemma, pos, feats = WORDS[word].split()
            rows.append(f"{number}\t{word}\t{lemma}\t{pos}\t_\t{feats}\t_\t_\t_\t{misc}")
            number += 1
    return f"# text = {' '.join(tokens[:-1])}.\n" + "\n".join(rows) + "\n\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, pick = tmp_path_factory.mktemp("treebank"), random.Random(0).choice
    verbs = [["parle"], ["parlait"], ["don't", "parle"]]
    ends = [["du", "chat"], ["de", "10 000", "chats"], ["le", "chat"]]
    for name in ("a", "b"):
        sentences = (sentence([pick(["Il", "Je"]), *pick(verbs), *pick(ends), "."]) for _ in range(40))
        (folder / f"{name}.conllu").write_text("".join(sentences))
    a, b = (str(folder / f"{name}.conllu") for name in "ab")
    assert run(["train", a, b, "--dev", b, "--task", "all", "-o", str(folder / "all.model")]) == 0
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return tagger.load(folder / "all.model")


def tagged(model, text, **options):
    return b"".join(tag_stream(model, BytesIO(text.encode()), **options)).decode()


def ud_scores(gold, predicted):
    """The scorer wants trees, so each word gets the one before it as its head."""
    udeval = pytest.importorskip("udtools.udeval")

    def loaded(text):
        rows = [line.split("\t") for line in text.split("\n")]
        rows = [[*row[:6], str(int(row[0]) - 1), *row[7:]] if row[0].isdigit() else row for row in rows]
        return udeval.load_conllu(StringIO("\n".join(map("\t".join, rows))), "", {})

    found = udeval.evaluate(loaded(gold), loaded(predicted))
    names = "Tokens", "Sentences", "Words", "UPOS", "UFeats", "Lemmas"
    return [(found[name].gold_total, found[name].system_total, found[name].correct) for name in names]


def counts(scores):
    return [(each.gold, each.predicted, each.correct) for each in scores.counts.values()]


def test_words_have_their_labels_and_offsets_into_the_text(model):
    empty, _, doc = model.annotate_many(["", "Il parle du chat.", TEXT])
    assert empty.tokens == []
    assert [each.text for each in doc.sentences] == ["Il parle du chat.", "Je don't parle de 10 000 chats."]
    assert [" ".join([each.lemma, each.pos, each.feats]) for each in doc.tokens] == [WORDS[t.text] for t in doc.tokens]
    assert [TEXT[each.start : each.end] for each in doc.tokens[2:9]] == ["du", "du", "chat", ".", "Je", "do", "n't"]
    assert doc.as_dict()["tokens"][2].items() >= {"text": "de", "start": 9, "end": 11, "lemma": "de"}.items()
    assert model.annotate(" ").tokens == []


def test_raw_text_becomes_conllu(model):
    first, second = ["Il", "parle", "du", "chat", "."], ["Je", "don't", "parle", "de", "10 000", "chats", "."]
    expected = f"# newdoc\n# sent_id = 1\n{sentence(first)}# sent_id = 2\n{sentence(second)}"
    assert tagged(model, TEXT, format="text") == expected
    assert tagged(model, "", format="text") == ""


def test_sentence_ids_count_on_through_all_inputs(model):
    output = b"".join(tag_stream(model, [BytesIO(TEXT.encode()) for _ in "ab"], format="text")).decode()
    assert [line[-1] for line in output.splitlines() if "sent_id" in line] == list("1234")


def test_json_lines_have_the_words(model):
    record = json.loads(tagged(model, "Il parle du chat.", format="text", to="jsonl"))
    assert record["tokens"] == ["Il", "parle", "de", "le", "chat", "."]
    assert (record["pos"][2], record["feats"][4], record["lemma"][1]) == ("ADP", "Number=Sing", "parler")


def test_the_fields_of_a_given_file_are_filled(model, folder):
    gold = (folder / "a.conllu").read_text()
    rows = [line.split("\t") for line in gold.split("\n")]
    bare = "\n".join("\t".join([*row[:2], *"____", *row[6:]] if len(row) == 10 else row) for row in rows)
    assert tagged(model, bare, format="conllu") == gold


def test_span_models_and_rules_can_follow(model):
    ner = tagger.train([(["Il", "parle", "du", "chat", "."], ["O", "O", "B-X", "I-X", "O"])] * 20)
    joined = tagger.Pipeline([model, ner], rules={"END": "arl"})
    doc = joined.annotate("Il parle du chat.")
    assert [each.text for each in doc.entities] == ["arl", "du chat"]
    expected = [("de", "B-X"), ("le", "I-X"), ("chat", "I-X")]
    assert [(each.text, each.label) for each in doc.tokens[4:7]] == expected
    rows = [
        line.split("\t") for line in tagged(joined, doc.text, format="text").splitlines() if line[:2] in ("5\t", "6\t")
    ]
    assert [(row[1], row[9]) for row in rows] == [("de", "NER=B-X"), ("le", "NER=I-X")]


def test_features_and_lemmas_wait_until_they_are_read(model, monkeypatch):
    lemmatizer, calls = type(model.models[-1].linear), []
    label = lemmatizer.label
    monkeypatch.setattr(lemmatizer, "label", lambda *given, **named: calls.append(1) or label(*given, **named))
    docs = tagger.Pipeline([model], rules={"X": "chat"}).annotate_many([TEXT] * 3)
    assert [len(doc.entities) for doc in docs] == [2, 2, 2] and not calls
    assert [pickle.loads(pickle.dumps(doc)).tokens[1].lemma for doc in docs] == ["parler"] * 3 and len(calls) == 1


def test_the_command_gives_the_figures_of_the_ud_scorer(model, folder, capfd):
    gold = sentence(["Il", "parle", "du", "chat", "."]).replace("parler", "x") + sentence(
        ["du", "chats", "don't", "Je", "."]
    )
    (path := folder / "test.conllu").write_text(gold)
    expected = ud_scores(gold, tagged(model, text_of(Treebank.of(path, "test"))[0], format="text"))
    assert counts(model.evaluate(path)) == expected
    assert run(["evaluate", str(folder / "all.model"), str(path), "--json"]) == 0
    assert json.loads(capfd.readouterr().out)["lemma"] == 2 * expected[5][2] / sum(expected[5][:2]) < 1


@pytest.mark.parametrize("seed", range(40))
def test_any_two_analyses_are_scored_as_by_the_ud_scorer(seed):
    chance = random.Random(seed)
    letters = "".join(chance.choices("abA", k=40))

    def analysis():
        cuts, lines, number = sorted({0, 40, *chance.sample(range(40), 22)}), [], 1
        for start, end in pairwise(cuts):
            words = chance.choices(["a", "b", "A"], k=chance.choice([2, 3])) if chance.random() < 0.3 else []
            rows = [[f"{number}-{number + len(words) - 1}", letters[start:end], *"____"]] * bool(words)
            for word in words or [letters[start:end]]:
                feats = chance.choice(["_", "Own=1", "Case=Acc|Own=2", "Case=Acc"])
                rows.append([str(number), word, chance.choice("_xy"), chance.choice("XY"), "_", feats])
                number += 1
            lines += ["\t".join([*row, *"___", "SpaceAfter=No"]) for row in rows]
            if end == 40 or chance.random() < 0.2:
                lines, number = [*lines, ""], 1
        return "\n".join(lines) + "\n"

    files = analysis(), analysis()
    ours = score_analysis(*(text_of(Treebank([("x", each.encode())]))[1] for each in files))
    assert counts(ours) == ud_scores(*files)


def test_a_small_treebank_without_lemmas_gives_what_it_can(tmp_path):
    (path := tmp_path / "plain.conllu").write_text(
        "1\tGo\t_\tVERB\t_\t_\t_\t_\t_\t_\n2\tin\t_\tADP\t_\t_\t_\t_\t_\t_\n\n"
    )
    for data in (path, [str(path)], tagger.read(path)):
        model = tagger.train(data, task="all")
        assert [(each.pos, each.lemma) for each in model.annotate("Go in").tokens] == [("VERB", None), ("ADP", None)]
    assert model.evaluate(path).upos == 1


def test_other_data_is_refused(tmp_path):
    (path := tmp_path / "x.conll").write_text("Ada B-PER\nleft O\n")
    for data in (path, [(["Ada"], ["X"])]):
        with pytest.raises(tagger.TaggerError, match="takes a treebank"):
            tagger.train(data, task="all")


def in_spacy(path):
    nlp = pytest.importorskip("spacy").blank("xx")
    nlp.add_pipe("seqtagger", config={"model": str(path)})
    return nlp


def test_spacy_gets_every_layer_and_scores_them(folder):
    nlp = in_spacy(folder / "all.model")
    doc = nlp("Il parle  du chat.")
    assert [each.pos_ for each in doc] == ["PRON", "VERB", "SPACE", "ADP", "NOUN", "PUNCT"]
    assert [each.lemma_ for each in doc] == ["il", "parler", " ", "de le", "chat", "."]
    assert [str(each.morph) for each in doc[1:4]] == ["Tense=Pres", "", "Definite=Def|Number=Sing"]
    assert len(nlp("")) == 0 and "token.lemma" in nlp.get_pipe_meta("seqtagger").assigns
    gold = {"pos": ["PRON", "NOUN"], "lemmas": ["il", "parler"], "morphs": ["Person=3", "Tense=Imp"]}
    example = pytest.importorskip("spacy.training").Example.from_dict(nlp.make_doc("Il parle"), gold)
    assert nlp.evaluate([example]).items() >= {"pos_acc": 0.5, "lemma_acc": 1, "morph_acc": 0.5}.items()


def test_spacy_takes_the_first_of_joined_tags(tmp_path):
    tagger.train([(["Im", "here"], ["PRON+AUX", "ADV"])] * 20).save(tmp_path / "pos.model")
    doc = in_spacy(tmp_path / "pos.model")("Im here")
    assert [(each.pos_, each.tag_) for each in doc] == [("PRON", "PRON+AUX"), ("ADV", "ADV")]


def test_spacy_scores_entities(tmp_path):
    tagger.train([(["Ada", "left"], ["B-PER", "O"])] * 20).save(tmp_path / "ner.model")
    nlp = in_spacy(tmp_path / "ner.model")
    example = pytest.importorskip("spacy.training").Example.from_dict(
        nlp.make_doc("Ada left"), {"entities": [(0, 3, "PER")]}
    )
    assert nlp.evaluate([example])["ents_f"] == 1

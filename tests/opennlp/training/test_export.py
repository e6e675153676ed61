"""OpenNLP itself tags with exported models, and must give our labels."""

import re
from dataclasses import replace

import pytest

import tagger
from tagger import features as f
from tagger.cli.app import run
from tagger.opennlp.params import Params
from tagger.opennlp.tagger_training import train_chunker, train_name_finder, train_pos_tagger
from tagger.tasks.trained import with_linear

REPORT = re.compile("Loading |current: |Average: |Total: |Runtime: |Execution time: ")
MAXENT = {"algorithm": "maxent", "features": "opennlp"}


def with_sentences_cut(corpus):
    """Every beginning of every sentence, so that many end inside a name."""
    beginnings = [(words[:end], labels[:end]) for words, labels in corpus for end in range(2, len(words))]
    return tagger.Corpus.of([*beginnings, (["Zoë", "😀", "a😀"], ["O"] * 3)])


def labels_there(java, path, corpus):
    words = [words for words, _ in corpus]
    if corpus.task == "chunk":
        words = [
            map("{}_{}".format, *pair) for pair in zip(words, corpus.by_sentence(corpus.columns["pos"]), strict=True)
        ]
    closes = set(corpus.document_offsets.tolist()) if corpus.task == "ner" else ()
    text = "".join(" ".join(line) + "\n" * (1 + (number in closes)) for number, line in enumerate(words, 1))
    tool = {"ner": "TokenNameFinder", "pos": "POSTagger", "chunk": "ChunkerME"}[corpus.task]
    printed = " ".join(line for line in java(tool, path, text=text).splitlines() if not REPORT.match(line))
    if corpus.task == "pos":
        return [token.rpartition("_")[2] for token in printed.split()]
    labels, label = [], "O"
    for token in re.sub(r"(?<=\S)\](?= |$)", " ]", printed).split():
        if opening := re.fullmatch(r"(?:<START:|\[)([A-Z]+)>?", token):
            label = f"B-{opening[1]}"
        elif token in ("<END>", "]"):
            label = "O"
        else:
            labels.append(label)
            label = label.replace("B-", "I-")
    return labels


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("ner", MAXENT | {"algorithm": "perceptron"}),
        ("ner", MAXENT | {"algorithm": "naive-bayes", "inner_scheme": "opennlp-bilou"}),
        ("ner", MAXENT | {"features": [f.Window(f.TokenClass()), f.Suffix(utf16=True), f.Sentence()]}),
        ("pos", MAXENT | {"optimizer": "gis"}),
        ("pos", {"algorithm": "naive-bayes", "features": [f.Token(), f.TagHistory()]}),
        ("chunk", MAXENT | {"algorithm": "naive-bayes"}),
    ],
)
def test_opennlp_tags_as_we_do(java, corpora, tmp_path, task, options):
    train, test = corpora[task]
    test = test + with_sentences_cut(test) if task == "ner" else test
    model = tagger.train(train, **options)
    tagger.export(model, tmp_path / "model.bin")
    assert labels_there(java, tmp_path / "model.bin", test) == model.predict(test).labels.tolist()


@pytest.mark.parametrize(
    ("task", "train"),
    [
        ("ner", train_name_finder),
        ("pos", lambda corpus: train_pos_tagger(corpus, Params("MAXENT_QN"), "de", tag_dict_cutoff=1)),
        ("chunk", lambda corpus: train_chunker(corpus, Params("NAIVEBAYES"))),
    ],
)
def test_a_bin_file_is_written_again(java, corpora, tmp_path, task, train):
    (first := tmp_path / "first.bin").write_bytes(train(corpora[task][0]).to_bytes())
    assert run(["export", str(first), "-o", str(second := tmp_path / "second.bin")]) == 0
    model, test = tagger.load(first), corpora[task][1]
    assert labels_there(java, second, test) == model.predict(test).labels.tolist()
    assert tagger.load(second).record["language"] == model.record["language"]


@pytest.mark.parametrize(
    ("task", "options", "remedy"),
    [
        ("ner", {}, "CRF.*--algorithm maxent --features opennlp"),
        ("ner", {"algorithm": "maxent"}, r"generator 'shape'.*--features opennlp"),
        ("pos", {"algorithm": "maxent"}, "--features opennlp"),
        ("chunk", {"algorithm": "maxent"}, "fixed features.*--features opennlp"),
        ("ner", MAXENT | {"inner_scheme": "bioes"}, "--inner-scheme opennlp-bilou"),
    ],
)
def test_what_opennlp_cannot_represent_is_refused(corpora, tmp_path, task, options, remedy):
    with pytest.raises(tagger.TaggerError, match=remedy):
        tagger.export(tagger.train(corpora[task][0], iterations=1, **options), tmp_path / "model.bin")
    assert not list(tmp_path.iterdir())


def test_weights_that_would_overflow_there_are_refused(corpora, tmp_path):
    model = tagger.train(corpora["ner"][0], **MAXENT)
    huge = with_linear(model, weights=replace(model.linear.weights, values=model.linear.weights.values * 500))
    with pytest.raises(tagger.TaggerError, match="overflow"):
        tagger.export(huge, tmp_path / "model.bin")

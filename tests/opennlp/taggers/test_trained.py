"""Models that OpenNLP trains here: the same events, and the same labels."""

from dataclasses import replace

import numpy as np
import pytest

import tagger
from tagger.corpora.corpus import batch_of
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import LabelSet
from tagger.opennlp.classifier import Classifier
from tagger.opennlp.container import Container
from tagger.opennlp.descriptor_writer import serializer_settings, write_descriptor
from tagger.opennlp.descriptors import read_descriptor_file
from tagger.opennlp.events import event_hash
from tagger.opennlp.loading import model_of
from tagger.support.archive import read_entries
from tagger.tasks.trained import with_linear

OLD_SYNTAX = """<generators><cache><generators>
  <window prevLength="1" nextLength="2"><generators><tokenclass wordAndClass="false"/><docbegin/><prevmap/></generators>
  </window><token/><definition/><bigram/><tokenpattern/><sentence begin="false" end="true"/>
  <prefix/><suffix length="3"/><charngram min="1" max="3"/><postagger/>
  <dictionary dict="exact.xml"/><dictionary dict="folded.xml" prefix="any"/>
  <wordcluster dict="words.txt"/><brownclustertoken dict="brown.txt"/><brownclustertokenclass dict="brown.txt"/>
  <brownclusterbigram dict="brown.txt"/><tokenpos model="pos.bin"/>
</generators></cache></generators>"""


def element(name, *children, **parameters):
    settings = "".join(
        f'<{type(value).__name__} name="{key}">{str(value).lower()}</{type(value).__name__}>'
        for key, value in parameters.items()
    )
    factory = f"opennlp.tools.util.featuregen.{name}FeatureGeneratorFactory"
    return f'<generator class="{factory}">{settings}{"".join(children)}</generator>'


def descriptor(*children):
    return f"<featureGenerators>{''.join(children)}</featureGenerators>"


NEW_SYNTAX = descriptor(
    element("Window", element("Token", lowercase=False), element("Sentence"), prevLength=2, nextLength=1),
    element("Aggregated", element("TokenClass"), element("Definition"), element("PreviousMap")),
    element("Cached", element("BigramName"), element("TrigramName")),
    *map(element, ["DocumentBegin", "TokenPattern", "PosTagger", "Suffix"]),
    element("Prefix", length=2),
    element("CharacterNgram", min=2, max=4),
    element("Window", element("Dictionary", dict="folded.xml", prefix="d"), prevLength=1, nextLength=1),
    element("WordCluster", dict="words.txt", lowerCase=True),
    *(element(f"BrownCluster{name}", dict="brown.txt") for name in ("Token", "TokenClass", "Bigram")),
    element("POSTaggerName", model="pos.bin"),
)


@pytest.fixture(scope="module")
def pos_model(oracle, awkward):
    return oracle.train(awkward["pos"][0])


@pytest.fixture(scope="module")
def resources(oracle, awkward, pos_model):
    corpus, folder = awkward["ner"][0], oracle.folder / "resources"
    folder.mkdir()
    words = corpus.words.vocabulary[::2]
    phrases = [tokens[i : i + size] for tokens, _ in corpus[:60] for i, size in ((0, 1), (2, 3), (2, 1), (3, 2))]
    phrases = [["THE"], ["the"], *phrases]
    entries = ("".join(f"<token>{word.replace('&', '&amp;')}</token>" for word in phrase) for phrase in phrases)
    body = "".join(f"<entry>{entry}</entry>" for entry in entries if entry)
    files = {
        "exact.xml": f"<dictionary>{body}</dictionary>",
        "folded.xml": f'<dictionary case_sensitive="false">{body}</dictionary>',
        "words.txt": "".join(f"{word} {n % 9}{' 0.5' * (n % 2)}\n" for n, word in enumerate(words)),
        "brown.txt": "".join(f"{n**3:b}\t{word}\t{n % 20}\n" for n, word in enumerate(words)),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "pos.bin").write_bytes(pos_model.read_bytes())
    return folder


def labels_of(model, corpus):
    return corpus.by_sentence(model.predict(corpus).labels)


def hash_of(model, corpus):
    labels, gold = LabelSet.encode(corpus.labels, model.linear.label_set.scheme)
    index = FeatureIndex(model.linear.decoder.compiled, batch_of(corpus, model.inputs), labels, gold)
    return event_hash(index, labels.outcomes)


def check(oracle, path, train, test):
    model = tagger.load(path)
    assert hash_of(model, train) == model.record["manifest"]["Training-Eventhash"]
    labels = labels_of(model, test)
    assert labels == oracle.tag(path, test)
    assert len({label for sentence in labels for label in sentence}) > 2
    return model


def test_default_pos_tagger(oracle, awkward, pos_model):
    check(oracle, pos_model, *awkward["pos"])


@pytest.mark.parametrize(
    ("task", "flags", "params"),
    [
        ("ner", [], {"Algorithm": "PERCEPTRON"}),
        ("ner", ["-sequenceCodec", "BILOU"], {"Algorithm": "NAIVEBAYES", "BeamSize": 5}),
        ("pos", ["-tagDictCutoff", 2], {"Algorithm": "PERCEPTRON"}),
        ("chunk", [], {}),
    ],
)
def test_learners_codecs_and_tag_dictionaries(oracle, awkward, tmp_path, task, flags, params):
    train, test = awkward[task]
    model = check(oracle, oracle.train(train, *flags, **params), train, test)
    model.save(tmp_path / "ours.model")
    assert labels_of(tagger.load(tmp_path / "ours.model"), test) == labels_of(model, test)


@pytest.mark.parametrize("xml", [OLD_SYNTAX, NEW_SYNTAX], ids=["old", "new"])
def test_every_generator(oracle, awkward, resources, xml):
    train, test = awkward["ner"]
    path = oracle.train(train, "-featuregen", oracle.file(xml), "-resources", resources, Algorithm="PERCEPTRON")
    model = check(oracle, path, train, test)

    written, files = write_descriptor(model.linear.features)
    entries = {"nameFinder.model": read_entries(path)["nameFinder.model"], "generator.featuregen": written, **files}
    rewritten = Container.new("NameFinderME", "xx", entries, serializer_settings(written))
    assert hash_of(model_of(rewritten), train) == hash_of(model, train)
    assert oracle.tag(oracle.file(rewritten.to_bytes()), test) == labels_of(model, test)


def test_a_pos_tagger_never_fills_its_previous_map(oracle, awkward):
    xml = descriptor(*map(element, ["PreviousMap", "Suffix", "PosTagger", "DocumentBegin"]))
    train, test = (tagger.Corpus.from_documents([list(corpus)], task="pos") for corpus in awkward["pos"])
    check(oracle, oracle.train(train, "-featuregen", oracle.file(xml)), train, test)


def test_quasi_newton_scores_as_opennlp_does_from_a_clear_buffer(oracle, awkward):
    """The same weights under the name of GIS have the same probabilities, and no uncleared buffer."""
    train, test = awkward["ner"]
    path = oracle.train(train, Algorithm="MAXENT_QN", Iterations=15)
    container = Container.of(read_entries(path))
    classifier = Classifier.from_bytes(container.entry("nameFinder.model"))
    assert classifier.kind == "QN"
    as_gis = replace(container, entries={"nameFinder.model": replace(classifier, kind="GIS").to_bytes()})
    assert labels_of(tagger.load(path), test) == oracle.tag(oracle.file(as_gis.to_bytes()), test)


def test_a_pos_model_stamped_before_1_8_gets_the_old_features(oracle, awkward):
    train, test = awkward["pos"]
    common = train.words.vocabulary[:20:2]
    features = tagger.features.opennlp.OldPosContext(frozenset(word for word in common if word.isalpha()))
    ours = tagger.train(train, features=features, optimizer="gis", iterations=5)
    listed = "".join(f"<entry><token>{word}</token></entry>" for word in features.common)
    entries = {
        "pos.model": Classifier("GIS", ours.linear.label_set.outcomes, ours.linear.weights).to_bytes(),
        "ngram.dictionary": f"<dictionary>{listed}</dictionary>".encode(),
    }
    path = oracle.file(Container.new("POSTaggerME", "xx", entries, {"OpenNLP-Version": "1.5.3"}).to_bytes())
    assert labels_of(tagger.load(path), test) == oracle.tag(path, test)


def test_a_descriptor_trains_our_own_models_which_keep_its_resources(awkward, resources, tmp_path):
    train, test = awkward["ner"]
    (path := resources / "features.xml").write_text(NEW_SYNTAX)
    model = tagger.train(train, features=path, algorithm="maxent", iterations=3)
    assert model.linear.features.of[0] == read_descriptor_file(path)
    model.save(tmp_path / "ours.model")
    assert labels_of(tagger.load(tmp_path / "ours.model"), test) == labels_of(model, test)
    assert model.evaluate(train).headline > 0.5


def test_probabilities_are_the_classifiers_given_the_chosen_history(awkward, pos_model):
    model, test = tagger.load(pos_model), awkward["pos"][1]
    model = with_linear(model, beam=1)
    labels, probabilities = model.linear.label_with_probabilities(batch_of(test))
    weights, outcomes = model.linear.weights, model.linear.label_set.outcomes
    dense = np.zeros((len(weights), len(outcomes)))
    dense[np.repeat(np.arange(len(weights)), np.diff(weights.offsets)), weights.outcomes] = weights.values
    rows = dict(zip(weights.names.tolist(), dense, strict=True))
    label_set, gold = LabelSet.encode(labels, "tags")
    events = tagger.engine.printing.feature_strings(model.linear.decoder.compiled, batch_of(test), label_set, gold)
    odds = np.exp([sum(rows.get(feature, 0) for feature in features) for features in events])
    assert probabilities == pytest.approx(odds.max(axis=1) / odds.sum(axis=1), rel=1e-9)


def test_another_language(data, oracle):
    train, test = (tagger.read(data / "ud-tr-imst" / f"tr_imst-ud-{part}.conllu") for part in ("dev", "test"))
    check(oracle, oracle.train(train, "-tagDictCutoff", 3), train, test)

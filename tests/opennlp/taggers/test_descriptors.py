import pytest

import tagger
from tagger import TaggerError
from tagger import features as f
from tagger.opennlp.descriptor_parser import MAX_DEPTH
from tagger.opennlp.descriptor_writer import write_descriptor
from tagger.opennlp.descriptors import read_descriptor, read_descriptor_file

TOKEN = "opennlp.tools.util.featuregen.TokenFeatureGeneratorFactory"
TAGGED = [(["Ana", "runs"], ["N", "V"])]


def nested(depth):
    return '<window prevLength="0" nextLength="0">' * depth + "<token/>" + "</window>" * depth


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("", "not well-formed"),
        ("<generators><token></generators>", "line 1"),
        ("<generators/>", "no features"),
        ("<generators><trigram/></generators>", "unknown element <trigram>"),
        ('<custom class="org.example.Mine"/>', "Java class org.example.Mine"),
        ('<featureGenerators><generator class="org.example.Mine"/></featureGenerators>', "Java class org.example.Mine"),
        ("<featureGenerators><generator/></featureGenerators>", "lacks its `class`"),
        ("<featureGenerators><token/></featureGenerators>", "not <token>"),
        (
            f'<featureGenerators><generator class="{TOKEN}"><int name="lowercase">1</int></generator>'
            "</featureGenerators>",
            "<bool",
        ),
        ("<window><token/></window>", "needs the parameter prevLength"),
        ('<window prevLength="1" nextLength="1"/>', "needs a generator"),
        ('<prefix length="four"/>', "whole number"),
        ('<prefix length="1000"/>', "from 1 to 64"),
        ('<dictionary dict="absent.xml"/>', "'absent.xml'.*no such file"),
        ('<dictionary dict="../inner/features.xml"/>', "no such file"),
        ('<brownclustertoken dict="features.xml"/>', "no line has two or three fields"),
        ('<tokenpos model="features.xml"/>', "not a model"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><token/>', "entities"),
        (nested(MAX_DEPTH + 1), "nested more than"),
        (nested(5000), "nested more than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_file(tmp_path, xml, cause):
    (tmp_path / "inner").mkdir()
    (path := tmp_path / "inner" / "features.xml").write_text(xml)
    with pytest.raises(TaggerError, match=f"features.xml: .*{cause}"):
        read_descriptor_file(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_deepest_descriptor_trains_and_saves(tmp_path, encoding):
    (path := tmp_path / "features.xml").write_text(nested(MAX_DEPTH), encoding)
    tagger.train(TAGGED, task="pos", features=path).save(tmp_path / "model")
    assert tagger.load(tmp_path / "model").tag(["Ana", "runs"]) == ["N", "V"]


@pytest.mark.parametrize(
    ("features", "name_finder", "cause"),
    [
        (f.Window(f.Shape()), True, "'shape'"),
        (f.Prefix(), True, "'prefix' without utf16=True"),
        (f.Window(f.OutcomeHistory(), 1, 0), True, "'outcome-history'"),
        (f.Features(f.Token(), f.OutcomeHistory()), False, "'outcome-history'"),
        (f.PreviousMap(), False, "previous-map in a POS tagger"),
        (f.WordCluster({"New York": "1"}), True, "'New York'"),
    ],
)
def test_what_opennlp_cannot_represent_is_named(features, name_finder, cause):
    with pytest.raises(TaggerError, match=cause):
        write_descriptor(features, name_finder)


def test_our_pos_set_keeps_its_history_outside_opennlps_cache():
    ours = tagger.train(TAGGED, task="pos", features="opennlp").linear.features
    assert read_descriptor(write_descriptor(ours, name_finder=False)[0], {}.get) == ours


def test_the_previous_two_map():
    document = [(["a", "b"], ["X", "Y"]), (["a", "b", "c"], ["Z", "Z", "Z"])]
    events = tagger.features_of(tagger.Corpus.from_documents([document], task="pos"), f.PreviousTwoMap())
    assert [features for _, features in events] == [[], ["ppd=null,null"], [], ["ppd=Y,X"], ["ppd=null,Y"]]


def test_our_chunk_set_has_opennlps_outcomes_and_41_features():
    ((outcome, features), _) = tagger.features_of([(["a", "b"], ["B-NP", "I-NP"])], "opennlp", pos=[["DT", "NN"]])
    assert (outcome, len(features), features[-1]) == ("B-NP", 41, "p_1=bosw0=aw1=b")

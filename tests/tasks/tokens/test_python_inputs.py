"""What users pass in place of lists: it works, or the message says what to give."""

import io
import re
from pathlib import Path

import pytest

import tagger
from tagger.features import generator
from tagger.sklearn import TokenVectorizer

PAIRS = [(["Ann", "left"], ["B-PER", "O"])]


class Frame:
    columns = ("tokens", "labels")

    def __iter__(self):
        return iter(self.columns)


@generator("as-dict")
def as_dict(word):
    return {"lower": word.lower()}


@generator("as-match")
def as_match(word):
    return re.match("[A-Z]", word)


@pytest.fixture(scope="module")
def model():
    return tagger.train(PAIRS)


@pytest.mark.parametrize("sentence", [Frame(), {"word": "Ann"}, {"Ann", "left"}])
def test_keys_are_not_taken_for_tokens(model, sentence):
    for call in (model.tag, model.spans, lambda each: model.tag_many([each]), lambda x: TokenVectorizer().fit([x])):
        with pytest.raises(tagger.TaggerError, match="a list of"):
            call(sentence)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tagger.train(Frame()), "not a table"),
        (lambda: tagger.train(Path("a.conll")), "Open the file with `read`"),
        (lambda: tagger.train(PAIRS, max_iterations=3), "max_iterations= is not an option"),
        (lambda: tagger.train(PAIRS, features=as_dict), "returned a dict"),
        (lambda: tagger.train(PAIRS, features=as_match), "returned a Match"),
        (lambda: tagger.read(Frame()), "paths or binary streams"),
        (lambda: tagger.read(io.StringIO("Ann B-PER\n")), "paths or binary streams"),
        (lambda: tagger.score(PAIRS, PAIRS), "score takes a Corpus"),
        (lambda: tagger.write(PAIRS, io.StringIO()), "write takes a Corpus"),
    ],
)
def test_the_message_names_the_slip(call, message):
    with pytest.raises(tagger.TaggerError, match=message):
        call()


def test_an_iterator_serves_as_a_list(model):
    assert tagger.Pipeline([model, model]).tag(iter(["Ann", "left"])) == [["B-PER", "O"]] * 2
    trees = tagger.read_trees(io.BytesIO(b"(S (NP (N Ann)) (VP (V left)))"))
    assert tagger.train(iter(trees), iterations=1).task == "parse"

import multiprocessing
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import tagger
from tagger import Corpus, TaggerError
from tagger.corpora.sample import sample
from tagger.features import InputColumn, PreviousMap, Token
from tagger.tasks.trained import with_linear

TRAIN, HELD_OUT = sample()
DOCUMENTS = [[words for words, _ in HELD_OUT.select_documents([d])] for d in range(HELD_OUT.document_count)]
SENTENCES = [words for document in DOCUMENTS for words in document]
OPTIONS = {"chain": {}, "adaptive": {"features": ["ner", PreviousMap()]}, "beam": {"features": "opennlp"}}


@pytest.fixture(scope="module", params=OPTIONS)
def model(request):
    return tagger.train(TRAIN, **OPTIONS[request.param])


@pytest.fixture(scope="module")
def plain():
    return tagger.train(TRAIN[:100])


def predicted(model, corpus, **options):
    return [labels for _, labels in model.predict(corpus, **options)]


def test_batch_size_order_and_threads_change_no_label(model):
    expected, in_context = [model.tag(words) for words in SENTENCES], predicted(model, HELD_OUT)
    assert with_linear(model).tag_many(SENTENCES[::-1])[::-1] == expected
    for size, threads in [(1, 1), (50, 3), (700, 2)]:
        (fresh := with_linear(model)).linear.decoder.batch_tokens = size
        assert fresh.tag_many(SENTENCES, threads=threads) == expected
        assert predicted(fresh, HELD_OUT, threads=threads) == in_context


def test_a_full_lexicon_changes_no_label(model):
    (small := with_linear(model)).linear.decoder.words = small.linear.decoder.batch_tokens = 40
    small.linear.decoder.give_back(first := small.linear.decoder.borrow(1))
    assert [small.tag(words) for words in SENTENCES] == model.tag_many(SENTENCES)
    assert small.linear.decoder.borrow(1) is first  # It was emptied in place, since new ones would make memory grow.
    assert first.workspace.lexicon.entries.sizes["entries"] < len({word for words in SENTENCES for word in words})


def test_labels_depend_on_the_document_and_on_nothing_else(model):
    apart = [labels for document in DOCUMENTS for labels in model.tag_document(document)]
    assert predicted(model, HELD_OUT) == apart
    backwards = HELD_OUT.select_documents(slice(None, None, -1))
    assert predicted(model, backwards) == [labels for d in DOCUMENTS[::-1] for labels in model.tag_document(d)]
    assert predicted(model, Corpus.of(list(HELD_OUT))) == model.tag_many(SENTENCES)


def test_document_context_reaches_the_decoder():
    documents = [[([cue, "X"], ["O", label]), (["X"], [label])] for cue, label in [("mr", "B-PER"), ("in", "B-LOC")]]
    for algorithm in ("crf", "maxent"):
        features = [tagger.features.Window(Token()), PreviousMap()]
        model = tagger.train(Corpus.from_documents(documents * 20), features=features, algorithm=algorithm)
        assert [model.tag_document([[cue, "X"], ["X"]])[1] for cue in ("mr", "in")] == [["B-PER"], ["B-LOC"]]


def test_a_long_document_is_cut_alike_by_every_call(model):
    pairs = list(TRAIN) * 3
    assert model.tag_document(words for words, _ in pairs) == predicted(model, Corpus.from_documents([pairs]))


def test_a_sentence_longer_than_a_batch(model):
    words = [word for words in SENTENCES for word in words]
    words *= 2 + model.linear.decoder.batch_tokens // len(words)
    assert model.tag_many([words[:9], words, words[:9]])[1] == model.tag(words)


def test_tagging_from_several_threads(model):
    fresh = with_linear(model)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.tag_document, DOCUMENTS * 8)) == list(map(model.tag_document, DOCUMENTS)) * 8


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_tagging_after_a_fork(plain):
    expected = plain.tag_many(SENTENCES * 30, threads=2)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(plain.tag_many(SENTENCES * 30, threads=2)), daemon=True)
    child.start()
    assert results.get(timeout=60) == expected
    child.join()


def test_a_pickled_model_tags_as_before(model):
    assert predicted(pickle.loads(pickle.dumps(model)), HELD_OUT) == predicted(model, HELD_OUT)


@pytest.mark.parametrize("trained", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_both_ways_to_type_an_accent(trained, typed):
    text, labels = "Jose José 한국 Jose", ["O", "B-PER", "B-LOC", "O"]
    model = tagger.train([(unicodedata.normalize(trained, text).split(), labels)] * 9, features=Token())
    words = (text := unicodedata.normalize(typed, text)).split()
    assert model.tag(words) == model.tag_many([words])[0] == labels
    assert predicted(model, Corpus.of([(words, labels)])) == [labels]
    assert [entity.text for entity in model.annotate(text).entities] == words[1:3]


def test_empty_inputs(model):
    assert model.tag([]) == model.tag_many([]) == model.tag_document([]) == model.spans([]) == []
    assert model.tag([], scheme="BIOES") == model.annotate("").tokens == model.annotate(" \n").entities == []
    assert model.tag_many([[]]) == model.tag_document([[]]) == [[]]
    assert model.tag_document([[], SENTENCES[0], []]) == [[], model.tag(SENTENCES[0]), []]
    assert len(model.tag([""])) == 1


def test_any_sequence_of_tokens_serves(plain):
    words = SENTENCES[0]
    assert plain.tag(tuple(words)) == plain.tag(iter(words)) == plain.tag(words)


@pytest.mark.parametrize(
    ("call", "argument", "message"),
    [
        ("tag", "a string", "annotate"),
        ("tag", None, "list of tokens"),
        ("tag", [["a"], ["b"]], "tag_many"),
        ("tag", ["a", 1], "must be a string"),
        ("tag_many", ["a", "b"], "list of tokens"),
        ("tag_many", "", "list of tokens"),
        ("tag_document", ["a", "b"], "list of tokens"),
        ("annotate", ["a"], "raw text"),
        ("evaluate", [(["a"], ["B-GENE"])], "share none"),
    ],
)
def test_mistaken_calls(plain, call, argument, message):
    with pytest.raises(TaggerError, match=message):
        getattr(plain, call)(argument)


def test_input_columns():
    data, tags = [(["a"], ["B-NP"]), (["a"], ["O"])] * 9, [["N"], ["V"]] * 9
    model = tagger.train(data, features=InputColumn("pos"), pos=tags)
    assert model.tag(["a", "a"], pos=["V", "N"]) == ["O", "B-NP"]
    assert model.tag(["a", "a"], pos=["V", "N"], scheme="BIOES") == ["O", "S-NP"]
    with pytest.raises(TaggerError, match="need the input column 'pos'"):
        model.tag(["a"])
    with pytest.raises(TaggerError, match="one value for each token"):
        model.tag(["a"], pos=["N", "V"])


@pytest.mark.parametrize("threads", ["2", -1, 1.5])
def test_a_bad_number_of_threads_is_named(threads):
    with pytest.raises(tagger.TaggerError, match="threads must be"):
        tagger.train([(["a"], ["X"])]).tag_many([["a"]], threads=threads)


def test_a_misspelt_keyword_is_named():
    model = tagger.train([(["a"], ["B-X"])])
    for call in (model.tag, model.spans, model.marginals, lambda tokens, **given: model.tag_many([tokens], **given)):
        with pytest.raises(tagger.TaggerError, match="treshold= is not an option"):
            call(["a"], treshold=0.5)

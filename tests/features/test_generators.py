import pytest

import tagger
from tagger import Corpus, TaggerError
from tagger import features as f
from tagger.features.token_class import token_class


def printed(generator, *sentences):
    """One string per token of a document whose labels are t0, t1, ..."""
    labels = (f"t{number}" for number in range(99))
    document = [(words, [next(labels) for _ in words]) for words in map(str.split, sentences)]
    corpus = Corpus.from_documents([document], task="pos", pos=[[tags for _, tags in document]])
    return [" ".join(strings) for _, strings in tagger.features_of(corpus, generator)]


@pytest.mark.parametrize(
    ("generator", "sentence", "expected"),
    [
        (f.Token(), "İZ ΟΣ", ["w=iz", "w=οσ"]),
        (f.Token(lowercase=False), "Ann", ["w=Ann"]),
        (f.Normal(), "B-5٣", ["n=b-00"]),
        (f.TokenClass(), "Ann", ["wc=ic w&c=ann,ic"]),
        (f.TokenClass(with_word=False), "Ann", ["wc=ic"]),
        (f.Shape(), "Apollo-11 中文か 😀", ["sh=Xx-d", "sh=CH", "sh=©"]),
        (f.Shape(collapse=False), "Apollo-11", ["shape=Xxxxxx-dd"]),
        (f.Prefix(3), "King a", ["pre=K pre=Ki pre=Kin", "pre=a"]),
        (f.Suffix(3, 2, normal=True), "AB12 a", ["suf=00 suf=b00", ""]),
        (f.Infix(3), "Ab12 ab", ["in=ab0 in=b00", ""]),
        (f.CharacterNgrams(2, 3), "Anan a", ["ng=an ng=na ng=ana ng=nan", ""]),
        (f.InputColumn("pos"), "a b", ["pos=t0", "pos=t1"]),
        (f.OutcomePrior(), "a", ["def"]),
        (f.Sentence(), "a b c", ["S=begin", "", "S=end"]),
        (f.Sentence(), "a", ["S=begin S=end"]),
        (f.Bigram(), "A b", ["w,nw=A,b wc,nc=sc,lc", "pw,w=A,b pwc,wc=sc,lc"]),
        (f.Bigram(), "a", [""]),
        (f.Window(f.Token(), 2, 1), "a b c", ["w=a n1w=b", "w=b p1w=a n1w=c", "w=c p1w=b p2w=a"]),
        (f.Window(f.OutcomePrior(), 1, 1), "a b", ["def n1def", "def p1def"]),
        (f.Window(f.Sentence(end=False), 1, 0), "a b c", ["S=begin", "p1S=begin", ""]),
        (f.Window(f.Window(f.Token(), 1, 0), 0, 1), "a b", ["w=a n1w=b n1p1w=a", "w=b p1w=a"]),
        (f.At(f.Token(), -1), "a b", ["p1w=<s>", "p1w=a"]),
        (f.At(f.Token(), 1), "a b", ["n1w=b", "n1w=</s>"]),
        (f.Conjunction(f.At(f.Token(), -1), f.Prefix(2)), "ab", ["p1w=<s>|pre=a p1w=<s>|pre=ab"]),
        (f.Cached(f.Token(), f.Shape()), "a", ["w=a sh=x"]),
        (f.PreviousOutcome(2), "a b c", ["o2=<s>", "o2=<s>", "o2=t0"]),
    ],
)
def test_exact_strings(generator, sentence, expected):
    assert printed(generator, sentence) == expected


def test_a_window_stops_at_the_sentence():
    assert printed(f.Window(f.Token()), "a", "b") == ["w=a", "w=b"]


def test_previous_map_reads_the_last_label_in_an_earlier_sentence():
    assert printed(f.PreviousMap(), "a a", "a A", "a") == ["pd=null", "pd=null", "pd=t1", "pd=null", "pd=t2"]


@pytest.mark.parametrize(
    ("which", "expected"),
    [
        ("previous", {3: "<s>", 7: "mr"}),
        ("next", {0: "mr", 3: "dr"}),
        ("first", {0: "mr", 7: "mr"}),
        ("lowercase", {0: "a", 3: "a", 7: "a"}),
    ],
)
def test_mentions(which, expected):
    rows = printed(f.Mention(f.At(f.Token(), -1), which), "Bush won", "mr BUSH", "a bush", "dr Bush")
    assert rows == [f"{which}:p1w={expected[t]}" if t in expected else "" for t in range(8)]


def test_the_opennlp_set_gives_opennlps_events():
    words = "Pierre Vinken , 61 years old , will join the board as a nonexecutive director Nov. 29 ."
    events = tagger.features_of([(words.split(), ["B-person", "I-person"] + ["O"] * 16)], "opennlp")
    assert [f"{outcome} [{' '.join(strings)}]" for outcome, strings in events][:3] == [
        "person-start [w=pierre n1w=vinken n2w=, wc=ic w&c=pierre,ic n1wc=ic n1w&c=vinken,ic n2wc=other "
        "n2w&c=,,other def pd=null w,nw=Pierre,Vinken wc,nc=ic,ic S=begin po=other pow=other,Pierre "
        "powf=other,ic ppo=other]",
        "person-cont [w=vinken p1w=pierre n1w=, n2w=61 wc=ic w&c=vinken,ic p1wc=ic p1w&c=pierre,ic n1wc=other "
        "n1w&c=,,other n2wc=2d n2w&c=61,2d def pd=null pw,w=Pierre,Vinken pwc,wc=ic,ic w,nw=Vinken,, "
        "wc,nc=ic,other po=person-start pow=person-start,Vinken powf=person-start,ic ppo=other]",
        "other [w=, p1w=vinken p2w=pierre n1w=61 n2w=years wc=other w&c=,,other p1wc=ic p1w&c=vinken,ic p2wc=ic "
        "p2w&c=pierre,ic n1wc=2d n1w&c=61,2d n2wc=lc n2w&c=years,lc def pd=null pw,w=Vinken,, pwc,wc=ic,other "
        "w,nw=,,61 wc,nc=other,2d po=person-cont pow=person-cont,, powf=person-cont,other ppo=person-start]",
    ]


def test_token_classes_are_those_that_opennlp_printed():
    classes = {
        "jah": ["ひらがな", "", "Привет", "Ελλάδα", "한국"],
        "jak": ["カタカナ"],
        "lc": ["abc", "ǅ", "ª"],
        "2d": ["12", "a12", "1.5", "٣٤"],
        "4d": ["1,000", "12.50"],
        "an": ["a1"],
        "dd": ["1-2-3"],
        "ds": ["1/2/3"],
        "dc": ["1,00"],
        "dp": ["1.00"],
        "num": ["123"],
        "sc": ["A"],
        "ac": ["AB"],
        "cp": ["A."],
        "ic": ["Nov.", "U.S.", "Ä.", "Пр."],
        "other": [",", "aB", "中文", "𝐀", "e\u0301"],
    }
    expected = {word: name for name, words in classes.items() for word in words}
    assert {word: token_class(word) for word in expected} == expected


@pytest.mark.parametrize(
    ("generator", "message"),
    [
        (f.Window(f.PreviousOutcome()), "only look back"),
        (f.Window(f.Token(), -1), "before must be a whole number"),
        (f.Window("token"), "expected a feature generator"),
        (f.Prefix(2, 3), "shortest must be"),
        (f.Mention(f.PreviousMap()), "Mention cannot hold"),
        (f.Mention(f.Token(), "last"), "which must be one of"),
        (f.InputColumn("lemma"), "input column 'lemma'"),
        (f.Conjunction(*[f.Window(f.Token())] * 20), "too large"),
        (f.Conjunction(), "at least one"),
        (f.Features(), "no features"),
        ([], "no features"),
        (len, "cannot hold"),
    ],
)
def test_mistakes_are_explained(generator, message):
    with pytest.raises(TaggerError, match=message):
        printed(generator, "a b")

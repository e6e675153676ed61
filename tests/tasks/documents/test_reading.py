import gzip
import json

import pytest

from tagger import Documents, TaggerError, check, read_documents

PAIRS = [('"Free" cash, now', "spam"), ("See you at the café", "ham")]
FILES = {
    "a.train": 'spam "Free" cash, now\n\nham   See you at the café\n',
    "a.tsv": 'spam\t"Free" cash, now\r\nham\tSee you at the café',
    "tabs.txt": '"Free" cash, now\tspam\nSee you at the café\tham\n',
    "header.tsv": 'id\tText\tLabel\n1\t"Free" cash, now\tspam\n2\tSee you at the café\tham\n',
    "a.csv": '\ufefflabel,text\nspam,"""Free"" cash, now"\n,\n  \nham, See you at the café\n',
    "semicolons.csv": 'Review;Sentiment\n"""Free"" cash, now";spam\nSee you at the café;ham\n',
    "titled.csv": 'Messages of May,\n,\nlabel,text\nspam,"""Free"" cash, now"\nham,See you at the café\n',
    "excel.tsv": 'label\ttext\nspam\t"""Free"" cash, now"\nham\tSee you at the café\n',
    "commas.txt": 'spam,"""Free"" cash, now"\nham,See you at the café\n',
    "titled.tsv": 'Messages\t\nspam\t"Free" cash, now\nham\tSee you at the café\n',
    "array.txt": json.dumps([{"text": text, "label": label} for text, label in PAIRS], indent=1),
    "hub.csv": 'lang,labels,text\nen,spam,"""Free"" cash, now"\nen,ham,See you at the café\n',
    "gaps.jsonl": "".join(json.dumps({"text": t, "lang": "en", "labels": y}) + "\n" for t, y in [(None, "x"), *PAIRS]),
    "a.jsonl": '{"text": "\\"Free\\" cash, now", "label": ["spam"]}\n{"text": "See you at the café", "label": "ham"}',
}


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_documents(tmp_path / name, **options))


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_documents(tmp_path, name):
    assert read(tmp_path, name, FILES[name]) == PAIRS
    assert read(tmp_path, f"{name}.gz", gzip.compress(FILES[name].encode("utf-16")), encoding="utf-16") == PAIRS


def test_an_open_quote_in_tsv_swallows_nothing(tmp_path):
    assert read(tmp_path, "a.tsv", 'ham\t"Hello there\nspam\tyou won"\n') == [
        ('"Hello there', "ham"),
        ('you won"', "spam"),
    ]


def test_columns_may_be_named_and_texts_are_joined(tmp_path):
    assert read(tmp_path, "a.csv", "3,9,Title,Body\n", columns="label,_,text,text") == [("Title\nBody", "3")]


def test_a_header_of_other_words_is_no_document(tmp_path):
    assert read(tmp_path, "a.csv", "v1,v2,,\n" + "ham,see you,,\nspam,win cash,,\n" * 11)[0] == ("see you", "ham")


@pytest.mark.parametrize("columns", [None, "text,label"])
def test_a_header_above_many_small_categories_is_no_document(tmp_path, columns):
    rows = [(f"how do I do it {n}", f"kind{n % 9}") for n in range(18)]
    assert (
        read(tmp_path, "a.csv", "question,intent\n" + "".join(f"{t},{y}\n" for t, y in rows), columns=columns) == rows
    )


def test_the_task_chooses_among_label_columns(tmp_path):
    content = "text,topic,language\nhello,law,eng\n"
    assert read(tmp_path, "a.csv", content) == [("hello", "law")]
    assert read(tmp_path, "a.csv", content, task="language") == [("hello", "eng")]


def test_a_whole_float_is_the_same_label_as_its_integer(tmp_path):
    expected = [("a", "1"), ("b", "1")]
    assert read(tmp_path, "a.jsonl", '{"text": "a", "label": 1.0}\n{"text": "b", "label": 1}') == expected
    assert list(Documents.of([("a", 1.0), ("b", 1)])) == expected
    with pytest.raises(TaggerError, match="document 1 has the label nan"):
        Documents.of([("a", float("nan"))])


def test_a_folder_for_each_category(tmp_path):
    for name in ("all/ham/1.txt", "all/spam/old/2.txt", "all/spam/.DS_Store", "all/README"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("One\n\ntext\n")
    assert list(read_documents(tmp_path / "all")) == [("One\n\ntext", "ham"), ("One\n\ntext", "spam")]
    (tmp_path / "all").rename(tmp_path / "train")
    with pytest.raises(TaggerError, match="splits"):
        read_documents(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.train", "ham hi\nspam\n", ":2: expected a label"),
        ("a.tsv", "ham\thello\nspam\tyou won\n\tlost label\n", ":3: no label"),
        ("a.csv", "label,text\nham,one, two\n", ":2: expected 2 columns"),
        ("a.csv", 'label,text\nham,"open\nspam,x\n', ":2: a quoted cell"),
        ("a.csv", "1,ham,hi\n", "--columns"),
        ("a.jsonl", '{"text": "a", "label": ["x", "y"]}', ':1: expected a "text" and one'),
        ("a.jsonl", "[1]", "the record is a whole number"),
        ("a.csv", "text,label\nhello there,1\nsee you,1.0\n", "differ only in how"),
        ("a.txt", "__label__a __label__b hello\n", ":1: this line has a second label"),
        ("a.txt", "".join(f"Word{n} opens a sentence.\n" for n in range(30)), "seem to have no labels"),
        ("a.tsv", "ham\thello there\nHam.\tsee you soon\n", "differ only in how"),
        ("a.csv", "text,category,sentiment\nhi,a,b\n", ":1: category and sentiment could each"),
        ("a.csv", "key,about\n" + "".join(f"{n},some words\n" for n in range(30)), "no column seems to hold labels"),
        ("a.json", '{"text": {"0": "hi"}, "label": {"0": "x"}}', 'orient="records"'),
        ("a.tsv", "ham\thello there\nham...\tsee you soon\n", "differ only in how"),
        ("a.txt", "\n", "no documents"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, name, content, message):
    with pytest.raises(TaggerError, match=message):
        read(tmp_path, name, content)


def test_the_real_corpora_have_their_published_sizes(data):
    assert read_documents(data / "sms-spam/sms.tsv").labels.tolist().count("spam") == 747
    assert read_documents(data / "movie_reviews").labels.tolist() == ["neg"] * 1000 + ["pos"] * 1000


@pytest.mark.parametrize("other", ["Spam", "spam ", "spam."])
def test_pairs_spell_a_label_in_one_way_as_files_must(other):
    with pytest.raises(TaggerError, match="differ only in how they are typed"):
        Documents.of([*PAIRS, ("Win", other)])
    assert Documents.of([("a", "café"), ("b", "cafe\u0301")]).labels.vocabulary == ["café"]


def test_check_tells_a_table_of_documents_from_tokens(tmp_path):
    (path := tmp_path / "a.tsv").write_text("ham\tsee you at the station\nspam\twin a free prize now\n" * 3)
    assert "--task categorize" in str(check(path)) and not check(path).ok
    assert check(path, task="pos").ok

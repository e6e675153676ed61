import pytest

from tagger import TaggerError, read_documents

PAIRS = [("A late goal", "sport"), ("Soup", "cookery")]


@pytest.mark.parametrize(
    "text", ["Label,Headline\nsport,A late goal\ncookery,Soup\n", "text,section\nA late goal,sport\nSoup,cookery\n"]
)
def test_one_known_title_of_two_makes_a_header(file, text):
    assert list(read_documents(file(text, "a.csv"))) == PAIRS


@pytest.mark.parametrize(("text", "lack"), [("id,label\n1,sport\n", "no text"), ("doc_id,text\n1,Soup\n", "no label")])
def test_ids_are_neither_texts_nor_labels(file, text, lack):
    with pytest.raises(TaggerError, match=f"a.csv:1: .*{lack}"):
        read_documents(file(text, "a.csv"))


def test_a_quoted_cell_may_hold_a_tab(file):
    found = read_documents(file('a\t"One\ttwo"\nb\t"Say ""hi"""\n', "a.tsv"))
    assert list(found) == [("One\ttwo", "a"), ('Say "hi"', "b")]


def test_a_table_with_another_delimiter_than_its_name_shows(file):
    with pytest.raises(TaggerError, match=r"one column.*--format"):
        read_documents(file("sport;A late goal\ncookery;Soup\n", "a.tsv"))

import gzip
from itertools import islice

import pytest

import tagger
from tagger.cli.app import run
from tagger.embedding.gazetteers import read_gazetteer
from tagger.features.wordlist import packed_text
from tagger.support.errors import TaggerError

TYPED = {"LOC": ["St. Louis", "Oslo"], "PER": ["Ada"]}


def lists_in(sources):
    gazetteer = read_gazetteer(sources)
    phrases = iter(packed_text(gazetteer.phrases).split("\0"))
    return {name: list(islice(phrases, size)) for name, size in zip(gazetteer.types, gazetteer.sizes, strict=True)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", "\ufeff# Notes\r\n\r\n Oslo \r\nCafe\u0301\t\r\n#MeToo", {"a": ["Oslo", "Café", "#MeToo"]}),
        ("a.txt", "LOC\tSt. Louis\nPER\tAda\n\nLOC\tOslo\n", TYPED),
        ("a.tsv", "# Names\nSt. Louis\tLOC\nAda \t PER\nOslo\tLOC\n", TYPED),
        ("a.txt", "St. Louis, LOC\nAda,PER\n\nOslo,LOC\n", TYPED),
        ("a.tsv", '"LOC"\t"St. Louis"\n"PER"\t"Ada"\n"Loc"\t"Oslo"\n', TYPED),
        ("a.csv", "sep=,\nid,name,type,note\n1,St. Louis,LOC,\n,Ada,PER,x\n3,Oslo,LOC", TYPED),
        ("a.tsv", "id\tname\ttype\tnote\n\tAda\tPER\tx", {"PER": ["Ada"]}),
        ("a.list", "LOC St. Louis\nPER Ada\nLOC Oslo\n", TYPED),
        ("a.csv", '"St. Louis",LOC\nAda,PER\n,\nOslo,LOC\n', TYPED),
        ("a.csv", "Name;Type\nIBM;firm\nUN;agency\n", {"firm": ["IBM"], "agency": ["UN"]}),
        ("a.csv", 'name\n"Korea, South"\nOslo\n', {"a": ["Korea, South", "Oslo"]}),
        ("a.txt", "IBM\tfirm\nSAP\tfirm\n", {"firm": ["IBM", "SAP"]}),
        ("a.txt", "Paris\tLOC\nParis\tPER\n", {"LOC": ["Paris"], "PER": ["Paris"]}),
        ("a.csv", "Our names\n\ntype,phrase\nLOC,St. Louis\nPER,Ada\nLOC,Oslo\n", TYPED),
        ("a.csv", "name,country\nOslo,NO\nBergen,NO\nBodø,NO\nMoss,NO\n", {"a": ["Oslo", "Bergen", "Bodø", "Moss"]}),
        ("a.tsv", "id\tName\tpopulation\n1\tOslo\t700000\n2\tMoss\t\n", {"a": ["Oslo", "Moss"]}),
        ("a.csv", "company,type\nIBM,firm\nUN,agency\n", {"firm": ["IBM"], "agency": ["UN"]}),
        ("a.txt", "Word\tapp\nExcel\tapp\n", {"app": ["Word", "Excel"]}),
        (
            "a.txt",
            '"Korea, South"\nOslo\n"Weird Al" Yankovic\n',
            {"a": ["Korea, South", "Oslo", '"Weird Al" Yankovic']},
        ),
        ("a=b.txt", "Oslo", {"a=b": ["Oslo"]}),
    ],
)
def test_forms_of_a_file(folder, name, text, expected):
    (folder / name).write_bytes(text.encode())
    assert lists_in(name) == expected


def test_folders_and_given_types(folder):
    (folder / "lists").mkdir()
    (folder / "lists/README").write_text("About these")
    (folder / "lists/city.txt").write_text("Oslo")
    (folder / "lists/land.txt.gz").write_bytes(gzip.compress(b"Peru"))
    assert lists_in(folder / "lists") == {"city": ["Oslo"], "land": ["Peru"]}
    assert lists_in(["place=lists", "lists/city.txt"]) == {"place": ["Oslo", "Peru"], "city": ["Oslo"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Oslo\n\xc5land", "a.txt:2: .* Save the file as UTF-8"),
        (b"type\tphrase\n", "no phrases"),
        (b"# Nothing\n", "no phrases"),
        (b"IBM\tfirm\nUN\tagency", "cannot tell whether 'IBM' or 'firm'"),
        (b"Ada NNP B-PER\nleft VBD O\n", "labelled text, not a list"),
        (b"Ada\tB-PER\nleft\tO\n", "labelled text, not a list"),
        (b"Oslo\t1\nRome\t1", "cannot tell"),
        (b"LOC\tOslo\n\nRome", "a.txt:3: expected a type and a phrase"),
        (b"LOC\tOslo\t3", "a.txt:1: expected .* further columns"),
        (b"Oslo\n" + b"a " * 501, "a.txt:2: over 1,000 characters"),
    ],
)
def test_mistakes_are_named(folder, content, message):
    (folder / "a.txt").write_bytes(content)
    with pytest.raises(TaggerError, match=message):
        read_gazetteer("a.txt")


def test_an_open_quote_is_placed(folder):
    (folder / "a.csv").write_text('LOC,Oslo\nLOC,"Rome\nPER,Ada\n')
    with pytest.raises(TaggerError, match=r"a\.csv:2: a quoted cell"):
        read_gazetteer("a.csv")


@pytest.mark.parametrize("option", ["--gazetteer", "--clusters", "--vectors"])
def test_the_remedy_for_a_wrong_encoding_is_not_the_option_for_the_corpus(folder, capsys, option):
    (folder / "a.txt").write_bytes(b"Oslo 2\n\xc5land 3\n")
    (folder / "train.conll").write_text("Oslo B-LOC\nis O\n")
    assert run(["train", "train.conll", option, "a.txt", "-o", "m"]) != 0
    assert "a.txt:2: this line is not utf-8 text. Save the file as UTF-8." in capsys.readouterr().err


def test_a_model_does_not_replace_its_typed_list(folder):
    (folder / "a.txt").write_text("Oslo")
    (folder / "train.conll").write_text("Oslo B-LOC\nis O\n")
    assert run(["train", "train.conll", "--gazetteer", "city=a.txt", "-o", "a.txt"]) != 0
    assert (folder / "a.txt").read_text() == "Oslo"


def test_a_title_is_never_taken_for_a_phrase(tmp_path):
    (path := tmp_path / "towns.csv").write_text("My towns\nname,population\nOslo,1\nRome,2\nBern,3\n")
    assert packed_text(read_gazetteer(path).phrases).lower().split("\0") == ["oslo", "rome", "bern", ""]
    path.write_text("My towns\nname\nOslo\nRome\n")
    with pytest.raises(TaggerError, match="may be a heading below a title"):
        read_gazetteer(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "entity,name\nLOC,Oslo\nLOC,Rome\nLOC,Bath\nEVENT,World Cup\n"),
        ("a.csv", "entity,label,text\nOslo,LOC,In Oslo\nRome,LOC,To Rome\nBath,LOC,At Bath\nWorld Cup,EVENT,A cup\n"),
        ("a.txt", "name,type\nOslo,LOC\nRome,LOC\nBath,LOC\nWorld Cup,EVENT\n"),
        ("a.txt", "Oslo,LOC\nRome,LOC\nBath,LOC\nWorld Cup,EVENT\n"),
        ("a.txt", "LOC Oslo\nLOC Rome\nLOC Bath\nEVENT World Cup\n"),
    ],
)
def test_an_unusual_type_or_heading_loses_no_name(folder, name, content):
    (folder / name).write_text(content)
    found, expected = read_gazetteer(name), read_gazetteer({"LOC": ["Oslo", "Rome", "Bath"], "EVENT": ["World Cup"]})
    assert (found.types, found.phrases.tolist()) == (expected.types, expected.phrases.tolist())


@pytest.mark.parametrize(("listed", "typed"), [("Aydın", "AYDIN"), ("Isparta", "ısparta"), ("Gießen", "GIESSEN")])
def test_caseless_lists_know_turkish_and_german_capitals(listed, typed):
    [(_, found)] = tagger.features_of([([typed], ["B-LOC"])], read_gazetteer({"x": [listed]}, caseless=True))
    assert "g=S-x" in found


@pytest.mark.parametrize("row", ["{}, {}", "{},{}"])
@pytest.mark.parametrize("case", [str, str.upper])
def test_first_names_are_not_taken_for_types(folder, row, case):
    lines = [case(row.format(last, "John")) for last in ("Smith", "Lee", "Berg", "Diaz")]
    for name in ("a.csv", "a.txt"):
        (folder / name).write_text("\n".join(lines))
    with pytest.raises(TaggerError, match=r"a type or part of a name.*\.txt"):
        read_gazetteer("a.csv")
    assert len(lists_in("a.txt")["a"]) == 4


def test_an_unfamiliar_heading_is_not_an_entry_in_silence(folder, caplog):
    (folder / "a.csv").write_text("company,sector\nIBM,tech\nSAP,tech\nArm,tech\nABB,tech\n")
    with pytest.raises(TaggerError, match="'sector' is a heading or a type"):
        read_gazetteer("a.csv")
    (folder / "a.csv").write_text("Town\nOslo\nRome\n")
    read_gazetteer("a.csv")
    assert "'Town' is read as a phrase" in caplog.text


def test_a_type_typed_in_two_ways_is_refused(folder):
    (folder / "a.csv").write_text("type,phrase\ncity,Oslo\ncity.,Rome\n")
    for source in ("a.csv", {"city": ["Oslo"], "city.": ["Rome"]}):
        with pytest.raises(TaggerError, match="differ only in how they are typed"):
            read_gazetteer(source)

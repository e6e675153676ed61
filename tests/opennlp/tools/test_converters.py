"""The converters against OpenNLP's own."""

import pytest

from tagger.support.errors import TaggerError

TEXTS = {
    "sentences": "One.\nTwo<LF>lines.\n\nThree.\n",
    "names": "Mr <START:person> Lee <END>\n\n<START:place> Oslo <END>\nHello\n",
    "documents": "good  so  very nice\nbad awful\n",
    "languages": "eng\tso  very nice\nfra\taffreux\n",
    "trees": "(TOP (S (NP (NNS Dogs)) (VP (VBP bark)) (. .)))\n",
}
CORPORA = {
    "french": "ud-fr-sequoia/fr_sequoia-ud-dev.conllu",
    "chunks": "conll2000/train.txt",
    "eng": "conll2003/eng.train",
    "esp": "conll2002/esp.train",
}


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("SentenceDetectorConverter conllu -sentencesPerSample 3", "french"),
        ("SentenceDetectorConverter opennlp", "sentences"),
        ("TokenizerConverter conllu", "french"),
        ("POSTaggerConverter conllu", "french"),
        ("ChunkerConverter opennlp", "chunks"),
        ("TokenNameFinderConverter conll03 -lang eng -types per,loc", "eng"),
        ("TokenNameFinderConverter conll02 -lang spa -types per,org", "esp"),
        ("TokenNameFinderConverter opennlp", "names"),
        ("DoccatConverter opennlp", "documents"),
        ("LanguageDetectorConverter opennlp", "languages"),
        ("ParserConverter opennlp", "trees"),
    ],
)
def test_a_converter_prints_what_opennlps_does(ours, theirs, data, tmp_path, command, file):
    if file in TEXTS:
        (tmp_path / file).write_text(TEXTS[file])
    else:
        (tmp_path / file).write_bytes(
            b"\n\n".join((data / CORPORA[file]).read_bytes().split(b"\n\n", 30)[:30]) + b"\n\n"
        )
    arguments = [*command.split(), "-data", tmp_path / file]
    assert ours(*arguments) == theirs(*arguments) != b""


def test_a_converter_names_the_forms_that_it_reads(ours):
    assert b"conllu -data file" in ours("TokenizerConverter", "conllu", "help")
    with pytest.raises(TaggerError, match=r"form masc is not supported.*opennlp\|conllu"):
        ours("TokenizerConverter", "masc", "-data", "x")
    with pytest.raises(TaggerError, match="after a space"):
        ours("TokenizerConverter.conllu", "-data", "x")

"""The tools that tag or cut standard input, against OpenNLP's own."""

import subprocess
import sys
from threading import Timer

import pytest

import tagger
from tagger import TaggerError

AWKWARD = (
    "\ufeffMadrid_NNP\n\n\n \t\nMadrid\r\nThe_DT dog_NN\rbad x_Y\n_ a_ _b\n._.\nGo_VB\n"
    "en\xa0Madrid\u2003y\x1cLima\x85z\u2028.\n\x0c\n"
    "a😀b_NN 😀😀_NN 𝐀𝐁._NN e\u0301_NN İΣ_NN\n"
    'nul\0here_NN Mr. Lee left.  He said "no!" It\'s 3.5%...\nand\r\n\r\nDone? Yes. \n'
).encode() + b"caf\xe9_NN \xf0\x9f_NN\n\nno_DT end_NN"
FINDERS = [f"es-ner-{name}.bin" for name in ("person", "organization", "location", "misc")]


def lines_of(corpus, spell=" ".join):
    return "".join(f"{spell(words)}\n" for words in corpus.by_sentence(corpus.words)).encode()


@pytest.fixture(scope="module")
def texts(data):
    chunks = tagger.read(data / "conll2000/test.txt", task="chunk")[:150]
    pairs = zip(chunks.by_sentence(chunks.words), chunks.by_sentence(chunks.columns["pos"]), strict=True)
    spanish = lines_of(tagger.read(data / "conll2002/esp.testb")[:300]).splitlines(keepends=True)
    spanish[100:100] = spanish[20:20] = [b"\n"]
    return {
        "raw": b"\n".join((data / "unlabelled/bbc.raw.txt").read_bytes().split(b"\n", 150)[:150]),
        "tokens": lines_of(chunks),
        "tagged": "".join(" ".join(map("{}_{}".format, *pair)) + "\n" for pair in pairs).encode(),
        "spanish": b"".join(spanish),
    }


@pytest.mark.parametrize(
    ("tool", "models", "kind"),
    [
        ("SentenceDetector", ["en-sent.bin"], "raw"),
        ("SimpleTokenizer", [], "raw"),
        ("TokenizerME", ["en-token.bin"], "raw"),
        ("POSTagger", ["opennlp-en-ud-ewt-pos-1.0-1.9.3.bin"], "tokens"),
        ("ChunkerME", ["en-chunker.bin"], "tagged"),
        ("TokenNameFinder", FINDERS[2:3], "spanish"),
        ("TokenNameFinder", FINDERS, "spanish"),
    ],
)
def test_output_is_opennlps_however_the_input_arrives(ours, theirs, data, texts, tool, models, kind):
    arguments = [tool, *(data / "opennlp-models" / name for name in models)]
    text = AWKWARD + b"\n" + texts[kind] + AWKWARD
    expected = theirs(*arguments, text=text).split(b"\n")
    assert len(expected) > 100
    assert ours(*arguments, text=text).split(b"\n") == expected
    assert ours(*arguments, text=text, at_a_time=211).split(b"\n") == expected


@pytest.mark.parametrize("text", [b"", b"\n", b"\n\n\n", b" \n", b"A. B\n\n\nC\r\n\r\nD.\r"])
def test_paragraphs_are_the_same_byte_by_byte(ours, data, text):
    model = data / "opennlp-models/en-sent.bin"
    assert ours("SentenceDetector", model, text=text, at_a_time=1) == ours("SentenceDetector", model, text=text)


def test_adaptive_data_lasts_through_any_number_of_batches(ours, theirs, tmp_path):
    """Only its earlier label tells what `Zed` is, and only the document's opening what `Yan` is."""
    named = (
        "<START:opener> Yan <END> came\nMr <START:person> Zed <END> came\n<START:person> Zed <END> came\nYan came\n\n"
    )
    (tmp_path / "data").write_text((named + "so it came\nZed came\nYan came\n\n") * 10)
    (tmp_path / "features.xml").write_text(
        "<generators><window prevLength='1' nextLength='0'><token/></window><prevmap/><docbegin/></generators>"
    )
    model = tmp_path / "model.bin"
    flags = ["-lang", "en", "-data", tmp_path / "data", "-featuregen", tmp_path / "features.xml", "-model", model]
    theirs("TokenNameFinderTrainer", *flags)
    text = b"Mr Zed came\n" + b"so it came\n" * 20_000 + b"Zed came\n\nso it\nYan\nZed came\n\nYan came\n"
    expected = theirs("TokenNameFinder", model, text=text)
    assert expected.endswith(
        b"<START:person> Zed <END> came\n\nso it\nYan \nZed came\n\n<START:opener> Yan <END> came\n"
    )
    assert ours("TokenNameFinder", model, text=text) == expected
    assert ours("TokenNameFinder", model, text=text[-50:], at_a_time=1) == ours(
        "TokenNameFinder", model, text=text[-50:]
    )


def test_each_line_is_answered_before_the_next_is_given(data):
    command = [sys.executable, "-m", "tagger", "opennlp", "TokenNameFinder", data / "opennlp-models" / FINDERS[2]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        (watchdog := Timer(120, process.kill)).start()
        answers = []
        for line in b"Vive en Madrid .\n", b"\n", b"no\n":
            process.stdin.write(line)
            answers.append(process.stdout.readline())
        watchdog.cancel()
    assert answers == [b"Vive en <START:location> Madrid <END> .\n", b"\n", b"no \n"]
    assert process.returncode == 0


@pytest.mark.parametrize("tool", ["POSTagger", "Parser", "DoccatTrainer"])
@pytest.mark.parametrize("request_for_help", ["help", "--help", "-h"])
def test_usage(ours, tool, request_for_help):
    assert ours(tool, request_for_help).startswith(f"Usage: tagger opennlp {tool} ".encode())


def test_a_name_in_the_wrong_case_gets_the_right_one(ours):
    with pytest.raises(TaggerError, match=r"Choose from TokenizerME\.$"):
        ours("tokenizerme")

import io

import pytest

from tagger.corpora.detection import detect
from tagger.corpora.source import Source


def guessed(text):
    return detect(Source(io.BytesIO(text.encode())), "text").format


@pytest.mark.parametrize(
    "text",
    [
        "I went home\nI like tea\nWe ran off\n",
        "I went home\nI like tea\n\nA dog barked\nI ran off\n",
        "Ana joined IBM\nKim left NATO\n",
        "Ana left Paris .\nKim saw Oslo !\n" * 20,
        "Ana left Paris.\nKim saw Oslo.\n\n" * 20,
        "Ana left Paris\n\nKim saw Oslo\n\n" * 20,
        "".join(f"{'She' if n % 3 else 'He'} paid {n} euros\n" for n in range(50)),
        "Yes.\nNo.\nThanks!\n",
        "ham\tsee you at the station\nspam\twin a free prize now\n" * 20,
    ],
)
def test_lines_of_equally_many_words_are_text(text):
    assert guessed(text) == "text"


@pytest.mark.parametrize(
    "text",
    [
        "Ana B-PER\nleft O\n",
        "Ana B-PER\nleft ?\nit ?\n",
        "we O\nleft O\n",
        "I PRP\nleft VBD\n. .\n",
        "Ana NE\nging VVFIN\n\nsie PPER\n",
        "NE Ana\nVVFIN ging\n\nPPER sie\n",
        "".join(f"w{n} noun\nv{n} verb\n\n" for n in range(10)),
        "Ana\nleft\n.\n\nGo\n",
        "Hi\n!\n!\n\nNo\n.\n",
        "The AT0\ndog NN1\nbarks VVZ\n",
        "The the AT0\ndogs dog NN2\nbark bark VVB\n",
        "Ana PERSON\nleft O\nOslo PLACE\n",
        "Ana PERSON\n\nOslo PLACE\n",
        "New York\tPROPER\nis\tCOP\nbig\tQUAL\n",
        "".join(f"w{n} {'en' if n % 3 else 'es'}\n" for n in range(40)),
    ],
)
def test_columns_are_columns(text):
    assert guessed(text) == "conll"

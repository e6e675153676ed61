import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.text import LONGEST_SENTENCE, Conventions, segment, split_tokens


def documents_of(batch):
    words = batch.words.tolist()
    sentences = [" ".join(words[start:end]) for start, end in pairwise(batch.sentence_offsets)]
    return [sentences[start:end] for start, end in pairwise(batch.document_offsets)]


def cut(text, **conventions):
    documents = documents_of(segment(text, Conventions(**conventions)))
    return " | ".join(sentence for document in documents for sentence in document)


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    "token",
    [
        *("1,234.50", "3,5", ".45", "10:30", "01/02/2024", "2024-01-02", "well-known", "AT&T", "O'Brien", "°C"),
        *("aujourd'hui", "Ankara'da", "U.S.", "e.g.", "Ph.D.", "É.", "snake_case", "example.org", "report.pdf"),
        *("https://example.org/a_(b)?q=1&r=2#top", "www.example.org/a-b/", "ana.b-c+d@mail-1.example.org"),
        *("@ana_b", "#launch", ":-)", ";)", "<3", "...", "?!", "--", "👍🏽", "👨‍👩‍👧", "🇫🇷", "❤️", "1️⃣"),
        *("co\u00adoperate", "می\u200cخواهم", "हिन्दी", "한국어", "コーヒー"),
    ],
)
@pytest.mark.parametrize("frame", ["see {} here", "see ( {} ) here", "see {} , here"])
def test_one_token(token, frame):
    expected = frame.format(token)
    text = expected.replace("( ", "(").replace(" ,", ",").replace(" )", ")" if token[-1] != ")" else " )")
    assert segment(text).words.tolist() == expected.split(" ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't, he can’t; it's Ana's.", "I do n't , he ca n’t ; it 's Ana 's ."),
        ("L'été qu'il aime, a-t-elle dit.", "L' été qu' il aime , a -t-elle dit ."),
        ("Press 'd' for the dogs' menu", "Press ' d ' for the dogs ' menu"),
        ("Mr. J. A. Smith left. He ran.", "Mr. J. A. Smith left . | He ran ."),
        ("The U.S. Army left the U.S. It sailed.", "The U.S. Army left the U.S. | It sailed ."),
        ("See No. 5. I said no. Ana left.", "See No. 5 . | I said no . | Ana left ."),
        ("He is ill. Ana is in Ill. today.", "He is ill . | Ana is in Ill. today ."),
        ("She has MS. The cause is unknown.", "She has MS. | The cause is unknown ."),
        ("Keep at 25 °C. Shake well.", "Keep at 25 °C . | Shake well ."),
        ('"Why?" she asked. "Go." (He did.) Fine', '" Why ? " she asked . | " Go . " | ( He did . ) | Fine'),
        ("« Viens ! » Il part.", "« Viens ! » | Il part ."),
        ("„Komm.“ Er ging. »Ja.« Gut", "„ Komm . “ | Er ging . | » Ja . « | Gut"),
        ("Well... maybe… Then no.", "Well ... maybe … | Then no ."),
        ("It ended.Then it began.", "It ended . | Then it began ."),
        ("It is old.[12] Few know.", "It is old . [ 12 ] | Few know ."),
        ("Go to http://example.org/a. Then stop.", "Go to http://example.org/a . | Then stop ."),
        ("so good! :) see you. bye 🇫🇷🇩🇪😀😀", "so good ! :) | see you . | bye 🇫🇷 🇩🇪 😀 😀"),
        ("他说：“好。”我走了！“你呢？”", "他 说 ： “ 好 。 ” | 我 走 了 ！ | “ 你 呢 ？ ”"),
        ("वह गया। मैं आया।", "वह गया । | मैं आया ।"),
        ("هل جاء؟ نعم.", "هل جاء ؟ | نعم ."),
        ("\ufeffIn\u00a0Paris\u200b now", "In Paris \u200b now"),
        ("Rates rise again\nBanks were ready.", "Rates rise again | Banks were ready ."),
        ("Ana lives in\nNew York with Dr.\nLee.", "Ana lives in New York with Dr. Lee ."),
        ("Buy:\n- milk\n- eggs", "Buy : | - milk | - eggs"),
        ("1. Open it\n2. Shut it", "1 . Open it | 2 . Shut it"),
        ("hello there\nhow are you", "hello there | how are you"),
    ],
)
def test_cuts(text, expected):
    assert cut(text) == expected
    assert cut(decomposed(text)) == decomposed(expected)


@pytest.mark.parametrize(
    "marked",
    [
        "She lives in Apt. 4 now.|See tab. 7 for the rent.",
        "Цены выросли (табл. 2.1) за год.",
        "Harbour Sav. & Loan shut.|Try N°. 12 instead.",
        "We went home.|20 guests stayed.|They flew to the USA.|3 came back.",
        "He sailed to Oslo.|1911 Ana follows him to Bonn.|8 - Ships lost",
        'We met in Oslo.|"It was cold" he said.',
        'He said "Come to Oslo."|Nobody came.',
        "1. Mix it |2. Bake it |3. Eat it",
        "9) Mix it. |Stir well |10) Bake it",
        "1.) Mix it.|2.) Bake it.",
        "a. Mix it |b. Bake it",
        "• Flour |• Salt",
        "- 1. Flour |- 2. Salt",
        "Do this: |1. Mix it |2. Bake it",
        "Buy these: 1. salt, 2. flour, 3. eggs.",
        "Final score: 1.|Nobody cheered.",
        "1. Turn the dial to 2.|Then wait.",
        "1. Skip step 2.|Then wait.",
        "1) Make soup (serves 2) for lunch.",
        "1. Mix it\n|Ana ate 2.|Bo ate none.",
        "A. Lee met B. Okoye.",
        "It was . . . odd, and so . . . I left.",
        "It was late . . . |The ferry had gone.",
        "It was late . . . . |Ana had gone.",
        "The ferry had gone. |. . . Nobody waited.",
        "She thanked [...] Ana and left.",
        "At 5 a.m. Mr. Lee left.|By 6 a.m. I was up.",
        "The ferry sailed at 5 a.m.|Mr. Lee missed it.",
        "It opens at 9 a.m. Monday and shuts at 6 p.m. MT.",
    ],
)
def test_sentences_end_at_the_bars(marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    text = marked.replace('.|"It', '."It').replace('"|', '"').replace(".|", ". ").replace("|", "")
    words, offsets, _, _ = segment(text)
    assert [text[words.starts[start] : words.ends[end - 1]] for start, end in pairwise(offsets)] == expected


@pytest.mark.parametrize(
    ("convention", "text", "expected"),
    [
        ({"split_hyphens": True}, "well-known e-mail 3-4 2024-01-02", "well - known e-mail 3 - 4 2024-01-02"),
        ({"split_hyphens": True}, "555-0100 a-b@c-d.org", "555-0100 a-b@c-d.org"),
        ({"split_hyphens": True, "split_prefixes": True}, "e-mail", "e - mail"),
        ({"split_slashes": False}, "and/or", "and/or"),
        ({"split_numbers": True}, "Take 0.5 mg", "Take 0 . 5 mg"),
        ({"split_negation": False}, "it's don't", "it 's don't"),
        ({"split_clitics": False}, "it's don't", "it's do n't"),
        ({"split_elisions": False}, "D'Angelo", "D'Angelo"),
        ({"split_abbreviations": True}, "Mr. Lee left. He ran", "Mr . Lee left . | He ran"),
        ({"split_mentions": True}, "@ana #go", "@ ana # go"),
        ({"abbreviations": ["Přír"]}, "Přír. Lee left", "Přír. Lee left"),
        ({"ordinals": True}, "Der 1. FC Köln spielt am 3. Oktober.", "Der 1. FC Köln spielt am 3. Oktober ."),
        ({"ordinals": True}, "Er ist 30. Sie kam 1990. Ana ist 9.", "Er ist 30 . | Sie kam 1990 . | Ana ist 9 ."),
        ({"ordinals": False}, "Ana is 3. Bo is 4.", "Ana is 3 . | Bo is 4 ."),
    ],
)
def test_conventions_move_the_cuts(convention, text, expected):
    assert cut(text, **convention) == expected


PROSE = (
    "The committee met Zoë Martín in São Paulo on Monday, and Mr. Lee of Acme Widgets Inc. came too. "
    "Nobody from the Đà Nẵng Harbour Board could say why the U.S. Navy had sent 1,200 letters. "
    '"We shall ask Amélie Durand," said the chair. It rained all day in Lower Saxony.'
)


@pytest.mark.parametrize("width", range(40, 125, 4))
def test_wrapping_changes_nothing(width):
    assert cut(PROSE).count("|") == 3
    wrapped = textwrap.fill(PROSE, width)
    assert cut(wrapped) == cut(PROSE)
    assert cut(decomposed(wrapped)) == decomposed(cut(PROSE))


def test_headlines_are_sentences():
    headlines = ["Harbour board names its new chair after long vote", "Rain closes three roads in the northern hills"]
    assert cut("\n".join(headlines)) == " | ".join(headlines)
    assert cut(f"{headlines[0]}\n{textwrap.fill(PROSE, 52)}") == f"{headlines[0]} | {cut(PROSE)}"
    assert cut(f"{PROSE}\n{headlines[0]}\nAna left.") == f"{cut(PROSE)} | {headlines[0]} | Ana left ."


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("last", ["", "\n"])
def test_documents(newline, last):
    text = f"\ufeff\nGo. Run \n \t\n\nStop\nWait{last}".replace("\n", newline)
    assert documents_of(segment(text)) == [["Go .", "Run"], ["Stop", "Wait"]]
    assert documents_of(segment(text, by_line=True)) == [[], ["Go .", "Run"], [], [], ["Stop"], ["Wait"]]
    assert documents_of(split_tokens(text)) == [[""], ["Go. Run"], [""], [""], ["Stop"], ["Wait"]]
    assert documents_of(split_tokens(text, documents=True)) == [[""], ["Go. Run", ""], [""], ["Stop", "Wait"]]


@pytest.mark.parametrize("text", ["", "\ufeff"])
def test_no_text_is_no_document(text):
    for batch in segment(text), segment(text, by_line=True), split_tokens(text), split_tokens(text, documents=True):
        assert documents_of(batch) == []


def test_tokenised_text_is_split_at_spaces_and_tabs_only():
    assert split_tokens("a\u00a0b\tc\x85d  e\u2028f.").words.tolist() == ["a\u00a0b", "c\x85d", "e\u2028f."]


PIECES = [*"aZé1 .!?,:;'\"()[]-/@#&\n\r\t。中😀🇫\u200d\u0301\ufeff\ud800\0", "n't", "l'", "Mr", "://", "-t-", "The"]
PIECES += ["1. ", "2. ", "• ", ". . ", "a.m."]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=40).map("".join)
CONVENTIONS = st.builds(Conventions, **{name: st.booleans() for name in vars(Conventions()) if "split" in name})


@settings(max_examples=400)
@given(TEXTS, CONVENTIONS, st.booleans())
def test_tokens_cover_the_text(text, conventions, by_line):
    words, sentences, documents, _ = segment(text, conventions, by_line=by_line)
    tokens = [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)]
    assert all(tokens)
    assert "".join(tokens) == "".join(text.replace("\ufeff", "").split())
    assert (sentences[0], sentences[-1], documents[0], documents[-1]) == (0, len(tokens), 0, len(sentences) - 1)
    assert all(start < end for start, end in pairwise(sentences))


@given(st.lists(TEXTS, max_size=4))
def test_a_paragraph_is_cut_alike_alone_and_among_others(texts):
    alone = [document for text in texts for document in documents_of(segment(text))]
    assert documents_of(segment("\n\n".join(texts))) == alone


@pytest.mark.parametrize(
    "unit", [*".a@-'(\u0301\n", "a.", "a-", "a+", "a@", "1-1.", "a ", ". ", "a:/,", "😀\u200d", ": 1) ", '."a']
)
def test_long_runs(unit):
    text = "1" * 200_000 + unit * 200_000
    batch = segment(text, Conventions(split_hyphens=True))
    assert (batch.words.ends - batch.words.starts).sum() == len("".join(text.split()))
    assert (batch.sentence_offsets[1:] - batch.sentence_offsets[:-1]).max() <= LONGEST_SENTENCE

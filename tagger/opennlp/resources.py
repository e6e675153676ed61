"""The word lists that OpenNLP's models and descriptors name: XML dictionaries and cluster files."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tagger.features.characters import lowered
from tagger.support.errors import TaggerError

_JAVA_BLANKS = "".join(map(chr, range(0x21)))
_RARE_IN_BROWN = 5


class WordList(NamedTuple):
    entries: list[tuple[str, ...]]
    case_sensitive: bool


class TagDictionary(NamedTuple):
    tags: dict[str, tuple[str, ...]]  # By words in lower case, unless case counts.
    case_sensitive: bool


def read_xml(file: bytes) -> Element:
    try:
        root: Element = fromstring(file)
    except DefusedXmlException as error:
        raise TaggerError("XML that declares entities is not read. Write their text out.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise TaggerError(f"not well-formed XML: {error}") from error
    return root


def write_xml(root: Element) -> bytes:
    indent(root)
    file: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return file


def read_dictionary(file: bytes) -> WordList:
    root = _dictionary(file)
    return WordList(list(map(_tokens, root.iter("entry"))), _is_case_sensitive(root))


def read_tag_dictionary(file: bytes) -> TagDictionary:
    root, tags = _dictionary(file), {}
    case_sensitive = _is_case_sensitive(root)
    for entry in root.iter("entry"):
        if len(tokens := _tokens(entry)) != 1 or not (listed := entry.get("tags", "").split()):
            raise TaggerError(f"the tag dictionary's entry {' '.join(tokens)!r} needs one token and its `tags`")
        tags[tokens[0] if case_sensitive else lowered(tokens[0])] = tuple(listed)
    return TagDictionary(tags, case_sensitive)


def write_dictionary(entries: Iterable[tuple[str, ...]], case_sensitive: bool) -> bytes:
    return _dictionary_file(map(_entry, entries), case_sensitive)


def write_tag_dictionary(dictionary: TagDictionary) -> bytes:
    entries = (_entry([word], tags=" ".join(tags)) for word, tags in dictionary.tags.items())
    return _dictionary_file(entries, dictionary.case_sensitive)


def read_word_clusters(file: bytes) -> dict[str, str]:
    """Read each word's cluster from lines of `word id`, with perhaps a third field."""
    return {row[0]: row[1] for row in _rows(file, " ") if len(row) in (2, 3)}


def read_brown_clusters(file: bytes) -> dict[str, str]:
    """Read each word's bit path from tab-separated lines of `bits word count`, or of `word bits`."""
    paths = {}
    for number, row in enumerate(_rows(file, "\t"), 1):
        if len(row) == 3 and not re.fullmatch("[+-]?[0-9]{1,10}", row[2]):
            raise TaggerError(f"line {number}: expected bits, a word and its count, but {row[2]!r} is no number")
        if len(row) == 3 and int(row[2]) > _RARE_IN_BROWN:
            paths[row[1]] = row[0]
        elif len(row) == 2:
            paths[row[0]] = row[1]
    return paths


def write_clusters(clusters: Mapping[str, str], separator: str) -> bytes:
    for field in (*clusters, *clusters.values()):
        _check(field, rf"[{separator}\r\n\ud800-\udfff]")
    return "".join(f"{word}{separator}{cluster}\n" for word, cluster in clusters.items()).encode()


def _dictionary_file(entries: Iterable[Element], case_sensitive: bool) -> bytes:
    root = Element("dictionary", case_sensitive=str(case_sensitive).lower())
    root.extend(list(entries))
    return write_xml(root)


def _entry(tokens: Iterable[str], **attributes: str) -> Element:
    entry = Element("entry", attributes)
    for token in tokens:
        _check(token, r"^ | $|[\0-\x1f\ud800-\udfff\ufffe\uffff]")
        SubElement(entry, "token").text = token
    return entry


def _check(word: str, forbidden: str) -> None:
    if re.search(forbidden, word):
        raise TaggerError(f"OpenNLP's word lists cannot hold {word!r}. Leave it out of the list.")


def _rows(file: bytes, separator: str) -> list[list[str]]:
    try:
        text = file.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise TaggerError(f"not UTF-8 ({error}). Save it as UTF-8.") from error
    rows = [line.rstrip(separator).split(separator) for line in re.split("\r\n?|\n", text)]
    if text.strip() and not any(len(row) in (2, 3) for row in rows):
        raise TaggerError(f"no line has two or three fields with {separator!r} between them. Use that separator.")
    return rows


def _dictionary(file: bytes) -> Element:
    if (root := read_xml(file)).tag != "dictionary":
        raise TaggerError(f"expected a <dictionary>, not <{root.tag}>")
    return root


def _is_case_sensitive(root: Element) -> bool:
    return root.get("case_sensitive", "true").lower() == "true"


def _tokens(entry: Element) -> tuple[str, ...]:
    return tuple((token.text or "").strip(_JAVA_BLANKS) for token in entry.findall("token"))

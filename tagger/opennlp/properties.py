"""Java's properties files, which hold OpenNLP's manifests and training parameters."""

import re
from collections.abc import Mapping

_CONTINUED = re.compile(r"(?<!\\)((?:\\\\)*)\\\n[ \t\f]*")
_COMMENT = re.compile(r"^[ \t\f]*[#!].*", re.MULTILINE)
_ENTRY = re.compile(r"^[ \t\f]*(?=[^ \t\f\n])((?:\\.|[^\\=: \t\f\n])*)[ \t\f]*[=:]?[ \t\f]*(.*)", re.MULTILINE)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


def read_properties(file: bytes) -> dict[str, str]:
    text = re.sub("\r\n?", "\n", file.removeprefix(b"\xef\xbb\xbf").decode("latin-1"))
    lines = _CONTINUED.sub(r"\1", _COMMENT.sub("", text))
    return {_unescaped(key): _unescaped(value) for key, value in _ENTRY.findall(lines)}


def write_properties(properties: Mapping[str, str]) -> bytes:
    return "".join(f"{_escaped(key)}={_escaped(value)}\n" for key, value in properties.items()).encode("ascii")


def _unescaped(text: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if escape[1][1:] else _CONTROLS.get(escape[1], escape[1])

    return _ESCAPE.sub(meaning, text).encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")


def _escaped(text: str) -> str:
    def escapes(character: re.Match[str]) -> str:
        return "".join(f"\\u{unit}" for unit in character[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).split())

    return re.sub(r"[^\w.$,+-]", escapes, text, flags=re.ASCII)

"""Which field of a record holds its text, and which its label. The rules are the same in every format."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tagger.support.errors import TaggerError

TEXT_NAMES = ("text", "document", "content", "body", "message", "sms", "review", "sentence", "tweet", "comment")
_LABEL, _LANGUAGE = ("label", "labels"), ("language", "lang")
_KIND = ("category", "class", "target", "sentiment", "topic")
LABEL_NAMES = {"categorize": (_LABEL, _KIND, _LANGUAGE), "language": (_LANGUAGE, _LABEL, _KIND)}  # Likeliest first.
NAME_THEM = "Say what each column holds, as in --columns label,_,text."
_LONGEST_UNSPACED_WORD = 10  # In letters of a script without case, such as Chinese.
_FEW_ROWS = 20


class FieldChoice(NamedTuple):
    """The fields of a record that the user named for its text and label."""

    text: str | None = None  # The name of a field, or the number of a column.
    columns: str | Sequence[str] | None = None  # For each column: text, label or _.
    task: str | None = None  # That of the labels, if each record needs one.

    def roles(self) -> list[str]:
        names = self.columns.split(",") if isinstance(self.columns, str) else self.columns or []
        roles = [name.strip().lower() for name in names]
        has_labels = bool(self.task) <= roles.count("label") <= 1
        if roles and not (has_labels and "text" in roles and set(roles) <= {"label", "text", "_"}):
            raise TaggerError(f"--columns must name one label and a text, and _ for any other column. {NAME_THEM}")
        if roles and self.text:
            raise TaggerError("--text and --columns both name the text. Give one of them.")
        return roles

    def fields(self, place: str, sample: Mapping[str, Sequence[Any]]) -> tuple[list[str], str | None]:
        """The fields of the text and of the label, given the first values of each field."""
        if roles := self.roles():
            if len(roles) > len(sample):
                raise TaggerError(f"{place}: --columns names {len(roles)} columns, but the rows have {len(sample)}.")
            named = list(zip(sample, roles, strict=False))
            return [name for name, role in named if role == "text"], {role: name for name, role in named}.get("label")
        names = {name_of(name): name for name in reversed(list(sample))}
        text = self._given(place, sample) or next((names[name] for name in TEXT_NAMES if name in names), None)
        if self.task is None:
            return [text or _only_text(place, sample)], None
        label = _named_label(place, names, self.task)
        return _text_and_label(place, sample, text, label)

    def _given(self, place: str, sample: Mapping[str, Sequence[Any]]) -> str | None:
        if (text := self.text) is None or text in sample:
            return text
        if text.isdecimal() and 0 < int(text) <= len(sample):
            return list(sample)[int(text) - 1]
        if found := [name for name in sample if name.strip().casefold() == text.strip().casefold()]:
            return found[0]
        raise TaggerError(f"{place}: there is no field {text!r}. Choose --text from {_listed(sample)}.")


def name_of(heading: str) -> str:
    """A title in lower case with _ between its words: "Sentence #" is "sentence", and "NER tag" is "ner_tag"."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def has_several_words(cell: object, spaces: int = 1) -> bool:
    if not isinstance(cell, str):
        return False
    is_long = not cell.isascii() and sum(unicodedata.category(char) == "Lo" for char in cell) > _LONGEST_UNSPACED_WORD
    return is_long or cell.strip().count(" ") >= spaces


def holds_texts(cells: Sequence[object], spaces: int = 1) -> bool:
    """Whether most of the cells that are filled have several words."""
    return 2 * sum(has_several_words(cell, spaces) for cell in cells) > sum(map(bool, cells))


def is_id(name: str) -> bool:
    return name in ("", "id", "idx", "index", "no", "nr", "row") or name.endswith("_id")


def _only_text(place: str, sample: Mapping[str, Sequence[Any]]) -> str:
    """The field of three words or more; or the only one; or the second of an unnamed label and text."""
    found = [name for name, values in sample.items() if holds_texts(values, spaces=2)]
    if len(sample) == 1:
        found = list(sample)
    elif list(sample) == ["1", "2"]:
        found = [name for name, values in sample.items() if any(map(has_several_words, values))]
    if len(found) == 1:
        return found[0]
    doubt = f"the fields {_listed(found)} could each hold" if found else "no field's name shows that it holds"
    raise TaggerError(
        f"{place}: {doubt} the texts. Choose --text from {_listed(sample)}. If each line is one text, say "
        "--format lines; if each row is a token, name the --columns, as in word,_."
    )


def _named_label(place: str, names: Mapping[str, str], task: str) -> str | None:
    found = next(filter(None, ([name for name in rank if name in names] for rank in LABEL_NAMES[task])), [])
    if len(found) > 1:
        raise TaggerError(f"{place}: {found[0]} and {found[1]} could each be the label. Rename one of them to label.")
    return names[found[0]] if found else None


def _text_and_label(
    place: str, sample: Mapping[str, Sequence[Any]], text: str | None, label: str | None
) -> tuple[list[str], str]:
    """Of two fields, the one that is left; if neither is named, the shorter holds the labels."""
    if text and label:
        return [text], label
    filled = [name for name, values in sample.items() if any(value not in (None, "") for value in values)]
    others = [name for name in filled if name not in (text, label) and not is_id(name_of(name))]
    if len(others) != 2 - bool(text or label):
        lack = "label" if text else "text" if label else "text and no label"
        found = "the rows have one column" if len(filled) == 1 else f"the fields are {_listed(sample)}"
        remedy = "Add it or, if something else parts the columns, name the --format." if len(others) < 2 else NAME_THEM
        raise TaggerError(f"{place}: {found}, which names no {lack}. {remedy}")
    others.sort(key=lambda name: sum(len(str(value)) for value in sample[name]))
    if not label and len(set(map(str, sample[others[0]]))) == len(sample[others[0]]) > _FEW_ROWS:
        raise TaggerError(f"{place}: no column seems to hold labels, since no value repeats. {NAME_THEM}")
    return [text or others[-1]], label or others[0]


def _listed(names: Sequence[str] | Mapping[str, object]) -> str:
    return f"{', '.join(names):.300}"

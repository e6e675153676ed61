"""Which columns of a table of documents hold the text and the label."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import TypeAlias

from tagger.corpora.layout import WORD_NAMES
from tagger.errors import TaggerError, log

Row: TypeAlias = tuple[int, list[str]]  # A line's number, and its cells.
Names: TypeAlias = Sequence[str] | None  # For each column: text, label or _.
Titles: TypeAlias = Sequence[Sequence[str]]  # For the labels, in ranks from the likeliest. Empty for texts alone.

TEXT_NAMES = ("text", "document", "content", "body", "message", "sms", "review", "sentence", "tweet", "comment")
_LABEL, _LANGUAGE = ("label", "labels"), ("language", "lang")
_KIND = ("category", "class", "target", "sentiment", "topic")
LABEL_NAMES: dict[str, Titles] = {"categorize": (_LABEL, _KIND, _LANGUAGE), "language": (_LANGUAGE, _LABEL, _KIND)}
NAME_THEM = "Say what each column holds, as in --columns label,_,text."
_ID_TITLES = ("id", "idx", "index", "no", "nr", "row")
_OTHER_TITLES = frozenset([*_ID_TITLES, *_LABEL, "description", "title", "headline", "question", "abstract"])
_LONGEST_UNSPACED_WORD = 10  # In letters of a script without case, such as Chinese.
TITLE_ROWS, FEW_ROWS, _FEWEST_PHRASES = 10, 20, 4


def names_of(columns: str | Sequence[str] | None, labelled: bool) -> Names:
    if columns is None:
        return None
    names = [name.strip().lower() for name in (columns.split(",") if isinstance(columns, str) else columns)]
    if not labelled <= names.count("label") <= 1 or "text" not in names or not set(names) <= {"label", "text", "_"}:
        raise TaggerError(f"--columns must name one label and a text, and _ for any other column. {NAME_THEM}")
    return names


def named_rows(file: str, rows: list[Row], names: Names, wanted: Titles) -> tuple[Sequence[str], list[Row]]:
    """What each column holds, unless `names` says so already; and the rows below any title and header."""
    rows = rows[_title_rows(rows, bool(wanted)) :]
    has_titles = is_header(rows[0][1], bool(wanted))
    if not names and has_titles:
        names = _titled(file, rows[0], wanted)
    elif not names and wanted:
        names = _half_header(file, rows[0])
        has_titles = bool(names)
    names = names or _unnamed(file, rows, bool(wanted))
    if has_titles or _opens_with_titles(file, [cells for _, cells in rows], names):
        # Files that were joined repeat their header.
        rows = [row for row in rows[1:] if row[1] != rows[0][1] or len(names) == 1]
    return names, rows


def naming_texts(file: str, rows: list[Row]) -> Names:
    """The names that pick the column of whole texts, if these first rows of a table show one."""
    first, *others = [cells for _, cells in rows[_title_rows(rows, labelled=False) :]] or [[]]
    titles = _titles(first)
    cells = [[row[at] for row in others if at < len(row)] for at in range(len(first))]
    # A table of tokens may have each sentence's text beside them, so that title and an unknown one need more proof.
    if titled := [titles.index(name) for name in TEXT_NAMES if name in titles and name != "sentence"][:1]:
        found = [at for at in titled if 2 * sum(map(_has_several_words, cells[at])) > len(others)]
    else:
        phrases = [{cell for cell in column if cell.strip().count(" ") > 1} for column in cells]
        found = [at for at, distinct in enumerate(phrases) if 2 * len(distinct) > len(others)]
    if not found or WORD_NAMES.intersection(titles):
        return None
    if len(found) > 1:
        raise TaggerError(
            f"{file}: columns {found[0] + 1} and {found[1] + 1} could each hold the texts. Add a header that calls one "
            "`text`; or if each line is one text, say --format lines."
        )
    return ["text" if at in found else "_" for at in range(len(first))]


def places_of(name: str, names: Sequence[str]) -> list[int]:
    return [column for column, each in enumerate(names) if each == name]


def label_title(titles: Collection[str], wanted: Titles, place: object) -> str | None:
    found = next(filter(None, ([title for title in rank if title in titles] for rank in wanted)), [None])
    if len(found) > 1:
        raise TaggerError(f"{place}: {found[0]} and {found[1]} could each be the label. Rename one of them to label.")
    return found[0]


def is_header(cells: Sequence[str], labelled: bool) -> bool:
    """Whether this row names the text and, where one is needed, the label."""
    titles = set(_titles(cells))
    return not titles.isdisjoint(TEXT_NAMES) and not (labelled and titles.isdisjoint(_LABEL + _KIND + _LANGUAGE))


def _title_rows(rows: list[Row], labelled: bool) -> int:
    """How many rows of a single cell stand above a header of several."""
    for number, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        if sum(bool(cell.strip()) for cell in cells) > 1:
            return number if is_header(cells, labelled) else 0
    return 0


def _titled(file: str, header: Row, wanted: Titles) -> Names:
    titles, names = _titles(header[1]), ["_"] * len(header[1])
    names[next(titles.index(title) for title in TEXT_NAMES if title in titles)] = "text"
    if label := label_title(titles, wanted, f"{file}:{header[0]}"):
        names[titles.index(label)] = "label"
    return names


def _titles(cells: Sequence[str]) -> list[str]:
    return [cell.strip().strip('"').lower() for cell in cells]


def _half_header(file: str, row: Row) -> Names:
    """Of two one-word titles, `text` or `label` also tells what the other column holds."""
    line, titles = row[0], _titles(row[1])
    if len(titles) != 2 or not all(map(str.isidentifier, titles)):
        return None
    for name, other in ("label", "text"), ("text", "label"):
        if name in titles:
            if any(title in _ID_TITLES or title.endswith("_id") for title in titles):
                raise TaggerError(f"{file}:{line}: the header names ids and a {name}, but no {other}. Add that column.")
            return [name if title == name else other for title in titles]
    return None


def _unnamed(file: str, rows: list[Row], labelled: bool) -> Sequence[str]:
    """Of two columns, the shorter holds the labels."""
    if all(len(cells) == 1 for _, cells in rows):
        if labelled:
            raise TaggerError(
                f"{file}:{rows[0][0]}: the rows have one column, but need a label and a text. "
                "Add the one that is missing or, if something else parts them, name the --format."
            )
        return ["text"]
    pairs = [cells[:2] for _, cells in rows if len(cells) > 1 and not any(map(str.strip, cells[2:]))]
    if 2 * len(pairs) <= len(rows):
        raise TaggerError(f"{file}:{rows[0][0]}: no header names the columns text and label. {NAME_THEM}")
    columns = list(zip(*pairs, strict=True))
    shorter = min(columns, key=lambda column: sum(map(len, column)))
    repeats = 2 * len(set(shorter)) <= len(shorter)
    if labelled and len(set(shorter)) == len(shorter) > FEW_ROWS:
        raise TaggerError(f"{file}:{rows[0][0]}: no column seems to hold labels, since no value repeats. {NAME_THEM}")
    if not (labelled or repeats) and any(" " in cell.strip() for cell in shorter):
        raise TaggerError(
            f"{file}:{rows[0][0]}: either column could hold the texts. Say which, as in --columns _,text; "
            "or if each line is one text, say --format lines."
        )
    return ["text" if column is not shorter else "label" if labelled else "_" for column in columns]


def _has_several_words(cell: str) -> bool:
    return " " in cell.strip() or sum(unicodedata.category(char) == "Lo" for char in cell) > _LONGEST_UNSPACED_WORD


def _opens_with_titles(file: str, rows: list[list[str]], names: Sequence[str]) -> bool:
    """Titles do not come again, while labels come many times on average and texts have several words."""
    (first, *others), labels, text = rows, places_of("label", names), names.index("text")
    later = {(at, cell.strip()) for cells in others for at, cell in enumerate(cells)}
    kinds = sum(at in labels for at, _ in later)
    is_new = [bool(cell.strip()) and (at, cell.strip()) not in later for at, cell in enumerate(first)]
    is_odd_label = 0 < 10 * kinds < len(rows) and all(is_new[at] for at in labels if at < len(first))
    are_names = all(not cell or (new and cell.isidentifier()) for cell, new in zip(first, is_new, strict=True))
    phrases = sum(_has_several_words(cells[text]) for cells in others if text < len(cells))
    if not (is_odd_label or (are_names and phrases >= max(_FEWEST_PHRASES, 0.8 * len(others)))):
        return False
    if not labels and all(first) and _OTHER_TITLES.isdisjoint(_titles(first)):  # A guess would shift every result.
        raise TaggerError(
            f"{file}: the first row, {', '.join(first)!r:.80}, could be a header or a text. "
            "Start the file with a header that calls the column of texts `text`."
        )
    log.warning(f"{file}: took the first row for a header: {', '.join(filter(None, first)):.80}")
    return True

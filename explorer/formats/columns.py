"""From named columns to documents: which column is the text."""

import math
from collections.abc import Sequence

from explorer.corpus.fields import unused_name
from explorer.errors import listing
from explorer.formats.contents import Cell, Contents, NoText, Unreadable
from explorer.formats.decoding import COLOUR_CODE, COLOURS_REMOVED

TEXT_HEADINGS = ("text", "full_text", "fulltext", "body", "content", "texte", "texto", "testo")
_SAMPLE_ROWS = 1000


def cell_text(cell: Cell) -> str:
    """A cell as text: empty for None or NaN, 3 for 3.0, and a line for each item of a list."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(cell).lower()
        case float() if math.isnan(cell):
            return ""
        case float() if cell.is_integer() and abs(cell) < 1e15:
            return str(int(cell))
        case list():
            return "\n".join(map(cell_text, cell))
    return str(cell)


def _wordiness(cells: list[Cell]) -> tuple[int, int]:
    """Distinct values count once, so a long label that repeats does not pass for the text."""
    sample = cells[:: max(len(cells) // _SAMPLE_ROWS, 1)]
    values = [v[:2000] for v in set(map(cell_text, sample)) if not v.startswith("http")]
    letters = [sum(map(str.isalpha, value)) for value in values]
    prose = (
        n for n, value in zip(letters, values, strict=True) if " " in value or not value.isascii()
    )
    return sum(prose), sum(letters)


def _is_labels(texts: list[str]) -> bool:
    return all(text.isascii() and len(text.split(maxsplit=1)) < 2 for text in texts)


def _named(columns: dict[str, list[Cell]], wanted: str) -> str | None:
    if wanted in columns:
        return wanted
    plain = " ".join(wanted.split()).casefold()
    return next((name for name in columns if " ".join(name.split()).casefold() == plain), None)


def _likeliest_text(columns: dict[str, list[Cell]]) -> str:
    if named := _named(columns, "text"):
        return named
    wordiness = {heading: _wordiness(cells) for heading, cells in columns.items()}
    for name in TEXT_HEADINGS:
        if (named := _named(columns, name)) and wordiness[named][0]:
            return named
    best = max(wordiness, key=wordiness.__getitem__, default=None)
    if best is None or (not wordiness[best][1] and columns[best]):
        error = NoText(f"none of its columns holds text. They are: {listing(columns)}")
        error.headings = tuple(columns)
        raise error
    return best


def text_headings(columns: dict[str, list[Cell]], wanted: Sequence[str]) -> list[str]:
    """The columns that the user chose, or else the likeliest one."""
    found = []
    for name in wanted:
        if (heading := _named(columns, name)) is None:
            raise Unreadable(f"it has no column “{name}”. Its columns are: {listing(columns)}")
        found.append(heading)
    return list(dict.fromkeys(found)) or [_likeliest_text(columns)]


def from_columns(columns: dict[str, list[Cell]], chosen: Sequence[str]) -> Contents:
    """Columns that are joined into the text also stay, so that the rows can be exported."""
    if len(chosen) == 1:
        heading, texts = chosen[0], list(map(cell_text, columns[chosen[0]]))
    else:
        heading = unused_name("text", {name.casefold() for name in columns})
        rows = zip(*(map(cell_text, columns[name]) for name in chosen), strict=True)
        texts = ["\n\n".join(filter(str.strip, row)) for row in rows]
    others = {name: cells for name, cells in columns.items() if name != heading}
    contents = Contents(texts, others, list(columns), heading, list(range(1, len(texts) + 1)))
    if any("\x1b[" in text for text in texts):  # JSON escapes them, so decoding did not see them
        contents.texts = [COLOUR_CODE.sub("", text) for text in texts]
        contents.notes.append(COLOURS_REMOVED)
    if texts and not any(texts):
        contents.notes.append(f"The text column “{heading}” is empty. Choose another.")
    elif texts and others and heading.casefold() not in TEXT_HEADINGS and _is_labels(texts):
        contents.notes.append(
            f"The text is taken from “{heading}”, which holds single words. "
            "Check that the file has the column that you meant."
        )
    return contents

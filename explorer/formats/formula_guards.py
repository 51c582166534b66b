"""The apostrophe that keeps a spreadsheet from running a cell of CSV, and its way back."""

import re

_START = r"[=+\-@\t\r]"
# Text that looks guarded already is guarded too, or reading would take its own apostrophe.
_NEEDING_GUARD = re.compile(f"'*{_START}")
_ANYWHERE = re.compile(f"'{_START}")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?([eE][+-]?\d+)?")


def guarded(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet might take it for a formula."""
    return f"'{text}" if _NEEDING_GUARD.match(text) else text


def remove_guards(rows: list[list[str]], source: str) -> list[str]:
    """Changes the rows that were read from `source`, and returns the changed cells as they were.

    One bare formula shows that the file's writer guards nothing, so its apostrophes are text.
    """
    if not _ANYWHERE.search(source):
        return []
    places = []
    for row in rows:
        for place, cell in enumerate(row):
            if not _NEEDING_GUARD.match(cell):
                continue
            if cell.startswith("'"):
                places.append((row, place, cell))
            elif not _NEGATIVE_NUMBER.fullmatch(cell):
                return []
    for row, place, cell in places:
        row[place] = cell[1:]
    return [cell for _, _, cell in places]

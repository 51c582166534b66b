"""Surveys: Qualtrics's heading rows, and a document for each answer to an open question."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from explorer.corpus.fields import QUESTION, unused_name
from explorer.errors import counted, listing
from explorer.formats.columns import cell_text
from explorer.formats.contents import Cell, Contents

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_CODE = re.compile(r"Q(?:ID)?\d[\w.#-]*")
_LEGACY_NAME = re.compile(r"V\d+")
# In a response these hold a number, a time or an id, in whatever language the survey has.
_NEVER_WORDS = {"startdate", "enddate", "recordeddate", "progress", "durationinseconds"}
_NEVER_WORDS |= {"responseid"}
_ABOUT_RESPONSE = re.compile(
    "|".join(_NEVER_WORDS) + "|status|ipaddress|finished|responseset|recipient.*|location.*|name|"
    "emailaddress|external.*reference|distributionchannel|userlanguage"
)


class Headings(NamedTuple):
    """What the `rows` above a survey's responses say, with an entry for each column."""

    rows: int
    names: list[str]
    wordings: list[str]
    import_ids: list[str]


def _plain(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def _is_wording(names: list[str], row: list[str], below: list[list[str]]) -> bool:
    """Whether the row has words where every response has figures."""
    cells = dict(zip(names, row, strict=False))
    own = [cell for name, cell in cells.items() if _plain(name) in _NEVER_WORDS]
    is_words = all(cell and not re.search(r"\d|^R_", cell) for cell in own)
    if len(own) > 1 or "ResponseId" in names:
        return is_words
    if 2 * len(list(filter(_CODE.fullmatch, names))) <= len(names) or not all(cells.values()):
        return False
    return any(
        (" " in cell or cell.endswith("?"))
        and any(column)
        and all(each.isdigit() for each in column if each)
        for cell, *column in zip(row, *below, strict=False)
    )


def qualtrics_headings(rows: Sequence[list[Cell]]) -> Headings | None:
    """Short names, then the questions, then Qualtrics's own codes; either may be deleted."""
    if len(rows) < 2:
        return None
    names, *below = ([cell_text(cell).strip() for cell in row] for row in rows[:50])
    wordings: list[str] = []
    for place, row in enumerate(below[:2]):
        if _IMPORT_ID.match(next(filter(None, row))):
            codes = [found[1] if (found := _IMPORT_ID.match(cell)) else "" for cell in row]
            wordings = below[0] if place else []
            break
    else:
        is_legacy = names[0] == "V1" and _plain(below[0][0]) == "responseid"
        if not is_legacy and not _is_wording(names, below[0], below[1:]):
            return None
        wordings, codes = below[0], []
    if names[0] == "V1":  # the legacy layout names a response's details in the second row
        pairs = zip(names, [*wordings, *[""] * len(names)], strict=False)
        names = [(own or name) if _LEGACY_NAME.fullmatch(name) else name for name, own in pairs]
    return Headings(1 + bool(wordings) + bool(codes), names, wordings, codes)


def questions_among(headings: Sequence[str], import_ids: Sequence[str] = ()) -> list[str]:
    """The columns that may hold an open answer, as opposed to a choice or a response's details."""
    typed = [h for h, code in zip(headings, import_ids, strict=False) if code.endswith("TEXT")]
    return typed or [h for h in headings if not _ABOUT_RESPONSE.fullmatch(_plain(h))]


def by_question(
    columns: dict[str, list[Cell]], questions: Sequence[str], labels: dict[str, str]
) -> Contents:
    """A document for each answer, with its respondent's other cells and its question as fields."""
    answers = [
        (row, question, text)
        for row, cells in enumerate(zip(*(columns[name] for name in questions), strict=True))
        for question, text in zip(questions, map(cell_text, cells), strict=True)
        if text.strip()
    ]
    size = len(columns[questions[0]])
    respondents = [str(row + 1) for row in range(size)]
    fields: dict[str, list[Cell]] = {QUESTION: [question for _, question, _ in answers]}
    taken, own_labels = {QUESTION, "text"}, {}
    if any(question in labels for question in questions):
        fields[unused_name("wording", taken)] = [labels.get(q) for _, q, _ in answers]
    for heading, cells in columns.items():
        if heading in questions:
            continue
        if is_id := heading.casefold() == "id":
            respondents = [cell_text(own).strip() or str(n + 1) for n, own in enumerate(cells)]
        name = unused_name("respondent" if is_id else heading, taken)
        fields[name], own_labels[name] = (
            [cells[row] for row, _, _ in answers],
            labels.get(heading, ""),
        )
    notes = [f"Each answer to {listing(questions)} is a document."]
    if blank := size * len(questions) - len(answers):
        silent = size - len({row for row, _, _ in answers})
        rest = f", which leaves out {counted(silent, 'respondent')}" if silent else ""
        notes.append(f"Passed over {counted(blank, 'empty answer')}{rest}.")
    return Contents(
        [text for _, _, text in answers],
        fields,
        [*fields, "text"],
        rows=[f"{respondents[row]}#{question}" for row, question, _ in answers],
        notes=notes,
        labels=own_labels,
        markup="html",
    )

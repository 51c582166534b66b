"""Which columns of a table hold the text."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_letters

from explorer.corpus.options import ReadOptions
from explorer.errors import counted, listing
from explorer.formats.columns import TEXT_HEADINGS, cell_text
from explorer.formats.contents import Cell, Contents, NoText, Unreadable

Columns = dict[str, list[Cell]]
_SAMPLE_ROWS, _SAMPLE_LENGTH = 1000, 2000
# AB, TI, DI and UT are Web of Science's tags.
_ABSTRACTS = ("abstract", "abstract note", "abstractnote", "ab", "résumé", "resumen", "resumo")
_TITLES = ("title", "article title", "document title", "item title", "display_name", "ti")

_WORK_NUMBERS = ("doi", "item doi", "pmid", "di", "ut")
_APPARATUS = re.compile(
    "ref|cit|author|affiliat|address|keyword|mesh|tags|fund|acknowledg|note|extra|^..$", re.I
)
_NO_ABSTRACT = re.compile(r"\[?no abstract( is)? available\.?\]?", re.IGNORECASE)
_FULL_TEXT = 500  # characters in a row, on average


def _named(columns: Iterable[str], wanted: str) -> str | None:
    if wanted in columns:
        return wanted
    plain = " ".join(wanted.split()).casefold()
    return next((name for name in columns if " ".join(name.split()).casefold() == plain), None)


def _first_named(columns: Iterable[str], names: Iterable[str]) -> str | None:
    return next(filter(None, (_named(columns, name) for name in names)), None)


def _distinct(cells: list[Cell]) -> set[str]:
    """Each value counts once, so a long label that repeats does not pass for the text."""
    sample = cells[:: max(len(cells) // _SAMPLE_ROWS, 1)]
    return {value for value in map(cell_text, sample) if not value.startswith("http")}


def _is_list(values: list[str]) -> bool:
    """References, names and keywords have several times the separators that sentences have."""
    text = "\n".join(values)
    data = text.encode(errors="replace")
    letters = len(data) - len(data.translate(None, ascii_letters.encode()))
    strong = text.count("; ") + text.count("|")
    return 2 * letters > len(text) and 500 * strong > letters < 25 * (strong + text.count(","))


def _wordiness(cells: list[Cell]) -> tuple[float, int]:
    """The letters in values of several words, of which a list's count for little, and in all."""
    values = [value[:_SAMPLE_LENGTH] for value in _distinct(cells)]
    letters = [sum(map(str.isalpha, value)) for value in values]
    prose = sum(
        n for n, value in zip(letters, values, strict=True) if " " in value or not value.isascii()
    )
    return prose / 50 if _is_list(values) else prose, sum(letters)


def _bibliographic(columns: Columns) -> tuple[str | None, str] | None:
    """The columns of the abstract, if any, and of the title, if the rows describe publications."""
    abstract, title = _first_named(columns, _ABSTRACTS), _first_named(columns, _TITLES)
    return (
        (abstract, title) if title and (abstract or _first_named(columns, _WORK_NUMBERS)) else None
    )


def _lacks_abstract(text: str) -> bool:
    return not text.strip() or bool(_NO_ABSTRACT.fullmatch(text))


def _likeliest(columns: Columns) -> str:
    if named := _named(columns, "text"):
        return named
    wordiness = {heading: _wordiness(cells) for heading, cells in columns.items()}
    for name in TEXT_HEADINGS:
        if (named := _named(columns, name)) and wordiness[named][0]:
            return named
    if found := _bibliographic(columns):
        abstract, title = found
        own = [h for h in columns if not _APPARATUS.search(h) or h in found]
        sizes = {heading: sum(map(len, _distinct(columns[heading]))) for heading in own}
        longest = max(own, key=wordiness.__getitem__)
        if not abstract or all(map(_lacks_abstract, map(cell_text, columns[abstract]))):
            return longest
        rows = min(len(columns[title]), _SAMPLE_ROWS)
        is_full_text = sizes[longest] > max(3 * sizes[abstract], _FULL_TEXT * rows)
        return longest if is_full_text else abstract
    best = max(wordiness, key=wordiness.__getitem__, default=None)
    if best is None or (not wordiness[best][1] and columns[best]):
        error = NoText(f"none of its columns holds text. They are: {listing(columns)}")
        error.headings = tuple(columns)
        raise error
    return best


def _own_words(cells: list[Cell]) -> int:
    """The length of the answers if people wrote them, and 0 if they ticked or typed a name."""
    answers = [text for cell in cells if (text := cell_text(cell).strip())][:_SAMPLE_ROWS]
    # A question with several ticks has many combinations of few choices.
    parts = [part for answer in answers for part in re.split(r"[,;](?=\S)", answer)]
    phrases = [p for p in parts if len(p.split()) > 2 or (len(p) > 8 and p[4] > "\u0e00")]
    phrases = [phrase for phrase in phrases if any(map(str.isalpha, phrase))]
    is_open = 5 * len(phrases) >= len(set(parts)) and 2 * len(set(phrases)) > len(phrases)
    return sum(map(len, set(phrases))) if is_open else 0


def open_questions(columns: Columns) -> list[str]:
    """The columns that people filled in their own words, in the table's order."""
    return [heading for heading, cells in columns.items() if _own_words(cells)]


def text_headings(columns: Columns, options: ReadOptions, among: Sequence[str] = ()) -> list[str]:
    """The columns that the user chose, or else the likeliest, from `among` if that has text."""
    found = []
    for name in options.text_column:
        if (heading := _named(columns, name)) is None:
            raise Unreadable(f"it has no column “{name}”. Its columns are: {listing(columns)}")
        found.append(heading)
    if found:
        return list(dict.fromkeys(found))
    possible = {h: columns[h] for h in among if _wordiness(columns[h])[1]} or columns
    questions = open_questions(possible) if among or options.by_question else []
    if questions and options.by_question:
        return questions
    return [_likeliest({heading: columns[heading] for heading in questions} or possible)]


def note_missing_abstracts(contents: Contents) -> None:
    """In a table of publications, say how many have no text, and empty the words that say so."""
    found = _bibliographic(contents.columns | {contents.text_heading: []})
    if found is None or contents.text_heading not in found:
        return
    abstract, title = found
    if contents.text_heading == title:
        if not abstract or all(map(_lacks_abstract, map(cell_text, contents.columns[abstract]))):
            contents.notes.append("The records have no abstracts, so their titles are the text.")
    elif lacking := sum(map(_lacks_abstract, contents.texts)):
        contents.texts = ["" if _lacks_abstract(text) else text for text in contents.texts]
        contents.notes.append(
            f"No abstract in {counted(lacking, 'record')}, kept with an empty text. To count the "
            f"titles too, choose both “{title}” and “{abstract}” as text columns."
        )

"""From named columns to documents: which column is the text."""

from explorer.errors import listing
from explorer.formats.contents import Cell, Contents, Unreadable

TEXT_HEADINGS = ("text", "full_text", "fulltext", "body", "content", "texte", "texto", "testo")
_SAMPLE_ROWS = 1000


def cell_text(cell: Cell) -> str:
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(cell).lower()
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


def text_heading(columns: dict[str, list[Cell]], wanted: str) -> str:
    by_name = {heading.casefold(): heading for heading in reversed(columns)}
    if wanted:
        if found := (wanted if wanted in columns else by_name.get(wanted.strip().casefold())):
            return found
        raise Unreadable(f"it has no column “{wanted}”. Its columns are: {listing(columns)}")
    if "text" in by_name:
        return by_name["text"]
    wordiness = {heading: _wordiness(cells) for heading, cells in columns.items()}
    for name in TEXT_HEADINGS:
        if name in by_name and wordiness[by_name[name]][0]:
            return by_name[name]
    best = max(wordiness, key=wordiness.__getitem__, default=None)
    if best is None or (not wordiness[best][1] and columns[best]):
        raise Unreadable(f"none of its columns holds text. They are: {listing(columns)}")
    return best


def from_columns(columns: dict[str, list[Cell]], text: str) -> Contents:
    texts = list(map(cell_text, columns[text]))
    others = {heading: cells for heading, cells in columns.items() if heading != text}
    return Contents(texts, others, list(columns), text, list(range(1, len(texts) + 1)))

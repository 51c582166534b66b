"""Limits far above real use, which keep a small file from taking all the memory."""

from explorer.formats.contents import Unreadable

ALWAYS_UNPACKED = 32 * 2**20  # bytes, whatever the packed size
MOST_GROWTH = 200  # text packs to about a fifth, and a spreadsheet's XML to a thirtieth
LARGEST_UNPACKED = 2 * 2**30  # one file, since it is held in memory
DEEPEST_ARCHIVE = 4
DEEPEST_NESTING = 256  # of XML elements, and of JSON arrays and objects
DEEPEST_HTML = 5000  # old pages leave a tag open in each paragraph
DEEPEST_MARKDOWN = 100
MOST_ENTITY_TEXT = 10**6  # characters, or five times the file if that is more: libxml2's own rule
ALWAYS_CELLS = 20 * 10**6  # in a table's rectangle, however few are filled
MOST_CELLS_PER_BYTE = 10  # of the file, in a rectangle larger than that
MOST_KINDS = 32  # of the structures that one XML or vertical file names itself
ALWAYS_MEMORY = 2**30  # for a process that reads a PDF or another binary format
MOST_MEMORY_PER_BYTE = 500


class Allowance:
    """How much a packed file may unpack to. Archives inside it draw on the same allowance."""

    def __init__(self, packed_size: int) -> None:
        self._most = self._left = max(ALWAYS_UNPACKED, MOST_GROWTH * packed_size)

    def spend(self, size: int) -> None:
        """Take `size` bytes from the allowance, raising Unreadable if too few are left."""
        if size > self._left:
            raise Unreadable(
                f"it unpacks to more than {self._most / 2**20:,.0f} MB, the limit for a file of "
                "its size. If you trust it, unpack it or save it in a plain format first"
            )
        self._left -= size


def check_file_size(size: int) -> None:
    """Raise Unreadable if one packed file unpacks to more bytes than the limit."""
    if size > LARGEST_UNPACKED:
        raise Unreadable(
            f"it unpacks to more than {LARGEST_UNPACKED // 2**30} GB, the limit for one packed "
            "file. Unpack it or split it first"
        )


def check_extent(rows: int, columns: int, file_size: int) -> None:
    """Raise Unreadable if a table has too many cells for a file of that many bytes."""
    if rows * columns > max(ALWAYS_CELLS, MOST_CELLS_PER_BYTE * file_size):
        raise Unreadable(
            f"its cells spread over {rows:,} rows and {columns:,} columns, past the limit for a "
            "file of its size. Copy the table alone to a new file"
        )


def too_deep(what: str, limit: int = DEEPEST_NESTING) -> Unreadable:
    """The error to raise for a file whose parts are nested beyond the limit."""
    return Unreadable(f"its {what} are nested past the limit of {limit:,} levels")

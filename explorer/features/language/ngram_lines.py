"""From an n-gram of a model to its lines."""

from collections.abc import Sequence

from explorer.algorithms.language.text import END, START, UNKNOWN
from explorer.analyses.base import Cell, Request
from explorer.analyses.concordance import Concordance
from explorer.analyses.results import Column
from explorer.corpus.cql.syntax import exactly

QUERY = Column("#cql", "The query for its lines", hidden=True)


def query_for(ids: Sequence[int], words: Sequence[str], *, is_followed: bool = False) -> str | None:
    """None for the unknown symbol, which stands for no one word."""
    if UNKNOWN in ids or not len(ids):
        return None
    edges = {START: "<s>", END: "</s>"}
    parts = [
        edges.get(n) or f"[norm={exactly(word.replace(chr(0xA0), ' '))}]"
        for n, word in zip(ids, words, strict=True)
    ]
    parts += ["[]"] if is_followed or parts == ["<s>"] else []
    parts = ["[]", *parts] if parts == ["</s>"] else parts
    return None if parts == ["<s>", "</s>"] else f"{' '.join(parts)} within s"


def lines_for(request: Request, cell: Cell, column: str = QUERY.name) -> Request | None:
    """A concordance request for the CQL query in a clicked row, or None if it has none."""
    return request.asking(Concordance(cql=query)) if (query := cell.beside(column)) else None

"""The codebook and the codings in a shared file."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import is_in, run_bounds
from explorer.algorithms.strings import strings
from explorer.corpus.coding.codebook import Codebook
from explorer.corpus.coding.codings import MARKS, SEEN
from explorer.corpus.fields import unused_name
from explorer.corpus.storage import Columns
from explorer.project.coding.anchors import with_context
from explorer.project.sharing.documents import SharedDocuments
from explorer.project.sharing.scrubbing import Scrubber


def shared_codebook(book: Codebook, scrubber: Scrubber, saved: float) -> Codebook:
    """Without the matches. Names that then are alike are numbered.

    The work of those who coded here is as of the time when it was `saved`.
    """
    plain, taken = scrubber.plain, dict[str, set[str]]()
    for code in book.codes:
        taken.setdefault(code.parent, set()).add(code.name.casefold())
    taken["coders"] = {coder.name.casefold() for coder in book.coders}

    def name(own: str, among: str, otherwise: str) -> str:
        if plain(own) == own:
            return own
        return unused_name(" ".join(plain(own).split()) or otherwise, taken[among])

    codes = (
        replace(
            code,
            name=name(code.name, code.parent, "code"),
            definition=plain(code.definition),
            memo=plain(code.memo),
        )
        for code in book.codes
    )
    here = "" if book.is_received else book.coder
    coders = (
        replace(
            each,
            name=name(each.name, "coders", "Coder"),
            as_of=saved if each.id == here or not each.as_of else each.as_of,
        )
        for each in book.coders
    )
    return replace(book, codes=tuple(codes), coders=tuple(coders))


def shared_codings(documents: SharedDocuments) -> tuple[Columns, int]:
    """Every coder's, and how many are left out since their words are gone.

    Each is anchored anew, since its context may have held what is removed.
    """
    codings, index = documents.corpus.codings(), documents.index
    is_shared = is_in(codings.column("key", np.arange(codings.bounds[-1])), documents.keys)
    rows = np.flatnonzero(is_shared & codings.is_found)
    rows = rows[np.argsort(codings.places.documents[rows], kind="stable")]
    places = codings.places.take(rows)
    edges = np.column_stack(places[1:3]) - index.text_bounds[places.documents, None]
    edges[places.is_whole] = 0
    contexts, leads = [""] * len(rows), np.zeros(len(rows), np.int64)
    passages = np.flatnonzero(~places.is_whole)
    for first, last in pairwise(run_bounds(places.documents[passages])):
        own, row = passages[first:last], int(places.documents[passages[first]])
        edges[own] = documents.removal(row).moved(index.text_of(row).decode(), edges[own])
        text = documents.text(row)
        for place, (start, end) in zip(own, edges[own].tolist(), strict=True):
            contexts[place], leads[place] = with_context(text, start, end)
    kept = np.flatnonzero(places.is_whole | (edges[:, 0] < edges[:, 1]))
    is_shared[rows[kept]] = False
    columns = {
        "key": codings.column("key", rows),
        "offset": pa.array(edges[:, 0] - leads),
        "context": strings(contexts),
        "start": pa.array(leads),
        "end": pa.array(leads + edges[:, 1] - edges[:, 0]),
    }
    columns |= {n: codings.column(n, rows) for n in ("code", "coder", "memo", "time", "confidence")}
    columns = {name: column.take(kept) for name, column in columns.items()}
    columns["memo"] = documents.scrubber.column(columns["memo"], "the memos")
    return columns, int(np.count_nonzero(is_shared & (codings.codes != MARKS[SEEN])))

"""A saved web page: its main text, or all of it.

trafilatura says which blocks are the main text. They are taken from the whole page's own text, so
that both readings spell and break alike, and prose that it passes over is kept.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents
from explorer.formats.decoding import text_reader
from explorer.formats.html_pages import Block, parsed

_LONG = 200  # characters; notices and captions are mostly shorter
_REMEDY = "To keep them, choose whole web pages (--whole-page)."


def _squeezed(text: str) -> str:
    return "".join(text.replace("\xad", "").split())


def _extracted(source: str) -> Iterator[str]:
    """The elements and lines of the main text and the readers' comments."""
    with warnings.catch_warnings(action="ignore"):  # about a proxy for its downloader, unused here
        from trafilatura import bare_extraction

    found = bare_extraction(source, fast=True, favor_recall=True)
    for body in (found.body, found.commentsbody) if found and not isinstance(found, dict) else ():
        for element in body.iter():
            yield "".join(element.itertext())
        for text in body.itertext():
            yield from text.split("\n")


def _is_prose(block: Block) -> bool:
    return 2 * block.prose > block.size


def _is_among(block: Block, known: set[str]) -> bool:
    found = sum(len(line) for line in map(_squeezed, block.text.split("\n")) if line in known)
    return 2 * found > block.size or _squeezed(block.text) in known


def _extent(blocks: list[Block], found: list[bool]) -> range:
    """From the first prose that was found to the last, and on over any prose that adjoins it.

    A menu's entry can have the words of a heading, so links count only in a long run.
    """
    sure = []
    for _, run in groupby(range(len(blocks)), lambda at: (found[at], _is_prose(blocks[at]))):
        own = [place for place in run if found[place]]
        if own and (_is_prose(blocks[own[0]]) or sum(blocks[at].size for at in own) > _LONG):
            sure += own
    if not sure:
        return range(0)
    start, stop = sure[0], sure[-1] + 1
    while start and _is_prose(blocks[start - 1]):
        start -= 1
    while stop < len(blocks) and _is_prose(blocks[stop]):
        stop += 1
    return range(start, stop)


def _main_blocks(source: str, blocks: list[Block]) -> list[Block]:
    if all(map(_is_prose, blocks)):
        return blocks
    known = set(map(_squeezed, _extracted(source)))
    found = [_is_among(block, known) for block in blocks]
    inside = _extent(blocks, found)
    main = {
        place
        for place, block in enumerate(blocks)
        if (found[place] and place in inside)
        or (_is_prose(block) and (place in inside or block.prose > _LONG))
    }
    prose = {place: block.prose for place, block in enumerate(blocks) if _is_prose(block)}
    if 2 * sum(prose.get(place, 0) for place in main) < sum(prose.values()):
        main.update(prose)  # what it found is not the bulk of the page
    return [blocks[place] for place in sorted(main)] or blocks


def from_page(source: str, options: ReadOptions) -> Contents:
    """A page as one document, with a note of how much stood around its main text."""
    page = parsed(source)
    if options.whole_page or not (blocks := page.blocks()):
        return page.contents()
    main = _main_blocks(source, blocks)
    contents = page.contents(main)
    if left_out := 1 - sum(block.size for block in main) / sum(block.size for block in blocks):
        # In tenths, so that the report has a few lines however many pages there are.
        low = int(left_out * 10) * 10
        share = f"{low} to {low + 10}%" if low else "under 10%"
        contents.notes.append(f"Menus and the like, {share} of the text, were left out. {_REMEDY}")
    return contents


@partial(text_reader, is_html=True)
def read(text: str, options: ReadOptions) -> Contents:
    """An HTML file as one document, decoded with regard to the charset that it declares."""
    return from_page(text, options)

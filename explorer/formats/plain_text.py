"""A text file: one document."""

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents
from explorer.formats.decoding import text_reader, with_line_feeds


@text_reader
def read(text: str, options: ReadOptions) -> Contents:
    """The whole file as one document, with its line ends made into line feeds."""
    return Contents([with_line_feeds(text)], markup="entities")

"""A text file: one document."""

import re

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.decoding import decode

_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096


def read(data: bytes, options: ReadOptions) -> Contents:
    text = decode(data, options.encoding)
    sample = text[:_SAMPLE].rstrip("\0")
    if len(_CONTROLS.findall(sample)) > 4 + len(sample) // 25:
        raise Unreadable("it holds binary data, not text")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Contents([text])

"""Known faults in the files of the teaching corpora, each as a pattern of bytes and its repair."""

import re

Faults = tuple[tuple[bytes, str], ...]

# These letters stand alone, which in UTF-8 they cannot.
_LATIN_1: Faults = tuple((b"%c(?![\x80-\xbf])" % ord(letter), letter) for letter in "æèéî")

BROWN: Faults = ((rb"&amp;", "&"), (rb"&eacute;", "é"))
REUTERS: Faults = (
    (rb"&lt;", "<"),
    (rb"&amp;", "&"),
    (rb'"(?<=[A-Za-z]")s\b', "'s"),
    (rb"\xfc", " "),
)
GUTENBERG: Faults = (*_LATIN_1, (rb"\x1a", ""))
# The address of 2005 has the punctuation of Big5.
INAUGURAL: Faults = (
    (rb"\xa1X", "—"),
    (rb"\xa1K", "…"),
    (rb"\xa1\xa6", "'"),
    (rb"\xa1[\xa7\xa8]", '"'),
)
MOVIE_REVIEWS: Faults = (
    # Windows's punctuation, which lost its eighth bit or kept its encoding for mail.
    (rb"\x12|=92", "'"),
    (rb"[\x13\x14]", ' " '),
    (rb"\x16", "-"),
    (rb"\x05", " . . . "),
    (rb"=20\b", ""),
    # A question mark stands for any character that was lost, and these are the sure ones.
    (rb"clich \? s\b", "clichés"),
    (rb" \? (?<=[a-z] \? )(?=(?:s|t|ve|ll|re) )", "'"),
    (rb"&nbsp ;|&#137 ;", ""),
    (rb"&quot ;", '"'),
    (rb"&#8216 ;", "'"),
)
# The Penn Treebank's escapes.
CONLL2000: Faults = (
    (rb"\\(?=[/*])", ""),
    *(
        (b"-%bB-" % code, mark)
        for code, mark in {b"LR": "(", b"RR": ")", b"LC": "{", b"RC": "}"}.items()
    ),
)


def mended(data: bytes, faults: Faults) -> bytes:
    """A file with its faults repaired, in UTF-8."""
    for pattern, repair in faults:
        data = re.sub(pattern, repair.encode(), data)
    return data

"""word/TAG text, with a sentence on each line, as in the Brown Corpus."""

import re

from explorer.corpus.options import ReadOptions
from explorer.errors import counted
from explorer.formats.annotated.composing import Draft, contents_of
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.decoding import text_reader, with_line_feeds

_TREEBANK_MARKS = re.compile(r"(?<!\S)(?:[\[\]]|={4,})(?!\S)")
_FINAL_TAG = re.compile(r"(?<=/\.)\s+(?!\s|''/''|\)/\))|\n\s*\n")


def _sentences(text: str) -> list[str]:
    """In the Penn Treebank's files each chunk has a line, so a line is no sentence."""
    if re.search(r"^\[ \S+/\S+", text, re.MULTILINE):
        return _FINAL_TAG.split(_TREEBANK_MARKS.sub("\0", text))
    return text.split("\n")


def _parse(text: str, options: ReadOptions) -> Contents:
    sample = text[:20_000].split() if "_" in text[:20_000] else []
    mark = max("/_", key=lambda mark: sum(mark in item[1:-1] for item in sample))
    draft, untagged, blank_lines = Draft(), 0, 0
    for line in _sentences(with_line_feeds(text)):
        if not (items := line.replace("\0", " ").split()):
            blank_lines += 1
            continue
        if blank_lines:
            draft.end_paragraph()
        blank_lines = 0
        parts = [item.rpartition(mark) for item in items]
        words = [
            word.replace("\\/", "/") or item
            for (word, _, _), item in zip(parts, items, strict=True)
        ]
        tags = [tag if word else "" for word, _, tag in parts]
        untagged += tags.count("")
        draft.add_sentence(words, {"tag": tags})
    if untagged > len(draft.words) / 2:
        raise Unreadable("most of its words have no tag, as in fox/NN. Read it as txt")
    return contents_of([draft], [f"{counted(untagged, 'token')} had no tag."] if untagged else [])


read = text_reader(_parse)

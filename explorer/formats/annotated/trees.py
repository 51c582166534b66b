"""Bracketed trees, as in the Penn Treebank. Each token keeps its piece of the tree."""

import re

from explorer.corpus.options import ReadOptions
from explorer.formats.annotated.composing import Draft, contents_of
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.decoding import text_reader

_ITEM = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|[^\s()]+")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_TRACE = "-NONE-"


def _parse(text: str, options: ReadOptions) -> Contents:
    draft, depth = Draft(), 0
    words: list[str] = []
    tags: list[str] = []
    pieces = [""]  # the last one is still gathering its opening brackets
    for item in _ITEM.finditer(text):
        tag, word, label = item.groups()
        if tag == _TRACE:
            pieces[-1] += f"({tag} {word})"  # part of the tree, but no token
        elif item[0] == ")":
            pieces[-1 if pieces[-1] or not words else -2] += ")"
            depth -= 1
        elif label is not None:
            pieces[-1] += f"({label}"
            depth += 1
        elif depth or tag:
            word = word or item[0]
            words.append(_BRACKETS.get(word, word.replace("\\/", "/").replace("\\*", "*")))
            tags.append(tag or "")
            pieces[-1:] = [f"{pieces[-1]} *" if pieces[-1] else "*", ""]
        if depth < 0:
            raise Unreadable(
                f"line {text.count(chr(10), 0, item.start()) + 1} closes a bracket too many"
            )
        if not depth and words:
            pieces[-2:] = ["".join(pieces[-2:])]
            draft.add_sentence(words, {"tag": tags, "tree": pieces})
        if not depth:
            words, tags, pieces = [], [], [""]
    if depth:
        raise Unreadable(f"the tree that starts “{' '.join(words[:8])}” is never closed")
    if text.strip() and not draft.words:
        raise Unreadable("it holds no bracketed tree")
    return contents_of([draft])


read = text_reader(_parse)

"""The sentences and tags of TEI that has tokens."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from explorer.corpus.languages import DEFAULT_LANGUAGE, abbreviations
from explorer.corpus.multiwords import MULTIWORD, multiword_value
from explorer.corpus.parts.stored import ASIDE
from explorer.corpus.scanner import scan_words
from explorer.corpus.sentences import find_breaks
from explorer.corpus.tokenizers import Tokenizer
from explorer.formats.annotated.composing import Draft
from explorer.formats.flow import Element
from explorer.formats.tei_spacing import Token
from explorer.formats.tei_tokens import XML_ID, TokenText

_ATTRIBUTES = {
    "lemma": "lemma",
    "hw": "lemma",
    "pos": "pos",
    "upos": "pos",
    "ana": "tag",
    "type": "tag",
    "c5": "tag",
    "xpos": "tag",
    "msd": "feats",
    "feats": "feats",
    "norm": "norm",
    "reg": "norm",
}
_UPOS = re.compile(r"UPosTag=([^|]*)\|?")
_POINTER = re.compile(r"(?<!\S)(?:#|[\w-]+:)")


def _tags(element: Element) -> dict[str, str]:
    tags = {layer: own for name, layer in _ATTRIBUTES.items() if (own := element.get(name))}
    if "tag" in tags and tags["tag"] == element.get("ana"):
        tags["tag"] = _POINTER.sub("", tags["tag"])
    if upos := _UPOS.match(tags.get("feats", "")):  # ParlaMint, whose pos is the language's own
        tags |= {"tag": tags["pos"]} if "pos" in tags else {}
        tags |= {"pos": upos[1], "feats": tags["feats"][upos.end() :]}
    return {layer: " ".join(value.split()) for layer, value in tags.items()}


def _dependencies(sentence: Element, elements: list[Element]) -> Iterator[tuple[int, str, str]]:
    """Each linked word's place, its head's number and its relation, as ParlaMint gives them."""
    places = {f"#{e.get(XML_ID)}": place for place, e in enumerate(elements) if e is not None}
    for link in sentence.iterfind("{*}linkGrp[@type='UD-SYN']/{*}link"):
        head, _, own = link.get("target", "").partition(" ")
        if own in places:
            relation = _POINTER.sub("", link.get("ana", "")).replace("_", ":")
            yield places[own], str(places.get(head, -1) + 1), relation


def _split(text: str, sentence: Element) -> Iterator[Token]:
    data, none = text.encode(), np.zeros(0, np.int64)
    starts, ends, *_ = Tokenizer().scan(data, none, none)
    if skipped := data[: starts[0] if len(starts) else None].decode():
        yield Token("", [], sentence, after=skipped)
    for start, end, following in zip(starts, ends, [*starts[1:], len(data)], strict=False):
        yield Token(data[start:end].decode(), [None], sentence, after=data[end:following].decode())


def _sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    pieces = [(token.text + token.after).encode() for token in tokens]
    data, starts = b"".join(pieces), np.cumsum([0, *map(len, pieces)])
    breaks = find_breaks(data, scan_words(data), by_lines=False)
    firsts = np.searchsorted(starts, breaks.settle(abbreviations(DEFAULT_LANGUAGE)))
    return (tokens[a:b] for a, b in pairwise(sorted({0, *firsts.tolist(), len(tokens)})))


def _add(draft: Draft, tokens: list[Token]) -> None:
    words, gaps, tags = [], [], []
    for token in tokens:
        own = [{} if element is None else _tags(element) for element in token.elements]
        if len(own) == 1:
            words.append(token.text)
        else:
            own[0][MULTIWORD] = multiword_value(len(own), token.text)
            for element, each in zip(token.elements, own, strict=True):
                words.append((element.text or "").strip() or each.pop("norm", token.text))
        tags += own
        gaps += [""] * (len(own) - 1) + [token.after]
    if (sentence := tokens[0].sentence) is not None:
        elements = [element for token in tokens for element in token.elements]
        for place, head, relation in _dependencies(sentence, elements):
            tags[place] |= {"head": head, "dep": relation}
    names = dict.fromkeys(name for each in tags for name in each)
    draft.add_sentence(words, {name: [each.get(name, "") for each in tags] for name in names}, gaps)


def _every_token(body: TokenText) -> Iterator[Token]:
    """With text that is in none, such as a heading, split by the default tokenizer."""
    yield from _split(body.lead, None)
    for token, following in pairwise([*body.tokens, Token("")]):
        loose = token.after.lstrip()
        yield replace(token, after=token.after.removesuffix(loose)) if loose else token
        if loose:
            is_inside = token.sentence is following.sentence
            yield from _split(loose, token.sentence if is_inside else None)


def _uncounted(body: TokenText, tokens: list[Token]) -> set[int]:
    """The identities of the tokens in asides, whose text goes to the gap before them."""
    starts = np.cumsum([0, *(len(token.text) + len(token.after) for token in tokens)])[:-1]
    is_counted = np.array([bool(token.text) for token in tokens], bool)
    asides = [part[1:3] for part in body.parts if part.kind == ASIDE]
    for first, last in np.searchsorted(starts, asides).tolist():
        is_counted[first:last] = False
    return {id(tokens[place]) for place in np.flatnonzero(~is_counted).tolist()}


def draft_of(body: TokenText) -> Draft:
    """The tokens in their sentences. Outside any <s>, those are found by punctuation."""
    draft, every = Draft(), list(_every_token(body))
    uncounted, sentences = _uncounted(body, every), []
    for sentence, run in groupby(every, lambda token: token.sentence):
        tokens = list(run)
        for own in [tokens] if sentence is not None else _sentences(tokens):
            sentences.append([token for token in own if id(token) not in uncounted])
    last = lead = Token("")
    for is_uncounted, run in groupby(every, lambda token: id(token) in uncounted):
        if is_uncounted:
            last.after += "".join(token.text + token.after for token in run)
        else:
            *_, last = run
    draft.lead = lead.after
    for own in filter(None, sentences):
        _add(draft, own)
    return draft

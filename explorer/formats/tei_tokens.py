"""TEI's <w>, <pc> and <c>: their text, their sentences and their tags."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from explorer.corpus.languages import DEFAULT_LANGUAGE, abbreviations
from explorer.corpus.multiwords import MULTIWORD, multiword_value
from explorer.corpus.scanner import scan_words
from explorer.corpus.sentences import find_breaks
from explorer.corpus.tokenizers import Tokenizer
from explorer.formats.annotated.composing import Draft
from explorer.formats.flow import JOIN, Apart, Element, Instead, Role, TextFlow, local_name, mended
from explorer.formats.tei_spacing import GLUE, SPACE, Token, spaces_between

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_TOKEN = "\x04"  # stands on both sides of a token's number in the running text
_LAYOUT = f" {SPACE}{GLUE}"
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


def _ends_in_text(element: Element) -> bool:
    """Whether text that is in no token comes just before the element."""
    previous = element.getprevious()
    return bool(((element.getparent().text if previous is None else previous.tail) or "").strip())


class TokenFlow:
    """Reads running text in which each token is a mark, and then settles the spaces."""

    def __init__(self, role: Callable[[Element], Role]) -> None:
        self._other_role = role
        self._tokens: list[Token] = []
        self._flow = TextFlow(self._role)

    def _inner_role(self, element: Element) -> Role:
        role = self._other_role(element)
        return role if isinstance(role, Apart) or role == JOIN else ""

    def _role(self, element: Element) -> Role | Instead:
        role = self._other_role(element)
        if role == JOIN and self._tokens and not _ends_in_text(element):
            return Instead(JOIN + GLUE + JOIN)
        if local_name(element) not in ("w", "pc", "c") or isinstance(role, Apart):
            return role
        written = "".join(element.itertext())
        if len(element):
            inner = TextFlow(self._inner_role)
            text = " ".join(inner.text(element).split())
            self._flow.notes += inner.notes
        else:
            text = " ".join(written.split())
        if not text:
            return Instead(SPACE if written else "")
        inside = element.findall("{*}w") if len(element) else []
        if len(inside) > 1 and not (element.text or "").strip():
            text = "".join(text.split()) if all(each.text for each in inside) else text
        sentence = next(element.iterancestors("{*}s"), None)
        words = inside if len(inside) > 1 else [element]
        self._tokens.append(Token(text, words, sentence, element.get("join", "")))
        # A line break at its edge is only the file's layout.
        before, after = (
            SPACE * (e == " " and "\n" not in written) for e in (written[0], written[-1])
        )
        return Instead(f"{before}{_TOKEN}{len(self._tokens) - 1}{_TOKEN}{after}")

    def _taken_apart(self, marked: str) -> "TokenText":
        lead, *pieces = marked.split(_TOKEN)
        tokens: list[Token] = []
        for number, after in zip(pieces[0::2], pieces[1::2], strict=True):
            token = self._tokens[int(number)]
            if tokens and token.is_continued and not tokens[-1].after.strip(f"{_LAYOUT}\n"):
                tokens[-1].text += JOIN + token.text
            else:
                tokens.append(token)
            tokens[-1].after = after
        for token in (token for token in tokens if JOIN in token.text):
            token.text = mended(token.text)
        return TokenText(lead, tokens)

    def read(self, parts: list[Element]) -> "TokenText":
        """The text of some elements, with a blank line between them."""
        return self._taken_apart("\n\n".join(filter(None, map(self._flow.text, parts))))

    @property
    def notes(self) -> list[str]:
        """The text of the notes that were met."""
        return [self._taken_apart(note).text() for note in self._flow.notes]


def _written_out(gap: str) -> str:
    """With spaces in place of their marks."""
    if SPACE not in gap and GLUE not in gap:
        return gap
    return re.sub(r" *(\n+) *|( ) *", r"\1\2", gap.replace(GLUE, "").replace(SPACE, " "))


class TokenText:
    """Tokens, and what stands between them: spaces, and any text that is in no token."""

    def __init__(self, lead: str, tokens: list[Token]) -> None:
        self._lead, self._tokens = _written_out(lead).lstrip(), tokens
        self.tokenised = sum(len("".join(token.text.split())) for token in tokens)
        self.loose = sum(map(len, _written_out(lead + "".join(t.after for t in tokens)).split()))
        self._settle_spaces()

    def _settle_spaces(self) -> None:
        pairs = [(a, b) for a, b in pairwise(self._tokens) if not a.after.strip(_LAYOUT)]
        spaced = spaces_between(pairs, is_prose=self.loose > self.tokenised)
        for (token, _), is_spaced in zip(pairs, spaced, strict=True):
            token.after = " " * is_spaced
        for token in self._tokens:
            token.after = token.after if token.after in ("", " ") else _written_out(token.after)
        if self._tokens:
            self._tokens[-1].after = self._tokens[-1].after.rstrip()

    def text(self) -> str:
        """The running text."""
        return self._lead + "".join(token.text + token.after for token in self._tokens)

    def _every_token(self) -> Iterator[Token]:
        """With text that is in none, such as a heading, split by the default tokenizer."""
        yield from _split(self._lead, None)
        for token, following in pairwise([*self._tokens, Token("")]):
            loose = token.after.lstrip()
            yield replace(token, after=token.after.removesuffix(loose)) if loose else token
            if loose:
                is_inside = token.sentence is following.sentence
                yield from _split(loose, token.sentence if is_inside else None)

    def draft(self) -> Draft:
        """The tokens in their sentences. Outside any <s>, those are found by punctuation."""
        draft = Draft()
        for sentence, run in groupby(self._every_token(), lambda token: token.sentence):
            tokens = list(run)
            for own in [tokens] if sentence is not None else _sentences(tokens):
                _add(draft, own)
        return draft


def _split(text: str, sentence: Element) -> Iterator[Token]:
    data, none = text.encode(), np.zeros(0, np.int64)
    starts, ends, *_ = Tokenizer().scan(data, none, none)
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

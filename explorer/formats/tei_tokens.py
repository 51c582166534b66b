"""TEI's <w>, <pc> and <c>: the tokens in a running text."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from explorer.formats.flow import (
    JOIN,
    PARAGRAPH,
    Apart,
    Element,
    Instead,
    Marks,
    Role,
    TextFlow,
    local_name,
    mended,
    running_text,
)
from explorer.formats.marks import placed
from explorer.formats.tei_spacing import GLUE, SPACE, Token, spaces_between

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_TOKEN = "\x04"  # stands on both sides of a token's number in the running text
_LAYOUT = f" {SPACE}{GLUE}"


def _ends_in_text(element: Element) -> bool:
    """Whether text that is in no token comes just before the element."""
    previous = element.getprevious()
    return bool(((element.getparent().text if previous is None else previous.tail) or "").strip())


class TokenFlow:
    """Reads running text in which each token is a mark, and then settles the spaces."""

    def __init__(
        self, role: Callable[[Element], Role], marks: Marks, shown: Mapping[Element, str]
    ) -> None:
        """`shown` has the text of events and remarks, which the file does not spell as text."""
        self._other_role, self._shown = role, shown
        self._spelled: dict[str, str] = {}  # by what stands for each token
        self._tokens: list[Token] = []
        self._flow = TextFlow(self._role, marks=marks)

    def _inner_role(self, element: Element) -> Role:
        role = self._other_role(element)
        return role if isinstance(role, Apart) or role == JOIN else ""

    def _role(self, element: Element) -> Role | Instead:
        role = self._other_role(element)
        if element in self._shown and role is not Apart.SKIP:
            if role is Apart.NOTE:
                self._flow.notes.append(self._flow.text(element))
            return Instead(self._shown[element])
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
        stand_in = f"{before}{_TOKEN}{len(self._tokens) - 1}{_TOKEN}{after}"
        self._spelled[stand_in] = text
        return Instead(stand_in)

    def _taken_apart(self, marked: str, spelled: Sequence[str] = ()) -> "TokenText":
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
        return TokenText(lead, tokens, spelled)

    def read(self, parts: list[Element]) -> "TokenText":
        """The text of some elements, with a blank line between them."""
        pieces = [piece for part in parts for piece in (*self._flow.pieces(part), PARAGRAPH)]
        spelled = list(map(self._spelled.get, pieces, pieces)) if self._tokens else pieces
        return self._taken_apart(running_text(pieces), spelled)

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

    def __init__(self, lead: str, tokens: list[Token], pieces: Sequence[str] = ()) -> None:
        self.lead, self.tokens = _written_out(lead).lstrip(), tokens
        self.tokenised = sum(len("".join(token.text.split())) for token in tokens)
        self.loose = sum(map(len, _written_out(lead + "".join(t.after for t in tokens)).split()))
        self._settle_spaces()
        self.parts = placed(pieces, self.text())

    def _settle_spaces(self) -> None:
        pairs = [(a, b) for a, b in pairwise(self.tokens) if not a.after.strip(_LAYOUT)]
        spaced = spaces_between(pairs, is_prose=self.loose > self.tokenised)
        for (token, _), is_spaced in zip(pairs, spaced, strict=True):
            token.after = " " * is_spaced
        for token in self.tokens:
            token.after = token.after if token.after in ("", " ") else _written_out(token.after)
        if self.tokens:
            self.tokens[-1].after = self.tokens[-1].after.rstrip()

    def text(self) -> str:
        """The running text."""
        return self.lead + "".join(token.text + token.after for token in self.tokens)

"""E-mail: the message as text, and its headers as fields."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Any

from explorer.corpus.options import ReadOptions
from explorer.errors import counted, listing
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.decoding import decode, decoded, replacement_notes, with_line_feeds
from explorer.formats.html_pages import from_html

_HEADERS = ("from", "to", "cc", "date", "subject", "newsgroups", "message-id", "in-reply-to")
_SEPARATOR = re.compile(rb"^From .*\n(?=[!-9;-~]+:)", re.MULTILINE)
_SIGNATURE = "-- "
_QUOTED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


def _shown_parts(part: Any) -> Iterator[Message]:
    """Of alternatives, the plain one if it has any text."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    inner = part.get_payload()
    if part.get_content_subtype() == "alternative":
        plain = [each for each in inner if each.get_content_type() == "text/plain"]
        inner = [each for each in plain if each.get_payload(decode=True).strip()][:1] or inner[-1:]
    for each in inner:
        yield from _shown_parts(each)


def _header(name: str, written: str, encoding: str) -> Cell:
    written = decode(written.encode("ascii", "surrogateescape"), encoding)
    if name == "date":
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(written).date()
    # Read as free text, since the parsers of addresses rewrite those that they find odd.
    return " ".join(policy.default.header_factory("subject", " ".join(written.split())).split())


def _unflowed(text: str, *, deletes_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    parts, open_depth = [], None
    for line in with_line_feeds(text).split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        if depth != open_depth or content == _SIGNATURE:
            parts.append("\n" + ">" * depth + " " * bool(depth))
        flows = content.endswith(" ") and content != _SIGNATURE
        parts.append(content[:-1] if flows and deletes_space else content)
        open_depth = depth if flows else None
    return "".join(parts)


def _text(part: Message, content: str) -> str:
    if part.get_content_type() == "text/html":
        return from_html(content).texts[0]
    if str(part.get_param("format")).lower() == "flowed":
        return _unflowed(content, deletes_space=str(part.get_param("delsp")).lower() == "yes")
    return content


class _Mail:
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        written = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
        self.fields = {
            name: _header(name, written[name], options.encoding)
            for name in _HEADERS
            if name in written
        }
        self.encoding, self.has_attachments, self.replaced, texts = "", False, 0, []
        for part in _shown_parts(message):
            kind = part.get_content_type()
            is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
            if not is_text or part.get_content_disposition() == "attachment":
                self.has_attachments = True
                continue
            payload: Any = part.get_payload(decode=True)
            text, self.encoding, replaced = decoded(
                payload, options.encoding, declared=part.get_content_charset("")
            )
            texts.append(_text(part, text))
            self.replaced += replaced
        self.text = "\n\n".join(filter(None, (with_line_feeds(text).strip() for text in texts)))


def _contents(mails: list[_Mail]) -> Contents:
    if not any(mail.fields for mail in mails):
        raise Unreadable("it has no mail headers. If it is plain text, end its name with .txt")
    columns = {name: [mail.fields.get(name) for mail in mails] for name in _HEADERS}
    present = {name: cells for name, cells in columns.items() if any(cells)}
    notes = replacement_notes(sum(mail.replaced for mail in mails))
    return Contents([mail.text for mail in mails], present, notes=notes, encoding=mails[0].encoding)


def read(data: bytes, options: ReadOptions) -> Contents:
    """An .eml message as one document, with a note if it has attachments, which are not read."""
    mail = _Mail(data, options)
    contents = _contents([mail])
    contents.notes += ["Its attachments were not read."] if mail.has_attachments else []
    return contents


def read_mailbox(data: bytes, options: ReadOptions) -> Contents:
    """A document for each message of an mbox file; damaged ones are skipped with a note."""
    # The standard library's mailbox reads only from a path, and splits at any line with "From ".
    pieces = (piece for piece in _SEPARATOR.split(data) if piece.strip())
    mails, damaged = {}, []
    for number, piece in enumerate(pieces, start=1):
        try:
            mails[number] = _Mail(_QUOTED_FROM.sub(rb"\1", piece), options)
        except (Unreadable, ValueError, RecursionError) as error:
            damaged.append(f"{number} ({error})")
    if damaged and not mails:
        raise Unreadable(f"none of its messages can be read: {listing(damaged, 1)}")
    contents = _contents(list(mails.values())) if mails else Contents([])
    contents.rows = list(mails)
    if damaged:
        contents.has_skipped = True
        contents.notes.append(f"Skipped {counted(len(damaged), 'message')}: {', '.join(damaged)}.")
    if attached := sum(mail.has_attachments for mail in mails.values()):
        contents.notes.append(f"The attachments of {counted(attached, 'message')} were not read.")
    return contents

"""Bytes to text."""

from explorer.formats.contents import Unreadable


def decode(data: bytes, encoding: str = "") -> str:
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise Unreadable(f"it is not in the chosen encoding ({error})") from None
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup or "" if data else ""

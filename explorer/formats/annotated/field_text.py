"""A field's value on one line of an annotated file, and back."""

import json
from contextlib import suppress

from explorer.formats.contents import Cell


def field_text(value: Cell) -> str:
    """Plain where that is unambiguous, and JSON otherwise."""
    if not isinstance(value, str | list):
        return str(value)
    if isinstance(value, str) and value.isprintable() and value == value.strip().lstrip('["'):
        return value
    return json.dumps(value, default=str)


def field_value(text: str) -> Cell:
    """A written value read back: a JSON string or flat list if it is one, else the text."""
    if text.startswith(("[", '"')):
        with suppress(ValueError, RecursionError):
            value = json.loads(text)
            if isinstance(value, str) or not any(isinstance(v, list | dict) for v in value):
                return value
    return text

"""JSON and JSON Lines: a document per record, its keys as columns."""

import json
import re
from collections.abc import Iterator
from typing import Any

from explorer.corpus.options import ReadOptions
from explorer.errors import counted
from explorer.formats.columns import TEXT_HEADINGS
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.decoding import text_reader, unfenced
from explorer.formats.grid import from_grid
from explorer.formats.limits import too_deep
from explorer.formats.records import from_records
from explorer.formats.tweets import are_tweets, from_tweets

# Not strict, so that a raw tab inside a string is text.
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*[\]}])')
_DEEPEST_WRAPPER = 3
_ASSIGNMENT = re.compile(r"\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=")


def _decode(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        # A comma before a closing bracket is a common slip, and has only one meaning.
        return _DECODER.decode(_LAST_COMMA.sub(r"\1", text))


def _lines(text: str) -> Iterator[str]:
    line_end = "\n" if "\n" in text else "\r"
    start = 0
    while start < len(text):
        end = text.find(line_end, start) + 1 or len(text)
        yield text[start:end]
        start = end


def records_in(text: str, damaged: dict[int, str], first_line: int = 1) -> Iterator[Any]:
    """The records of JSON Lines. `damaged` gets the other lines' numbers, with their causes."""
    for number, line in enumerate(_lines(text), start=first_line):
        if line := line.strip().removesuffix(","):
            try:
                value = _decode(line)
            except RecursionError:
                raise too_deep("values") from None
            except ValueError as error:
                damaged[number] = getattr(error, "msg", "Too long a number")
                continue
            yield from value if isinstance(value, list) else [value]


def _whole_values(text: str) -> list[Any] | None:
    """The records of a file that spreads them over lines, as an array or one after another."""
    records, position = [], 0
    try:
        while (position := _skip_between(text, position)) < len(text):
            value, position = _DECODER.raw_decode(text, position)
            records.extend(value if isinstance(value, list) else [value])
    except (ValueError, RecursionError):
        return None
    return records


def _skip_between(text: str, position: int) -> int:
    between = _BETWEEN_RECORDS.match(text, position)
    return between.end() if between else position


def _from_values(values: list[Any], options: ReadOptions) -> Contents:
    return (from_tweets if are_tweets(values) else from_records)(values, options)


def damage_note(damaged: dict[int, str]) -> str:
    """What the import report says of the lines that `records_in` skipped."""
    line, cause = next(iter(damaged.items()))
    return (
        f"Skipped {counted(len(damaged), 'line')} of invalid JSON: "
        f"{', '.join(map(str, damaged))} (line {line}: {cause})."
    )


def _from_lines(text: str, options: ReadOptions) -> Contents:
    text = unfenced(text)
    damaged: dict[int, str] = {}
    records = list(records_in(text, damaged))
    if damaged and (whole := _whole_values(text)) is not None:
        return _from_values(whole, options)
    if not damaged:
        return _from_values(records, options)
    line, cause = next(iter(damaged.items()))
    if len(damaged) > len(records):
        raise Unreadable(f"line {line} is not valid JSON ({cause})")
    contents = _from_values(records, options)
    contents.has_skipped = True
    contents.notes.append(damage_note(damaged))
    return contents


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _wrapped_records(value: dict[str, Any], path: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, inner in value.items():
        if _is_records(inner):
            yield path + key, inner
        elif isinstance(inner, dict) and path.count(".") < _DEEPEST_WRAPPER:
            yield from _wrapped_records(inner, f"{path}{key}.")


def _as_table(value: dict[str, Any]) -> list[Any] | None:
    """The rows of an object that holds them by id, or by column as data frames write them."""
    parts = list(value.values())
    if {"columns", "data"} <= value.keys() and isinstance(value["columns"], list):
        return [dict(zip(map(str, value["columns"]), row, strict=True)) for row in value["data"]]
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        if any(map(_is_records, parts)):
            return None
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if len(parts) < 2 or not _is_records(parts) or not parts[0].keys() & parts[-1].keys():
        return None
    if all(key.isdigit() for key in parts[0]):
        return [{name: part.get(key) for name, part in value.items()} for key in parts[0]]
    return [{"id": key} | part for key, part in value.items()]


def _from_object(value: dict[str, Any], options: ReadOptions) -> Contents:
    if are_tweets([value]):
        return from_tweets([value], options)
    names = {name.casefold() for name in options.text_column or TEXT_HEADINGS}
    if not any(isinstance(cell, str) and key.casefold() in names for key, cell in value.items()):
        if (table := _as_table(value)) is not None:
            return from_records(table, options)
        if wrapped := dict(_wrapped_records(value)):
            path = max(wrapped, key=lambda path: len(str(wrapped[path])))
            contents = _from_values(wrapped[path], options)
            if len(value) > 1 or len(wrapped) > 1:
                contents.notes.append(f"The records under “{path}” were read, and nothing else.")
            return contents
    contents = from_records([value], options)
    contents.rows = None
    return contents


def _from_json(text: str, options: ReadOptions) -> Contents:
    """The documents in a JSON array or object, or in JSON Lines under a .json name."""
    try:
        value = _decode(unfenced(text))
    except RecursionError:
        raise too_deep("values") from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" or not text.strip():  # JSON Lines under another name
            return _from_lines(text, options)
        raise Unreadable(f"line {error.lineno} is not valid JSON ({error.msg})") from None
    if isinstance(value, dict):
        return _from_object(value, options)
    if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        return from_grid(value, options)
    return _from_values(value if isinstance(value, list) else [value], options)


def from_tweets_text(text: str, options: ReadOptions) -> Contents:
    """Tweets as JSON, as JSON Lines, or as the script in which an account's archive has them."""
    if not (assignment := _ASSIGNMENT.match(text)):
        if not text.lstrip().startswith(("[", "{")):
            raise Unreadable("it is not the tweets of an account's archive")
        return _from_json(text, options)
    if not are_tweets(values := _decode(text[assignment.end() :].rstrip("; \r\n"))):
        raise Unreadable("this part of the account's archive holds no tweets")
    return from_tweets(values, options)


read = text_reader(_from_json)
read_lines = text_reader(_from_lines)
read_tweets = text_reader(from_tweets_text)

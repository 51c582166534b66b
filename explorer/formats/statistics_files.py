"""SPSS and Stata data: a document per case, with the labels of variables and values."""

import io
from collections.abc import Callable
from typing import Any

import pyreadstat

from explorer.corpus.options import ReadOptions
from explorer.errors import listing
from explorer.formats.columns import cell_text
from explorer.formats.contents import Cell, Contents
from explorer.formats.limits import check_extent
from explorer.formats.surveys import questions_among
from explorer.formats.tables import from_columns
from explorer.formats.text_columns import text_headings


def _is_categories(cells: list[Cell], names: dict[Any, str]) -> bool:
    """A scale with labels only at its ends, or an age with one for 99, stays a number."""
    present = set(cells) - {None, ""}
    return 2 * len(present & names.keys()) > len(present) and (
        len(names) > 2 or present <= names.keys()
    )


def _read(parse: Callable[..., Any], data: bytes, options: ReadOptions, **given: str) -> Contents:
    _, about = parse(io.BytesIO(data), metadataonly=True, output_format="dict", **given)
    check_extent(about.number_rows or 0, about.number_columns, len(data))
    # Values that are declared missing come as None.
    found, about = parse(io.BytesIO(data), output_format="dict", **given)
    columns = {name: list(cells) for name, cells in found.items()}
    labels = {name: label or "" for name, label in about.column_names_to_labels.items()}
    coded = []
    for name, names in about.variable_value_labels.items():
        if _is_categories(columns[name], names):
            columns[name] = [names.get(cell, cell) for cell in columns[name]]
        else:
            key = "; ".join(f"{cell_text(code)} = {text}" for code, text in names.items())
            labels[name] = f"{labels[name]} ({key})" if labels[name] else key
            coded.append(name)
    kinds, labelled = about.readstat_variable_types, about.variable_value_labels
    questions = questions_among([n for n in columns if kinds[n] == "string" and n not in labelled])
    chosen = text_headings(columns, options, questions)
    contents = from_columns(columns, chosen, options, labels, questions)
    if not options.text_column and chosen[0] in labelled:
        contents.notes.append(f"No variable holds written answers, so the text is {chosen[0]}.")
    contents.notes[:0] = ["Values are shown by their labels, and those declared missing are empty."]
    if coded:
        contents.notes.append(
            f"These have few value labels, and keep their codes: {listing(coded)}."
        )
    return contents


def _encoding(options: ReadOptions) -> dict[str, str]:
    """The library knows encodings by iconv's names."""
    name = {"mac-roman": "macintosh"}.get(options.encoding, options.encoding.replace("_", "-"))
    return {"encoding": name} if name else {}


def read_spss(data: bytes, options: ReadOptions) -> Contents:
    """The cases of a .sav file, compressed or not."""
    return _read(pyreadstat.read_sav, data, options, **_encoding(options))


def read_portable(data: bytes, options: ReadOptions) -> Contents:
    """The cases of an SPSS portable file, which carries its own table of characters."""
    return _read(pyreadstat.read_por, data, options)


def read_stata(data: bytes, options: ReadOptions) -> Contents:
    """The observations of a .dta file."""
    return _read(pyreadstat.read_dta, data, options, **_encoding(options))

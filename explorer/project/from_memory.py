"""Texts that a script holds in memory, as a source file that the same texts always give again."""

import hashlib
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

from explorer.errors import ExplorerError
from explorer.files import write_file
from explorer.project.library import pasted_folder


def is_frame(given: object) -> bool:
    """Whether the object looks like a pandas DataFrame, told without importing pandas."""
    return hasattr(given, "reset_index") and hasattr(given, "columns")


def _column(series: Any) -> pa.Array:
    try:
        values = pa.array(series, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # such as numbers among texts
        values = pa.array(series.map(str, na_action="ignore"), from_pandas=True)
    return values.dictionary_decode() if pa.types.is_dictionary(values.type) else values


def _table(given: Any) -> pa.Table:
    if is_frame(given):
        frame = given.reset_index(drop=not any(given.index.names), allow_duplicates=True)
        return pa.table([_column(own) for _, own in frame.items()], list(map(str, frame.columns)))
    if (texts := list(given)) and all(
        isinstance(t, str | Path) and os.path.isfile(t) for t in texts
    ):
        raise ExplorerError(
            "A list is read as texts, but these name files. Write open_corpus(*paths)."
        )
    try:
        return pa.table({"text": pa.array(texts, pa.large_string(), from_pandas=True)})
    except (pa.ArrowException, UnicodeError) as error:
        raise ExplorerError(f"Every document must be a string of valid text. {error}") from None


def stored_source(given: Iterable[str] | Any) -> Path:
    """Store texts or a table as a Parquet file under its content's hash; returns the path."""
    from pyarrow import parquet

    parquet.write_table(_table(given), content := io.BytesIO())
    path = pasted_folder() / hashlib.sha256(content.getbuffer()).hexdigest()[:16] / "texts.parquet"
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, content.getbuffer())
    return path

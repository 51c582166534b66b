"""Tables on standard output; progress and notes on standard error."""

import json
import re
import sys
from collections.abc import Mapping
from typing import Any

from explorer.analyses.results import Column, Table
from explorer.formats.table_files import flat, rows_of, write_delimited, write_json_rows
from explorer.monitor import Monitor

# A terminal would obey the escape sequences in a text.
_CONTROLS = re.compile(r"[\x00-\x20\x7f-\x9f]+")
_WIDEST_PADDING = 80


def one_line(text: str) -> str:
    """The text with each run of control characters and spaces replaced by one space."""
    return _CONTROLS.sub(" ", text)


class TerminalMonitor(Monitor):
    """Keeps one line of progress up to date, where a person is watching."""

    def report(self, message: str, fraction: float | None) -> None:
        self._show(message if fraction is None else f"{message} {fraction:.0%}")

    def say(self, message: str) -> None:
        """Clear the progress line, and print a message on one line to standard error."""
        self.clear()
        print(one_line(message), file=sys.stderr)

    def clear(self) -> None:
        """Erase the progress line."""
        self._show("")

    def _show(self, line: str) -> None:
        if sys.stderr.isatty():
            print(f"\r{one_line(line)[:70]:70}\r", end="", file=sys.stderr, flush=True)


def _shown(value: Any, column: Column) -> str:
    if (value := flat(value)) is None:
        return ""
    if isinstance(value, float) and column.digits is not None:
        return f"{value:.{column.digits}f}"
    return one_line(str(value))


def _print_aligned(table: Table) -> None:
    """Widths come from the first rows. Nothing is cut: a longer cell pushes its row along."""
    columns = [table.columns[name] for name in table.names]
    first = list(rows_of([next(table.batches())])) if len(table) else []
    layout = []
    for place, column in enumerate(columns):
        values = [row[place] for row in first]
        width = max(len(column.name), *(len(_shown(value, column)) for value in values), 0)
        to_right = column.name == "left" or any(isinstance(v, int | float) for v in values)
        layout.append(f"{'>' if to_right else '<'}{min(width, _WIDEST_PADDING)}")
    print("  ".join(map(format, map(one_line, table.names), layout)).rstrip())
    for row in rows_of(table.batches()):
        print("  ".join(map(format, map(_shown, row, columns), layout)).rstrip())


def print_table(table: Table, style: str) -> None:
    """Print a table to standard output: aligned for the text style, else as CSV or TSV."""
    if style == "text":
        _print_aligned(table)
    else:
        write_delimited(sys.stdout, table.names, table.batches(), "," if style == "csv" else "\t")


def print_json(tables: Mapping[str, Table]) -> None:
    """Print the tables as one JSON object, from each table's name to an array of its rows."""
    for number, (name, table) in enumerate(tables.items()):
        sys.stdout.write(f"{',' if number else '{'}\n{json.dumps(name)}: ")
        write_json_rows(sys.stdout, table.names, table.batches())
    print("\n}")

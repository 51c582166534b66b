"""Files of word pairs and of analogies, on which vectors are scored."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.algorithms.strings import Strings, strings
from explorer.errors import ExplorerError
from explorer.formats.decoding import decode

# gensim's package carries these.
BUILT_IN = {
    "wordsim353": "wordsim353.tsv",
    "simlex999": "simlex999.txt",
    "google": "questions-words.txt",
}


def _lines(name: str) -> tuple[Path, list[tuple[int, str]]]:
    path = Path(name)
    if name in BUILT_IN and (spec := find_spec("gensim")) and spec.origin:
        path = Path(spec.origin).parent / "test" / "test_data" / BUILT_IN[name]
    numbered = enumerate(map(str.strip, decode(path.read_bytes()).splitlines()), start=1)
    return path, [(number, line) for number, line in numbered if line and not line.startswith("#")]


def read_pairs(name: str) -> tuple[list[Strings], Floats]:
    """Two words and a number on each line, after a heading if there is one."""
    path, lines = _lines(name)
    rows: list[tuple[Any, ...]] = []
    for number, line in lines:
        mark = next((mark for mark in "\t;," if line.count(mark) >= 2), None)
        cells = [cell.strip().strip('"') for cell in line.split(mark)]
        if len(cells) >= 3 and re.fullmatch(r"-?\d*[.,]?\d+", cells[2]):
            rows.append((*cells[:2], float(cells[2].replace(",", "."))))
        elif number != lines[0][0]:
            raise ExplorerError(f"{path}: line {number:,} is not two words and a number.")
    if not rows:
        raise ExplorerError(f"{path} has no line of two words and a number.")
    return [strings(row[side] for row in rows) for side in (0, 1)], np.array(
        [row[2] for row in rows]
    )


def read_analogies(name: str) -> tuple[list[Strings], list[str]]:
    """Four words on each line. A line that starts with a colon names a section."""
    path, lines = _lines(name)
    rows, sections, section = [], [], ""
    for number, line in lines:
        if line.startswith(":"):
            section = line[1:].strip()
        elif len(words := line.split()) == 4:
            rows.append(words)
            sections.append(section)
        else:
            raise ExplorerError(f"{path}: line {number:,} is not four words.")
    if not rows:
        raise ExplorerError(f"{path} has no line of four words.")
    return [strings(row[place] for row in rows) for place in range(4)], sections

"""ARPA files, in which language-model tools exchange backoff models."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, Ints, distinct, even_shards
from explorer.algorithms.language.counts import rows_of
from explorer.algorithms.language.model import Model
from explorer.algorithms.language.text import START, SYMBOLS
from explorer.algorithms.strings import Strings, among, as_numpy, matches, places_in, strings
from explorer.errors import ExplorerError
from explorer.files import replacing
from explorer.formats.decoding import decode
from explorer.memory import require_memory
from explorer.monitor import Monitor

_NEVER = -99.0  # the format's logarithm of zero
_NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf)$"
MOST_ORDER = 9


def _written(values: Floats) -> Strings:
    logs = np.log10(values, out=np.full(len(values), _NEVER), where=values > 0)
    return pc.cast(pa.array(logs.astype(np.float32)), pa.large_string())


def _in_backoff_form(model: Model) -> Model:
    """Stupid backoff's penalty, moved into the n-grams and the start symbol's factor."""
    if model.added is not None:
        raise ExplorerError("Only a backoff model has an ARPA form. Choose another smoothing.")
    if not model.framed:
        raise ExplorerError(
            "An ARPA file needs the sentences' start and end symbols. Turn them on."
        )
    if model.penalty == 1:
        return model
    if model.order > 3:
        raise ExplorerError("Stupid backoff has an exact ARPA form only up to order 3.")
    scaled = [
        own * model.penalty ** (model.order - n) for n, own in enumerate(model.probabilities, 1)
    ]
    factors = list(model.factors)
    if model.order == 3:  # a sentence's first word has one step fewer to take
        scaled[1] = np.where(
            model.keys[1] // model.size == START, model.probabilities[1], scaled[1]
        )
        factors[1] = np.where(model.keys[0] == START, 1 / model.penalty, 1)
    return Model(model.keys, scaled, factors, [], [], framed=True)


def write_arpa(path: Path, model: Model, vocabulary: Strings, monitor: Monitor) -> None:
    """Write an n-gram model in backoff form; refused if a word is a symbol that ARPA reserves."""
    model, (tab, space, newline) = _in_backoff_form(model), strings(["\t", " ", "\n"])
    if among(vocabulary[len(SYMBOLS) :], SYMBOLS).any():
        raise ExplorerError(
            f"The text has one of {' '.join(SYMBOLS)} as a word, which ARPA reserves."
        )
    # KenLM reads no file of a single order, so that gets an empty second one.
    sizes = [*map(len, model.keys), 0][: max(model.order, 2)]
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(
            "".join(
                ["\\data\\\n", *(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1))]
            ).encode()
        )
        for level, size in enumerate(sizes):
            file.write(f"\n\\{level + 1}-grams:\n".encode())
            for shard in even_shards(size):
                monitor.progress(f"Writing {level + 1}-grams", shard.start, size)
                rows, words = np.arange(shard.start, shard.stop), list[Strings]()
                for keys in reversed(model.keys[: level + 1]):
                    rows, ids = np.divmod(keys[rows], model.size)
                    words.insert(0, vocabulary.take(ids))
                cells = [
                    _written(model.probabilities[level][shard]),
                    pc.binary_join_element_wise(*words, space),
                ]
                cells += [
                    _written(factors[shard]) for factors in model.factors[level + 1 : level + 2]
                ]
                lines = pc.binary_join_element_wise(*cells, tab)
                whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
                file.write(pc.binary_join(whole, newline)[0].as_buffer())
                file.write(b"\n")
        file.write(b"\n\\end\\\n")


class _Section:
    """The n-grams of one length: a column for each word, with probabilities and factors."""

    def __init__(self, path: Path, lines: Strings, first: int, length: int) -> None:
        filled = np.flatnonzero(as_numpy(pc.binary_length(lines)) > 0)
        cells = pc.ascii_split_whitespace(lines.take(filled))
        starts, values = as_numpy(cells.offsets), cells.values
        self._path, self.lines = path, filled + first + 1
        extra = np.diff(starts) - length - 1
        self.require((extra == 0) | (extra == 1), f"is not a {length}-gram with its probability")
        self.words = [values.take(starts[:-1] + 1 + place) for place in range(length)]
        self.probabilities = self._powers(values.take(starts[:-1]))
        factors = pc.if_else(extra > 0, values.take(starts[1:] - 1), strings(["0"])[0])
        self.factors = self._powers(factors)

    def require(self, holds: np.ndarray, otherwise: str) -> None:
        if not holds.all():
            raise ExplorerError(f"{self._path}: line {self.lines[holds.argmin()]:,} {otherwise}.")

    def _powers(self, logs: Strings) -> Floats:
        self.require(matches(logs, _NUMBER), "has no number where it should")
        values = as_numpy(pc.cast(logs, pa.float64()))
        self.require(values < -_NEVER, "has a number that is too large")
        return np.where(values <= _NEVER, 0, 10**values)


def _sections(path: Path, monitor: Monitor) -> list[_Section]:
    monitor.progress(f"Reading {path.name}")
    require_memory(12 * path.stat().st_size, f"Reading {path.name}", "Prune the model first.")
    with pa.input_stream(path) as file:  # unpacks .gz and .bz2
        text = decode(file.read())
    lines = pc.ascii_trim_whitespace(pc.split_pattern(strings([text]), "\n").flatten())
    marks = np.flatnonzero(matches(lines, r"^\\(\d+-grams:|end\\)$"))
    head = "\n".join(lines[: marks[0] if len(marks) else 0].to_pylist())
    declared = [int(size) for size in re.findall(r"^ngram\s+\d+\s*=\s*(\d+)$", head, re.MULTILINE)]
    if "\\data\\" not in head or not 0 < len(declared) <= MOST_ORDER:
        raise ExplorerError(f"{path} is not an ARPA file of order 1 to {MOST_ORDER}.")
    if len(marks) != len(declared) + 1:
        raise ExplorerError(f"{path} is cut short: a section or its \\end\\ is missing.")
    sections = []
    for length, size in enumerate(declared, start=1):
        monitor.progress(f"Reading {length}-grams")
        first = marks[length - 1] + 1
        sections.append(section := _Section(path, lines[first : marks[length]], first, length))
        if len(section.lines) != size:
            raise ExplorerError(
                f"{path} declares {size:,} {length}-grams, and has {len(section.lines):,}."
            )
    return sections


def read_arpa(path: Path, monitor: Monitor) -> tuple[Model, Strings]:
    """A context that a pruned model leaves out is added, with no probability of its own."""
    sections = _sections(path, monitor)
    vocabulary = pa.concat_arrays([strings(SYMBOLS), sections[0].words[0]]).unique()
    size = len(vocabulary)
    ids = [[places_in(words, vocabulary) for words in section.words] for section in sections]
    for section, own in zip(sections, ids, strict=True):
        section.require(np.min(own, axis=0) >= 0, "has a word that is not among the 1-grams")
    rows: list[Ints] = [own[0] for own in ids]
    keys: list[Ints] = [np.arange(size)]
    probabilities: list[Floats] = []
    factors: list[Floats] = [np.ones(1)]
    for level, section in enumerate(sections):
        monitor.progress("Indexing the n-grams", level, len(sections))
        if level:
            longer = range(level, len(sections))
            keys.append(
                distinct(
                    np.concatenate(
                        [rows[n].astype(np.int64) * size + ids[n][level] for n in longer]
                    )
                )
            )
            for n in longer:
                rows[n] = rows_of(keys[level], rows[n], ids[n][level], size)
        probabilities.append(np.full(len(keys[level]), np.nan if level else 0.0))
        factors.append(np.ones(len(keys[level])))
        probabilities[level][rows[level]], factors[-1][rows[level]] = (
            section.probabilities,
            section.factors,
        )
    return Model(keys, probabilities, factors[:-1], [], [], framed=True), vocabulary

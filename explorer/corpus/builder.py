"""Writes a new index: first the texts as they are read, then everything found in them."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from explorer.algorithms.arrays import (
    Ints,
    bounds_of,
    distinct,
    joined,
    segment_sums,
)
from explorer.algorithms.counting import SparseCounts
from explorer.algorithms.strings import Strings, encoded, matches, strings
from explorer.corpus.annotation import Annotation, Gathered
from explorer.corpus.cells import count_words
from explorer.corpus.characters import WORD_PATTERN
from explorer.corpus.documents import Metadata
from explorer.corpus.folding import fold_all, sorted_vocabulary
from explorer.corpus.identification import (
    clear_languages,
    detect_language,
    excerpt_of,
    load_identifier,
)
from explorer.corpus.index import DERIVED_VERSION, offset_type
from explorer.corpus.languages import (
    DEFAULT_LANGUAGE,
    abbreviations,
)
from explorer.corpus.options import ImportOptions
from explorer.corpus.parts.stored import (
    ASIDE,
    GatheredParts,
    Part,
    block_edges,
    ranges_of,
    write_parts,
)
from explorer.corpus.scan_file import FileScanner
from explorer.corpus.storage import write_table
from explorer.corpus.texts import SEPARATOR, write_metadata
from explorer.corpus.tokenizers import Tokenizer
from explorer.errors import ExplorerError
from explorer.files import flush_to_disk
from explorer.monitor import Monitor

MOST_TOKENS = 2**31 - 1
_EXCERPTS, _EXCERPT_BYTES = 24, 500


def check_size(tokens: int) -> None:
    """Refuse a corpus with more tokens than an index can hold."""
    if tokens > MOST_TOKENS:
        raise ExplorerError(f"A corpus holds at most {MOST_TOKENS:,} tokens.")


def _language_of(scanner: FileScanner) -> str | None:
    size = int(scanner.text_bounds[-1])
    starts = range(0, size, max(size // _EXCERPTS, _EXCERPT_BYTES))
    excerpts = [scanner.read(start, start + _EXCERPT_BYTES) for start in starts]
    return detect_language([excerpt.decode(errors="ignore") for excerpt in excerpts])


def _languages_in(scanner: FileScanner) -> list[str]:
    bounds = scanner.text_bounds
    documents = np.unique(np.linspace(0, len(bounds) - 2, 2 * _EXCERPTS).astype(int))
    ranges = [bounds[row : row + 2].tolist() for row in documents] if len(bounds) > 2 else []
    return clear_languages([excerpt_of(scanner.read, *each) for each in ranges])


class IndexBuilder:
    """Writes an index into a folder: `add` each text, then `finish` with the metadata."""

    def __init__(self, path: Path, options: ImportOptions, monitor: Monitor) -> None:
        self.path, self._options, self._monitor = path, options, monitor
        self._lengths: list[int] = []
        self._gathered, self._parts = Gathered(), GatheredParts()
        self._text = (path / "text.bin").open("wb", buffering=1 << 20)
        # The language model takes as long to load as ten megabytes of text take to index.
        self._background = ThreadPoolExecutor(1)
        self._waiting: list[Future[Any]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._background.shutdown(cancel_futures=True)
        with suppress(OSError):  # on a full disk, the first failure is the one to report
            self._text.close()

    def expect_much_text(self) -> None:
        """Start loading the language identifier early, unless a language was chosen."""
        if not self._options.language:
            self._waiting.append(self._background.submit(load_identifier))

    def add(
        self, text: bytes, annotation: Annotation | None = None, parts: Sequence[Part] = ()
    ) -> None:
        """Append one document's encoded text, with any annotation and parts that came with it."""
        if parts:
            self._parts.add(self._text.tell(), parts)
        if annotation is not None:
            self._gathered.add(len(self._lengths), self._text.tell(), annotation)
        self._text.write(text)
        self._text.write(SEPARATOR)
        self._lengths.append(len(text) + len(SEPARATOR))
        if not len(self._lengths) % 4096:
            self._monitor.check()

    @property
    def text_bounds(self) -> Ints:
        """The byte offsets between the texts added so far, separators included."""
        return bounds_of(np.array(self._lengths, np.int64))

    def written_texts(self) -> Ints:
        """The bounds of those so far, which can now be read from text.bin."""
        self._text.flush()
        return self.text_bounds

    def finish(self, metadata: Metadata, *, had_other_tokens: bool = False) -> None:
        """Tokenise the texts, and write the vocabulary, counts, layers and metadata."""
        self._text.close()
        options, text_bounds = self._options, self.text_bounds
        tokenizer = Tokenizer(options.tokenizer, options.token_pattern)
        given = self._gathered.tokens(len(self._lengths))
        write_parts(self.path, parts := self._parts.tables())
        scanner = FileScanner(
            self.path / "text.bin",
            text_bounds,
            tokenizer,
            options.sentences == "lines",
            given,
            ranges_of(parts.get(ASIDE)),
            block_edges(parts),
        )
        self._write("text-bounds", text_bounds, "<i8")
        self._wait()
        self._flush("text.bin")
        found = options.language or _language_of(scanner)
        language = found or DEFAULT_LANGUAGE
        tokens, token_bounds, words = self._tokenise(scanner, language)
        self._monitor.progress("Building the vocabulary")
        is_word = matches(words, WORD_PATTERN)
        norm_of_word, norms = sorted_vocabulary(fold_all(words, language))
        self._write_cells(count_words(tokens, token_bounds, norm_of_word, is_word, self._monitor))
        self._write_table("words", {"word": words, "norm": norm_of_word, "is_word": is_word})
        self._write_table("norms", {"norm": norms})
        self._write("annotated", given.documents if given else np.zeros(len(self._lengths)), "u1")
        for number, name in enumerate(self._gathered.layer_names):
            codes, values = self._gathered.layer(name, token_bounds)
            self._write(f"layer-{number}", codes, "<i4")
            self._write_table(f"layer-{number}", {"value": values})
        self._monitor.progress("Saving")
        self._wait()
        about = {
            "options": options.plain(),
            "language": language,
            "language_origin": "chosen" if options.language else "found" if found else "assumed",
            "languages": [] if options.language else _languages_in(scanner),
            "parts": list(parts),
            "layers": self._gathered.layer_names,
            "has_own_tokens": given is not None,
            "derived_version": DERIVED_VERSION,
            "had_other_tokens": had_other_tokens,
        }
        write_metadata(self.path, metadata, about)

    def _wait(self) -> None:
        while self._waiting:
            self._waiting.pop().result()

    def _flush(self, name: str) -> None:
        self._waiting.append(self._background.submit(flush_to_disk, self.path / name))

    def _write(self, name: str, values: NDArray[Any], dtype: str) -> None:
        (self.path / f"{name}.bin").write_bytes(np.ascontiguousarray(values, dtype).data)
        self._flush(f"{name}.bin")

    def _write_table(self, name: str, columns: dict[str, pa.Array]) -> None:
        write_table(self.path / f"{name}.arrow", columns)
        self._flush(f"{name}.arrow")

    def _tokenise(self, scanner: FileScanner, language: str) -> tuple[Ints, Ints, Strings]:
        offsets = offset_type(int(scanner.text_bounds[-1]))
        shards = self._monitor.map(
            lambda cut: scanner.scan(*cut, language), scanner.ranges(), "Tokenising"
        )
        total = 0
        local_ids: list[Ints] = []
        vocabularies: list[Strings] = []
        documents, breaks = [], []
        with (self.path / "token-starts.bin").open("wb") as starts:
            for shard in shards:
                starts.write(shard.starts.astype(offsets).data)
                # Most shards' numbers fit in 16 bits, which halves what is held.
                local_ids.append(shard.ids.astype(np.min_scalar_type(len(shard.vocabulary))))
                vocabularies.append(shard.vocabulary)
                documents.append(shard.document_tokens + total)
                breaks.append((total, shard.breaks))
                total += len(shard.ids)
                check_size(total)
        self._flush("token-starts.bin")
        token_bounds = np.append(joined(documents), total)
        self._write("token-bounds", token_bounds, "<i8")
        known = abbreviations(language)
        settled = ((first, shard.settle(known)) for first, shard in breaks)
        sentences = [first + starts[starts >= 0] for first, starts in settled]
        self._write("sentence-bounds", distinct(joined([*sentences, token_bounds])), "<i8")
        tokens, words = self._merge(local_ids, vocabularies)
        self._write("tokens", tokens, "<i4")
        return tokens, token_bounds, words

    def _merge(self, local_ids: list[Ints], vocabularies: list[Strings]) -> tuple[Ints, Strings]:
        numbers, words = encoded(pa.concat_arrays([strings([]), *vocabularies]))
        # Words come first, so that one comparison tells them from punctuation.
        order = np.argsort(~matches(words, WORD_PATTERN), kind="stable")
        numbers, words = np.argsort(order).astype(np.int32)[numbers], words.take(order)
        firsts = bounds_of(np.array([len(words) for words in vocabularies], np.int64))
        places = bounds_of(np.array([len(ids) for ids in local_ids], np.int64))
        tokens = np.empty(places[-1], np.int32)

        def renumber(i: int) -> None:
            tokens[places[i] : places[i + 1]] = numbers[firsts[i] :].take(local_ids[i])

        self._monitor.each(renumber, range(len(local_ids)), "Building the vocabulary")
        return tokens, words

    def _write_cells(self, cells: SparseCounts) -> None:
        self._write("cell-bounds", cells.bounds, "<i8")
        self._write("cell-norms", cells.items, "<i4")
        self._write("cell-counts", cells.counts, "<i4")
        self._write("word-counts", segment_sums(cells.counts, cells.bounds), "<i8")

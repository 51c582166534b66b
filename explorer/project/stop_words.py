"""The user's changes to a corpus's stop list, and the files that a list is kept in."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.strings import among, strings
from explorer.corpus.folding import alphabetical_order
from explorer.corpus.index import Index
from explorer.corpus.query import find_items, item_labels, joined_labels
from explorer.corpus.stemmers import STEMMERS
from explorer.corpus.stoplists import folded, read_entries, require_short, stop_list, topic_list
from explorer.errors import ExplorerError, listing
from explorer.files import write_file
from explorer.formats.decoding import decode
from explorer.monitor import Monitor
from explorer.project.annotation_files import with_annotation
from explorer.project.inputs import refuse_overwriting
from explorer.project.snapshots import CorpusRef

_MOST_BYTES = 4 << 20


class Entry(NamedTuple):
    """A row of the list. `topics` marks a built-in word that only topics leave out."""

    word: str
    origin: Literal["own", "taken off", "language", "topics"]


def entries_in_file(path: Path) -> list[str]:
    """The words and phrases in a text file; any other file is refused."""
    if path.stat().st_size > _MOST_BYTES:
        raise ExplorerError(f"{path.name} is too large for a stop list, which has at most 4 MB.")
    if "\0" in (text := decode(path.read_bytes())):
        raise ExplorerError(f"{path.name} is no text file. Save it as text, a word on each line.")
    return read_entries(text)


def _tidied(entries: Iterable[str], index: Index) -> list[str]:
    spaced = (" ".join(entry.split()) for entry in entries)
    return list(dict.fromkeys(filter(None, folded(spaced, index))))


def quoted(words: Iterable[str]) -> str:
    """The first few words, for a message."""
    return listing((f"“{word}”" for word in words), 5)


def add_stop_words(ref: CorpusRef, entries: Iterable[str]) -> None:
    """Put words or phrases on the list, or built-in words back on it."""
    words = _tidied(entries, index := ref.open())
    built_in = set(folded(stop_list(index.language), index))
    with ref.files.editing(f"Added {quoted(words)} to the stop list") as catalogue:
        for word in words:
            if word in built_in:
                catalogue.stop_words.pop(word, None)
            else:
                catalogue.stop_words[word] = True
        require_short(catalogue.stop_words)


def remove_stop_words(ref: CorpusRef, entries: Iterable[str]) -> None:
    """Take words off the list, whether they are the user's or built in."""
    words = _tidied(entries, index := ref.open())
    built_in = set(folded(stop_list(topic_list(index.language)), index))
    with ref.files.editing(f"Took {quoted(words)} off the stop list") as catalogue:
        for word in words:
            if word in built_in:
                catalogue.stop_words[word] = False
            else:
                catalogue.stop_words.pop(word, None)


def reset_stop_list(ref: CorpusRef) -> None:
    """Go back to the language's list as it is built in."""
    with ref.files.editing("Reset the stop list") as catalogue:
        catalogue.stop_words = {}


def stop_list_entries(ref: CorpusRef) -> list[Entry]:
    """The user's changes and then the built-in words, each in dictionary order."""
    index, changes = ref.open(), ref.files.latest().catalogue.stop_words
    found = {w: Entry(w, "topics") for w in folded(stop_list(topic_list(index.language)), index)}
    found |= {w: Entry(w, "language") for w in folded(stop_list(index.language), index)}
    found |= {w: Entry(w, "own" if stops else "taken off") for w, stops in changes.items()}
    entries = list(found.values())
    ordered = (entries[row] for row in alphabetical_order(strings(found)))
    return sorted(ordered, key=lambda entry: entry.word not in changes)


def words_in_force(ref: CorpusRef) -> list[str]:
    """The language's words and the user's, less those that were taken off."""
    return [word for word, origin in stop_list_entries(ref) if origin in ("own", "language")]


def save_stop_list(ref: CorpusRef, path: Path) -> None:
    """Write the words in force, one on each line."""
    refuse_overwriting(path, ref.folder)
    write_file(path, "".join(f"{word}\n" for word in words_in_force(ref)).encode())


def _words_with_stems(stems: Sequence[str], stemmer: str, index: Index) -> list[str]:
    """Terms are also made of the parts of hyphenated words."""
    norms, stemmed = index.attribute("norm").vocabulary, index.attribute(stemmer)
    has_stem = among(item_labels(stemmed.vocabulary), stems)[stemmed.of_code]
    compounds = norms.filter(pc.match_substring(norms, "-"))
    parts = pc.split_pattern(compounds, "-").flatten().unique()
    own_parts = parts.filter(among(index.values_of(stemmer, parts), stems))
    return [*index.words.filter(has_stem).to_pylist(), *own_parts.to_pylist()]


def _wordings(items: Sequence[str], form: str, index: Index) -> list[str]:
    """The distinct runs of words that are counted as these items."""
    hits = find_items(index, items, form, Monitor(), words_only=False)
    norms, of_code, codes = index.attribute("norm")
    lengths, found = hits.ends - hits.starts, []
    for length in np.unique(lengths).tolist():
        starts = hits.starts[lengths == length]
        runs = np.unique([of_code[codes[starts + offset]] for offset in range(length)], axis=1)
        found += joined_labels(norms, runs).to_pylist()
    return found


def entries_for(ref: CorpusRef, items: Sequence[str], form: str) -> list[str]:
    """What a table's rows stand for: a stem or a lemma brings its forms in this corpus."""
    index = with_annotation(ref.open())
    if form in STEMMERS:
        entries = _words_with_stems([item for item in items if " " not in item], form, index)
        for phrase in (item for item in items if " " in item):
            # One that is found only across a hyphen is made of a word for each stem.
            entries += _wordings([phrase], form, index) or [
                " ".join(min(_words_with_stems([stem], form, index)) for stem in phrase.split(" "))
            ]
    elif form in index.layers:
        # A form that is a lemma too, such as saw, would hide another row.
        lemmas = set(folded(index.attribute(form).vocabulary.to_pylist(), index))
        entries = [*items, *(each for each in _wordings(items, form, index) if each not in lemmas)]
    else:
        entries = list(items)
    return _tidied(entries, index)

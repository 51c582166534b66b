"""Topics that the user begins with words of their own."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, joined
from explorer.algorithms.strings import Strings, among, literal_pattern, matches
from explorer.analyses.term_counts import Terms
from explorer.corpus.corpus import Snapshot
from explorer.corpus.folding import fold
from explorer.errors import ExplorerError, listing
from explorer.features.topics.count import MOST_TOPICS
from explorer.parameters import Kind, Several, parameter

_COLON, _COMMAS = re.compile("[:：]"), re.compile("[,;，；、،]")
_MOST_NAMED = 50


def _parts(line: str) -> tuple[str, list[str]]:
    """The name, which may be empty, and the entries between commas."""
    *name, words = _COLON.split(line, 1)
    entries = (" ".join(entry.split()) for entry in _COMMAS.split(words))
    return " ".join("".join(name).split()), [entry for entry in entries if entry]


def entries_of(line: str) -> list[str]:
    """What stands between a line's commas."""
    return _parts(line)[1]


class SeedLine(Kind):
    """A topic's words, perhaps after its name and a colon."""

    metavar = "[NAME:]WORDS"

    def read(self, given: Any) -> str:
        entries = entries_of(super().read(given))
        if not entries or not all(word.strip("*") for word in " ".join(entries).split()):
            raise ValueError("must be words, as in “Oil: crude, opec, barrel*”")
        return str(given)


def seed_words_parameter() -> Any:
    """The declaration of a line for each seeded topic."""
    return parameter(
        (),
        Several(SeedLine(), MOST_TOPICS),
        "Seed words",
        "A topic of your own, such as “Oil: crude, opec, barrel*”. The other topics are found.",
    )


class Seeded(NamedTuple):
    """A topic's name, its terms' places in the vocabulary, and the words that are not in it."""

    name: str
    terms: Ints
    stopped: list[str]
    absent: list[str]


def _matching(word: str, labels: Strings, terms: Terms, corpus: Snapshot) -> Ints:
    """A word is read as the texts' words are, so that it may be folded, stemmed or split."""
    index = corpus.index
    if "*" in word:
        forms = (literal_pattern(w, {"*": ".*"}) for w in (word, fold(word, index.language)))
        return np.flatnonzero(matches(labels, f"^(?:{'|'.join(forms)})$"))
    if terms.source(index) in index.layers:  # typed words have no lemmas or tags
        return np.flatnonzero(among(labels, [word, fold(word, index.language)]))
    stopped = terms.stopped(corpus)
    chunks = [terms.chunk_terms(index, stopped, chunk) for chunk in word.split()]
    parts = [part for chunk in chunks for part in chunk]
    if 0 < len(parts) < terms.n and all(parts):  # it stands for the longer terms that hold it
        within = literal_pattern(" ".join(filter(None, parts)))
        return np.flatnonzero(matches(labels, f"(^| ){within}( |$)"))
    return np.flatnonzero(among(labels, terms.joined_terms(chunks)))


def found_words(line: str, labels: Strings, terms: Terms, corpus: Snapshot) -> dict[str, Ints]:
    """Each of a line's words, with the places of the labels that it matches."""
    words = entries_of(line) if terms.n > 1 else " ".join(entries_of(line)).split()
    return {word: _matching(word, labels, terms, corpus) for word in words}


def seeded_topics(
    lines: Sequence[str], vocabulary: Strings, terms: Terms, corpus: Snapshot
) -> list[Seeded]:
    """A topic for each line; refuses one that has no word in the vocabulary."""
    topics, stop_words = [], set(terms.stopped(corpus).to_pylist())
    for line in lines:
        found = found_words(line, vocabulary, terms, corpus)
        known = [word for word in found if len(found[word])]
        unknown = [word for word in found if word not in known]
        stopped = [word for word in unknown if fold(word, corpus.index.language) in stop_words]
        topic = Seeded(
            _parts(line)[0] or ", ".join((known or unknown)[:3]),
            np.unique(joined(list(found.values()))),
            stopped,
            [word for word in unknown if word not in stopped],
        )
        if not known:
            raise ExplorerError(f"“{topic.name}” has no word to go by. {unknown_notes([topic])[0]}")
        topics.append(topic)
    return topics


def unknown_notes(topics: list[Seeded]) -> list[str]:
    """A note that names the seed words which are not used, and says why."""
    reasons = {
        "not in the texts, or only in links, handles or boilerplate": [
            word for topic in topics for word in topic.absent
        ],
        "stop words: to keep one, set it off with commas": [
            word for topic in topics for word in topic.stopped
        ],
    }
    parts = [
        f"{listing(dict.fromkeys(words), _MOST_NAMED)} ({why})"
        for why, words in reasons.items()
        if words
    ]
    return [f"Seed words that are not used: {'; '.join(parts)}."] if parts else []

"""Marking the topics whose coherence is negative, alike in tables, charts and notes."""

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.algorithms.strings import Strings, strings
from explorer.analyses.results import Column, Table
from explorer.errors import listing

WEAK = "weak"
_MEANING = "top words are seldom found together"
_SHORT = 12  # terms in a text, below which two words of one theme may well never meet
WEAK_CAPTION = f"A weak topic's {_MEANING}."
CAUTION = Column("caution", "Caution", f"{WEAK_CAPTION} Its coherence is negative.")


def cautions(coherence: Floats) -> Strings:
    """The column `CAUTION` for topics of this coherence; null where there is nothing to say."""
    return strings(WEAK if score < 0 else None for score in coherence.tolist())


def weak_notes(coherence: Floats, lengths: Floats) -> list[str]:
    """Notes that name the weak topics, if there are any. `lengths` are the texts', in terms."""
    numbers = [str(number) for number in np.flatnonzero(coherence < 0) + 1]
    if not numbers:
        return []
    short = ["In texts this short, a real theme can be weak too: read its texts."]
    if len(numbers) > len(coherence) / 3:
        short.append("Clusters, with a sentence model, usually suits short texts better.")
    advice = short if lengths.mean() < _SHORT else []
    if len(numbers) == 1:
        return [f"Topic {numbers[0]} is weak, and may be no real theme: its {_MEANING}.", *advice]
    which = f"{len(numbers)} of {len(coherence)} topics are weak ({listing(numbers, 8)})"
    return [f"{which}, and may be no real themes: their {_MEANING}.", *advice]


def marked(labels: list[str], topics: Table, column: str = CAUTION.name) -> list[str]:
    """Labels for the first rows of a table of topics, with a mark on the weak ones."""
    if column not in topics.columns:
        return labels
    marks = topics.column(column).to_pylist()
    return [f"{text} ({mark})" if mark else text for text, mark in zip(labels, marks, strict=False)]


def explained(caption: str, labels: list[str]) -> str:
    """A chart's caption, which also says what the mark means if any of its labels has it."""
    if not any(text.endswith(f" ({WEAK})") for text in labels):
        return caption
    return f"{caption.rstrip('.')}. {WEAK_CAPTION}" if caption else WEAK_CAPTION

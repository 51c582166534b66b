"""Probabilities and perplexities, as columns."""

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, ratio, segment_sums
from explorer.algorithms.language.model import Model
from explorer.algorithms.language.text import START, UNKNOWN, Text
from explorer.analyses.results import Column
from explorer.monitor import Monitor

LOG10 = Column("log10_probability", "log₁₀ P", "Blank where the probability is zero.", 3)
PERPLEXITY = Column(
    "perplexity",
    "Perplexity",
    "Per symbol; lower is better. Blank if a probability is zero, and for stupid backoff.",
    2,
)
KNOWN = Column(
    "perplexity_known", "Known words only", "The perplexity with unknown words left out.", 2
)
PREDICTED = Column("tokens", "Symbols", "The tokens that are predicted, with each sentence's end.")
UNKNOWNS = Column("unknown", "Unknown", "Tokens that are outside the model's vocabulary.")
UNKNOWN_RATE = Column("unknown_rate", "Unknown rate", "Their share of the symbols.", 4)
SURPRISAL = Column("surprisal", "Surprisal", "−log₂ of the probability, in bits.", 2)
PROBABILITY = Column("probability", "Probability", "After its context.", significant=4)
BITS_PER_DIGIT = float(np.log2(10))


def perplexities(model: Model, logs: Floats, symbols: Ints) -> Floats:
    """Stupid backoff's scores do not add up to 1, so it has none."""
    with np.errstate(over="ignore"):
        return 10 ** -ratio(logs, symbols * (model.penalty == 1))


def by_sentence(model: Model, text: Text, logs: Floats) -> dict[Column, Ints | Floats]:
    """Columns of each sentence's log probability, perplexity, length and unknown words."""
    sums, symbols = (segment_sums(values, text.bounds) for values in (logs, text.ids != START))
    return {
        LOG10: np.where(symbols > 0, sums, np.nan),
        PERPLEXITY: perplexities(model, sums, symbols),
        PREDICTED: symbols,
        UNKNOWNS: segment_sums(text.ids == UNKNOWN, text.bounds),
    }


def overall(model: Model, text: Text, monitor: Monitor) -> dict[Column, float]:
    """A whole text's perplexity, with and without unknown words, and their count and rate."""
    logs, is_unknown = model.log10_probabilities(text, monitor), text.ids == UNKNOWN
    symbols, unknown = int((text.ids != START).sum()), int(is_unknown.sum())
    sums = np.array([logs.sum(), logs[~is_unknown].sum()])
    sizes = np.array([symbols, symbols - unknown])
    whole, known = perplexities(model, sums, sizes).tolist()
    rate = unknown / symbols if symbols else np.nan
    return {
        PERPLEXITY: whole,
        KNOWN: known,
        UNKNOWNS: unknown,
        UNKNOWN_RATE: rate,
        PREDICTED: symbols,
    }

"""Naming topics by words that their own texts really hold."""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, best_columns, ratio
from explorer.algorithms.strings import Strings
from explorer.algorithms.vectors import Vectors, indicator
from explorer.features.topics.seeds import Seeded

LEAST_COVERAGE = 0.1
_WORDS, _CANDIDATES = 3, 20


class Names(NamedTuple):
    """`coverage` is the share of a topic's rows that hold its name's rarest word or, if it is
    seeded, any of its seed words. It is undefined for a topic that is strongest in no row."""

    names: list[str]
    coverage: Floats


def named(
    terms: Strings, merit: Floats, counts: Vectors, strongest: Ints, seeded: dict[int, Seeded]
) -> Names:
    """The words of most `merit` that a tenth of the topic's rows hold, or else the most held one.

    `strongest` has each row's topic. A topic in `seeded` keeps the user's name.
    """
    k, best = len(merit), best_columns(merit, _CANDIDATES)
    used, places = np.unique(best, return_inverse=True)
    holders = (indicator(strongest, k) @ (counts[:, used] > 0)).toarray()
    sizes = np.bincount(strongest, minlength=k)
    shares = ratio(np.take_along_axis(holders, places, 1), sizes[:, None])
    names: dict[str, None] = {}
    coverage = np.zeros(k)
    for topic, own in enumerate(shares):
        if topic in seeded:
            hits = counts[:, seeded[topic].terms].sum(axis=1)[strongest == topic]
            name, coverage[topic] = seeded[topic].name, (hits > 0).mean() if len(hits) else np.nan
        else:
            chosen = np.flatnonzero(~(own < min(LEAST_COVERAGE, own.max())))[:_WORDS]
            name = ", ".join(terms.take(best[topic, chosen]).to_pylist())
            coverage[topic] = own[chosen].min()
        names[f"{name} ({topic + 1})" if name in names else name] = None
    return Names(list(names), coverage)

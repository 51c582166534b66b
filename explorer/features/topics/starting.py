"""Where LDA starts: each row in one topic, by K-means on LSA. Chance then decides little."""

import numpy as np

from explorer.algorithms.arrays import Floats, Ints
from explorer.algorithms.clustering.centres import k_means
from explorer.algorithms.vectors import Vectors, latent_axes, unit
from explorer.monitor import Monitor

_FEWEST_DIMENSIONS, _MOST_DIMENSIONS, _POWER_ITERATIONS = 10, 200, 4
_COMPANY = 0.15  # the weight of the words beside seed words, as a share of an average topic
_LEAD = 3  # so many words, for which a seed word counts in its row's prior


def dimensions_for(k: int) -> int:
    """How many latent dimensions tell so many topics apart."""
    return min(max(2 * k, _FEWEST_DIMENSIONS), _MOST_DIMENSIONS)


def latent_places(weights: Vectors, dimensions: int, seed: int) -> Floats:
    """The rows on LSA's leading axes."""
    return weights @ latent_axes(weights, dimensions, _POWER_ITERATIONS, seed)


def first_topics(places: Floats, k: int, starts: int, seed: int, monitor: Monitor) -> Ints:
    """Each row's cluster. With no more rows than topics, each has its own."""
    if len(places) <= k or not places.shape[1]:
        return np.arange(len(places)) % k
    return k_means(unit(places), k, starts, seed, monitor)


def seeded_start(
    places: Floats, hits: Floats, k: int, starts: int, seed: int, monitor: Monitor
) -> Ints:
    """A row with seed words starts in their topic, and the other rows are clustered for the rest.

    `hits` has a column for each seeded topic, which grows with its words' count in each row.
    """
    seeded, is_free = hits.shape[1], ~hits.any(axis=1)
    groups = hits.argmax(axis=1) if seeded else np.zeros(len(hits), int)
    if k > seeded:
        groups[is_free] = seeded + first_topics(places[is_free], k - seeded, starts, seed, monitor)
    else:
        groups[is_free] = -1
    return groups


def seed_leads(counts: Vectors, seeded: list[Ints]) -> Floats:
    """What each row's prior gains for each seeded topic.

    Without it, the one seed word of a short text is outvoted by words that say little.
    """
    leads = np.zeros((counts.shape[0], len(seeded)), np.float32)
    for topic, terms in enumerate(seeded):
        leads[:, topic] = _LEAD * counts[:, terms].sum(axis=1)
    return leads


def seed_prior(counts: Vectors, terms: Ints, k: int) -> Floats:
    """What a seeded topic's prior gains for each term.

    A seed word gains its count, as if it had been seen there as often again. That alone lets a
    small topic be taken over by some other theme, so the words that keep its company gain too.
    """
    totals = counts.sum(axis=0, dtype=np.float64)
    is_hit = counts[:, terms].sum(axis=1) > 0
    beside, holders = (part.sum(axis=0) for part in (counts[is_hit], counts[is_hit] > 0))
    excess = (beside / totals.clip(1) - beside.sum() / totals.sum()).clip(0)
    company = beside * excess * (holders > 1)
    prior = company * _COMPANY * totals.sum() / k / (company.sum() or 1)
    prior[terms] += totals[terms]
    return prior

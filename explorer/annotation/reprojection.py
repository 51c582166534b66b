"""Stored annotation on other tokens or sentences than those that it was made on."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import among, as_numpy, encoded, matches
from explorer.annotation.passages import Passage
from explorer.annotation.projection import Projection, Theirs
from explorer.corpus.multiwords import told_apart
from explorer.corpus.spans import SPAN_LAYERS
from explorer.corpus.storage import Columns

_VALUE_LAYERS = ("lemma", "pos", "tag", "feats", "dep")


def _heads(stored: Columns) -> Ints:
    """From numbers within the sentence to rows. A root is its own head."""
    heads = stored["head"].dictionary_decode()
    numbers = as_numpy(pc.if_else(matches(heads, r"^\d{1,9}$"), heads, "0").cast(pa.int64()))
    rows = np.arange(len(numbers))
    return np.where(numbers > 0, rows - as_numpy(stored["number"]) + numbers, rows).clip(
        0, rows[-1]
    )


def reprojected(
    passage: Passage, ours: tuple[Ints, Ints], theirs: tuple[Ints, Ints], stored: Columns
) -> Columns:
    """`ours` and `theirs` are where the passage's tokens and the stored ones start and end."""
    texts: list[str] = []

    def numbered(values: pa.Array) -> Ints:
        codes, distinct = encoded(values)
        texts.extend(distinct.to_pylist())
        return codes + (len(texts) - len(distinct))

    layers = {
        n: stored[n].dictionary_decode() for n in (*_VALUE_LAYERS, *SPAN_LAYERS) if n in stored
    }
    spans = {
        name: (
            np.where(matches(tags, "^[BI]-"), np.cumsum(matches(tags, "^B-")), 0),
            numbered(pc.replace_substring_regex(tags, "^[BI]-", "")),
        )
        for name, tags in layers.items()
        if name in SPAN_LAYERS
    }
    tokens = Theirs(
        *told_apart(*theirs),
        among(layers["pos"], ["PUNCT"]) if "pos" in layers else np.zeros(len(theirs[0]), bool),
        _heads(stored) if {"head", "dep"} <= stored.keys() else None,
        {name: numbered(values) for name, values in layers.items() if name in _VALUE_LAYERS},
        spans,
        texts.__getitem__,
    )
    made = Projection(passage, *told_apart(*ours), tokens).layers()
    return {name: values.dictionary_encode() for name, values in made.items()}

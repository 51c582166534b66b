"""Entities and chunks, from their IOB tags."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import Strings, encoded, matches
from explorer.corpus.layers import Layer

SPAN_LAYERS = ("entity", "chunk")


class Spans(NamedTuple):
    """Token ranges in order, each with its number among the `labels`."""

    starts: Ints
    ends: Ints
    kinds: Ints
    labels: Strings

    def where(self, kept: Mask) -> "Spans":
        """Only the spans that the mask keeps, with the same labels."""
        return Spans(self.starts[kept], self.ends[kept], self.kinds[kept], self.labels)


def spans_in(layer: Layer, sentence_bounds: Ints) -> Spans:
    """An I that follows another label starts a span, as in the IOB1 scheme."""
    codes, tags = layer
    kinds, labels = encoded(pc.replace_substring_regex(tags, "^[BIESLU]-", ""))
    own = np.append(np.where(matches(tags, "^[BIESLU]-"), kinds, -1)[codes], -1)
    begins = np.append(matches(tags, "^[BSU]-")[codes], True)
    begins[1:] |= own[1:] != own[:-1]
    begins[sentence_bounds] = True
    cuts = np.flatnonzero(begins)
    return Spans(cuts[:-1], cuts[1:], own[cuts[:-1]], labels).where(own[cuts[:-1]] >= 0)

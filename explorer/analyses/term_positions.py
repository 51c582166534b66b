"""Where a vocabulary's terms stand in one document, so that the reader can colour them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, as_numpy, character_runs, places_in, strings
from explorer.analyses.term_counts import EDGE, Terms
from explorer.corpus.corpus import Snapshot


def term_places(
    made_by: Terms, terms: Strings, corpus: Snapshot, document: int
) -> tuple[Ints, Ints]:
    """Tokens, counted from the document's first, and the terms that they are part of."""
    index = corpus.index
    first, last = index.token_bounds[document : document + 2]
    vocabulary, of_code, codes = index.attribute(made_by.source(index))
    words = vocabulary.take(of_code[codes[first:last]].clip(0))
    whole = made_by.but(keep_hyphens=made_by.keep_hyphens or bool(made_by.characters))
    bounds, ids, own = whole.terms_of(words, made_by.stopped(corpus), index)
    tokens = np.repeat(np.arange(last - first), np.diff(bounds))
    is_gap = (ids < 0) | ~index.is_word[index.tokens[first:last]][tokens]
    parts, pairs = own.take(pa.array(ids, mask=is_gap)), [np.zeros((2, 0), int)]
    if made_by.characters:
        owners, runs = character_runs(parts.drop_null(), made_by.characters, EDGE)
        pairs.append(np.array([tokens[as_numpy(parts.is_valid())][owners], places_in(runs, terms)]))
    elif (count := len(parts) - made_by.n + 1) > 0:
        shifted = (parts[n:][:count] for n in range(made_by.n))
        places = places_in(pc.binary_join_element_wise(*shifted, strings([" "])[0]), terms)
        pairs += [np.array([tokens[n:][:count], places]) for n in range(made_by.n)]
    tokens, columns = np.hstack(pairs)
    return tokens[columns >= 0], columns[columns >= 0]

"""A word's pairs, counted by relation and collocate."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.arrays import Ints, order_by, run_bounds
from explorer.algorithms.association import Contingency
from explorer.algorithms.strings import Strings, encoded, strings
from explorer.analyses import columns
from explorer.analyses.results import Column, Table
from explorer.analyses.scores import LOG_DICE
from explorer.corpus.folding import sorted_vocabulary
from explorer.corpus.index import Index
from explorer.corpus.relations.partners import Partners
from explorer.corpus.relations.trees import TreeReader
from explorer.features.grammar.sketch_phrases import commonest, commonest_phrases

RELATION = Column("relation", "Relation")
ITEM = Column("item", "Collocate", words="lemma")
COUNT = replace(
    columns.COUNT, help="Occurrences of the word that have it in this relation. Click to read them."
)
SCORE = replace(
    LOG_DICE,
    help="How typical the pair is: 14 at most, and each point less is half as strong. Click for "
    "the working.",
)
PHRASE = Column("phrase", "Commonest phrase")
LABEL = Column("label", "Label", "The parse's commonest label for the pair's dependent word.")
FREQUENCY = Column("#frequency", "The collocate's count in the scope", hidden=True)
TOTAL = Column("#total", "The word's count in the relation", hidden=True)
_IN_RELATION = replace(
    columns.COUNT, help="Occurrences of the word that have this relation. Click to read them."
)


def empty_tables() -> dict[str, Table]:
    """The tables of a word that has no relations."""
    texts, numbers = strings([]), np.zeros(0, np.int64)
    relations = {RELATION: texts, ITEM: texts, COUNT: numbers, SCORE: np.zeros(0)}
    relations |= {PHRASE: texts, LABEL: texts, FREQUENCY: numbers, TOTAL: numbers}
    return {
        "relations": Table(relations),
        "totals": Table({RELATION: texts, _IN_RELATION: numbers}),
    }


def rows_by_relation(table: Table) -> dict[str, Ints]:
    """The rows of each relation, which a sketch's table keeps together."""
    numbers, names = encoded(table.column("relation"))
    bounds = run_bounds(numbers)
    return {name: np.arange(*bounds[i : i + 2]) for i, name in enumerate(names.to_pylist())}


def _once_a_line(pairs: Partners, items: Ints, size: int) -> tuple[Partners, Ints]:
    """Sorted by relation and collocate, with a key for each. Very, very good is one line."""
    keys = pairs.relations * size + items
    order = order_by([pairs.relations, items, pairs.nodes, np.abs(pairs.others - pairs.nodes)])
    keys, nodes = keys[order], pairs.nodes[order]
    is_new = np.append(True, (keys[1:] != keys[:-1]) | (nodes[1:] != nodes[:-1]))
    return pairs.take(order[is_new]), keys[is_new]


def _lines_by_relation(pairs: Partners, size: int) -> Ints:
    width = int(pairs.nodes.max()) + 1
    keys = np.sort(pairs.relations * width + pairs.nodes)
    return np.bincount(keys[run_bounds(keys)[:-1]] // width, minlength=size)


def sketch_tables(
    index: Index, reader: TreeReader, pairs: Partners, names: Strings, frequencies: Ints, least: int
) -> dict[str, Table]:
    """`relations`, with the pairs that occur at `least` so often, and the `totals` of all.

    The commonest relation comes first, and in each the most typical collocate.
    """
    if not len(pairs.nodes):
        return empty_tables()
    vocabulary, (labels, known) = reader.headwords.vocabulary, reader.labels
    totals = _lines_by_relation(pairs, len(names))
    ranked = np.lexsort([sorted_vocabulary(names)[0], -totals])
    pairs, keys = _once_a_line(pairs, reader.headwords.at(pairs.others), len(vocabulary))
    bounds = run_bounds(keys)
    counts = np.diff(bounds)
    pairs = pairs.take(np.repeat(is_kept := counts >= least, counts))
    relations, items = np.divmod(keys[bounds[:-1][is_kept]], len(vocabulary))
    counts, words = counts[is_kept], vocabulary.take(items)
    rows, own_labels = np.repeat(np.arange(len(counts)), counts), labels[pairs.dependents]
    scores = Contingency.of(counts, totals[relations], frequencies[items], 0).log_dice()
    table = {
        RELATION: names.take(relations),
        ITEM: words,
        COUNT: counts,
        SCORE: scores,
        PHRASE: commonest_phrases(index, pairs, rows),
        LABEL: known.take(own_labels[commonest(rows, own_labels)]),
        FREQUENCY: frequencies[items],
        TOTAL: totals[relations],
    }
    places = np.argsort(ranked)[relations]
    order = np.lexsort([sorted_vocabulary(words)[0], -counts, -scores, places])
    ranked = ranked[totals[ranked] > 0]
    return {
        "relations": Table(table).take(order),
        "totals": Table({RELATION: names.take(ranked), _IN_RELATION: totals[ranked]}),
    }

"""The words that some tokens stand in a relation with, from those tokens' sentences alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import (
    Ints,
    Mask,
    bounds_of,
    distinct,
    joined,
    positions_in,
    segment_of,
    segment_shards,
    segment_sums,
)
from explorer.algorithms.strings import Strings, among, encoded, strings
from explorer.corpus.index import Index
from explorer.corpus.query import Hits
from explorer.corpus.relations.headwords import Headwords
from explorer.corpus.relations.rules import AND_OR, PHRASES, RELATIONS, Rules
from explorer.corpus.relations.trees import TreeReader, Trees, WordClass
from explorer.errors import ExplorerError, listing
from explorer.monitor import Monitor


class Partners(NamedTuple):
    """Pairs of a node and another token, as positions. `relations` are numbers of names.

    `dependents` repeats the one of each pair that depends on the other. The last two are the
    range of the preposition or, with none, that of the node.
    """

    relations: Ints
    nodes: Ints
    others: Ints
    dependents: Ints
    preposition_starts: Ints
    preposition_ends: Ints

    def take(self, rows: Ints | Mask) -> "Partners":
        """Only some of the pairs."""
        return Partners(*(values[rows] for values in self))


class Found(NamedTuple):
    """The pairs, their relations' names, and the count of each label in the sentences read."""

    partners: Partners
    names: Strings
    label_counts: Ints


def _prepositions(headwords: Headwords, trees: Trees, starts: Ints, ends: Ints) -> Strings:
    """By their lemmas, so that im goes with in, but for words such as according."""
    places = positions_in(starts, ends)
    positions = trees.positions[places]
    is_plain = trees.classes[places] == WordClass.ADPOSITION
    words = headwords.folded.take(
        np.where(is_plain, headwords.at(positions), headwords.forms_at(positions))
    )
    if (particles := headwords.particles_at(positions)) is not None:
        words = pc.if_else(trees.has_particle[places], particles, words)
    lists = pa.LargeListArray.from_arrays(bounds_of(ends - starts), words)
    return pc.binary_join(lists, strings([" "])[0])


def _named_pairs(
    headwords: Headwords, trees: Trees, nodes: Ints
) -> Iterator[tuple[list[str], Partners]]:
    positions = trees.positions
    is_node = np.zeros(len(trees.heads), bool)
    first, last = np.searchsorted(nodes, [positions[0], positions[-1] + 1])
    is_node[np.searchsorted(positions, nodes[first:last])] = True
    is_partner = trees.classes != WordClass.PUNCTUATION
    is_partner[-1] = False
    for relation, heads, dependents, prepositions in Rules(trees).arcs(is_node):
        sides = zip(relation, (heads, dependents), (dependents, heads), strict=True)
        for name, own, others in list(sides)[: 1 if relation == AND_OR else 2]:
            kept = np.flatnonzero(is_node[own])
            kept = kept[is_partner[others[kept]] & (others[kept] != own[kept])]
            starts, ends = own[kept], own[kept] + 1
            codes: Ints = np.zeros(len(kept), np.int64)
            names = [name]
            if prepositions is not None:
                starts, ends = (edges[kept] for edges in prepositions)
                codes, words = encoded(_prepositions(headwords, trees, starts, ends))
                names = [f"{name} {word}" for word in words.to_pylist()]
            lower = np.maximum(own, others) if relation == AND_OR else dependents
            tokens = (positions[each] for each in (own[kept], others[kept], lower[kept], starts))
            yield names, Partners._make([codes, *tokens, positions[ends - 1] + 1])


def partners_of(index: Index, reader: TreeReader, nodes: Ints, monitor: Monitor) -> Found:
    """Every pair of which one of these ascending positions is the node."""
    bounds, (labels, known) = index.sentence_bounds, reader.labels
    sentences = distinct(segment_of(bounds, nodes))

    def read(shard: slice) -> tuple[list[tuple[list[str], Partners]], Ints]:
        trees = reader.read(sentences[shard])
        counts = np.bincount(labels[trees.positions], minlength=len(known))
        return list(_named_pairs(reader.headwords, trees, nodes)), counts

    shards = segment_shards(bounds_of(bounds[sentences + 1] - bounds[sentences]))
    numbers: dict[str, int] = {}
    parts, label_counts = [], np.zeros(len(known), np.int64)
    for named, counts in monitor.map(read, shards if len(nodes) else [], "Reading trees"):
        label_counts += counts
        for names, part in named:
            own = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)
            parts.append(part._replace(relations=own[part.relations]))
    columns = (joined([part[place] for part in parts]) for place in range(len(Partners._fields)))
    return Found(Partners(*columns), strings(numbers), label_counts)


def _checked(relation: str) -> str:
    """The name in lower case."""
    name = " ".join(relation.lower().split())
    plain = dict.fromkeys(own for each in RELATIONS if each != PHRASES for own in each)
    if name in map(str.lower, plain) or name.startswith(tuple(f"{p.lower()} " for p in PHRASES)):
        return name
    known = [*plain, *(f"{each} …" for each in PHRASES)]
    raise ExplorerError(
        f"There is no relation “{relation}”. There are: {listing(known, len(known))}."
    )


def in_relation(index: Index, hits: Hits, relation: str, collocate: str, monitor: Monitor) -> Mask:
    """Which hits have a token with that relation to that headword. Either may be left open."""
    name = _checked(relation) if relation else ""
    for layer in ("dep", "head", index.layers.of_tags):
        index.require(layer)
    reader, tokens = TreeReader(index), positions_in(*hits)
    partners, names, _ = partners_of(index, reader, distinct(tokens), monitor)
    if name:
        is_named = np.array([" ".join(n.lower().split()) == name for n in names.to_pylist()], bool)
        partners = partners.take(is_named[partners.relations])
    if collocate:
        headwords = reader.headwords
        is_wanted = among(headwords.vocabulary, [collocate])
        partners = partners.take(is_wanted[headwords.at(partners.others)])
    return segment_sums(np.isin(tokens, partners.nodes), bounds_of(hits.ends - hits.starts)) > 0

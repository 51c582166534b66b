"""Word vectors to look at: a map, axes of the user's own, and three kinds side by side."""

from itertools import combinations
from typing import Any, TypedDict

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, ratio
from explorer.algorithms.clustering.centres import k_means
from explorer.algorithms.clustering.labels import numbered
from explorer.algorithms.strings import places_in, strings
from explorer.algorithms.tsne import FEWEST_ROWS, tsne
from explorer.algorithms.vectors import distinct_rows, principal_components, unit
from explorer.analyses import columns
from explorer.analyses.base import Context
from explorer.analyses.group_columns import COLOUR, METHODS, NAME, X, Y
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.stop_lists import MINE, change_notes
from explorer.corpus.query import item_labels
from explorer.corpus.subcorpus import Subcorpus, TokenReading
from explorer.errors import ExplorerError
from explorer.features.vectors.chance import MapChance, MapChanceFacts
from explorer.features.vectors.model import VectorAnalysis
from explorer.features.vectors.words import WORD, TrainedVectors
from explorer.parameters import Choice, Kind, Several, Whole, group, parameter

GROUP = Column("group", "Group")
_CLUSTERS, _SHOWN_COLUMNS, _USUAL_WORDS = 10, 12, 6


class WordLayoutFacts(TypedDict):
    """How the words were placed, and how many they were chosen from."""

    method: str
    of: int


class WordMapFacts(WordLayoutFacts, MapChanceFacts):
    """What colours the words."""

    colour: str


class AxisFacts(TypedDict):
    """The names of the two axes, and the pairs of words that they take by default."""

    axes: list[str]
    usual_pairs: list[str]


class KindFacts(TypedDict):
    """The dimensions of each kind of vector."""

    sizes: dict[str, int]


def _points(trained: TrainedVectors, rows: Ints, places: Floats) -> dict[Column, Any]:
    return {
        WORD: trained.words.take(rows),
        X: places[:, 0],
        Y: places[:, 1],
        columns.COUNT: trained.counts[rows],
    }


class WordLayout(VectorAnalysis):
    """Arrays: the rows of the words on the map, and their places."""

    name = "word-layout"
    is_quick = False

    method: str = parameter("tsne", Choice(METHODS), "Method", "t-SNE keeps neighbours together.")
    top: int = parameter(
        1000, Whole(1), "Words", "How many of the commonest content words to draw."
    )

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        trained = self.embedding.loaded(subcorpus, context)
        every = trained.content_rows(subcorpus)
        vectors = trained.units[rows := every[: self.top]]
        places = principal_components(vectors, 2, self.seed)[0]
        if is_tsne := self.method == "tsne" and len(rows) >= FEWEST_ROWS:
            places = tsne(vectors, places, 20, "cosine", self.seed, context, lambda _: None)
        facts = WordLayoutFacts(method=METHODS["tsne" if is_tsne else "pca"], of=len(every))
        return Result({}, facts=facts, arrays={"rows": rows, "places": places})


class WordMap(VectorAnalysis):
    """The commonest words as points, with like ones close together."""

    name = "word-map"
    is_quick = False

    layout: WordLayout = group(WordLayout)
    colour: str = parameter(
        "cluster",
        Choice({"cluster": "Cluster", "frequency": "Frequency", "tag": "Tag"}),
        "Colour",
        "A word's tag is its commonest.",
    )

    def _tags(
        self, trained: TrainedVectors, rows: Ints, subcorpus: Subcorpus, context: Context
    ) -> tuple[Ints, Any]:
        index = subcorpus.index
        index.require(layer := index.layers.of_tags)
        (norms, of_code, _), (codes, tags) = index.attribute("norm"), index.layers[layer]
        places = places_in(item_labels(norms), trained.words.take(rows))[of_code]
        readings = (
            TokenReading(index.tokens, places),
            TokenReading(codes, np.arange(len(tags), dtype=np.int32)),
        )
        words, own = (
            subcorpus.ids(reading, context, drop_negative=False)[0] for reading in readings
        )
        known = (words >= 0) & (own > 0)
        counts = np.bincount(
            words[known].astype(np.int64) * len(tags) + own[known], minlength=len(rows) * len(tags)
        )
        commonest = counts.reshape(len(rows), len(tags)).argmax(axis=1)
        return numbered(commonest - 1), tags.take(commonest)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        trained = self.embedding.loaded(subcorpus, context)
        layout = context.result(self.layout, subcorpus)
        rows = layout.arrays["rows"]
        labels: Ints = np.ones(len(rows), np.int32)
        names = strings([None] * len(rows))
        if self.colour == "tag":
            labels, names = self._tags(trained, rows, subcorpus, context)
        elif self.colour == "cluster" and len(rows):
            k = min(_CLUSTERS, len(distinct_rows(vectors := trained.units[rows])[0]))
            labels = numbered(k_means(vectors, k, 4, self.seed, context))
            leading = (
                trained.words.take(rows[labels == n][:2]).to_pylist()
                for n in range(1, labels.max() + 1)
            )
            names = strings(map(", ".join, leading)).take(labels - 1)
        numbers, firsts, sizes = np.unique(labels[labels > 0], True, False, True)
        groups = {
            NAME: names.filter(labels > 0).take(firsts),
            Column("words", "Words", "On the map."): sizes,
            COLOUR: numbers,
        }
        points = _points(trained, rows, layout.arrays["places"]) | {GROUP: names, COLOUR: labels}
        chance = context.result(MapChance.like(self), subcorpus)
        return Result(
            {"points": Table(points), "groups": Table(groups), **chance.tables},
            (*chance.notes, *trained.notes, *change_notes([MINE], subcorpus.corpus)),
            WordMapFacts(
                **layout.facts_as(WordLayoutFacts),
                **chance.facts_as(MapChanceFacts),
                colour=self.colour,
            ),
        )


class WordAxes(VectorAnalysis):
    """Words placed on two axes, each running between pairs of words."""

    name = "word-axes"

    across: tuple[str, ...] = parameter(
        (), Several(Kind()), "Across", "Pairs such as “he she”, from left to right."
    )
    upwards: tuple[str, ...] = parameter(
        (), Several(Kind()), "Upwards", "The same, from the foot to the top."
    )
    word: tuple[str, ...] = parameter(
        (), Several(Kind()), "Words", "To place. By default, the 300 commonest content words."
    )

    @staticmethod
    def _axis(trained: TrainedVectors, pairs: tuple[str, ...], usual: Ints) -> tuple[Floats, str]:
        if odd := [pair for pair in pairs if len(pair.split()) != 2]:
            raise ExplorerError(f"“{odd[0]}” is not two words, such as “he she”.")
        rows = np.array(
            [list(map(trained.row, pair.split())) for pair in pairs] or [usual.tolist()], int
        )
        if rows.shape[1] < 2:
            return np.zeros(trained.units.shape[1]), ""
        low, high = (", ".join(trained.words.take(side).to_pylist()) for side in rows.T)
        direction = (trained.units[rows[:, 1]] - trained.units[rows[:, 0]]).mean(axis=0)
        return unit(direction[None])[0], f"{low}  →  {high}"

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        trained = self.embedding.loaded(subcorpus, context)
        common, usual = trained.content_rows(subcorpus), trained.examples(subcorpus, 4)
        asked = (self.across, self.upwards, self.word) if len(trained.words) else ((), (), ())
        axes, names = zip(
            self._axis(trained, asked[0], usual[:2]),
            self._axis(trained, asked[1], usual[2:]),
            strict=True,
        )
        rows = (
            np.array(list(dict.fromkeys(map(trained.row, asked[2]))), int)
            if asked[2]
            else common[:300]
        )
        places = np.einsum("ij,kj->ik", trained.units[rows], np.array(axes))
        pairs = [" ".join(trained.words.take(two).to_pylist()) for two in (usual[:2], usual[2:])]
        return Result(
            {"points": Table(_points(trained, rows, places))},
            (*trained.notes, *change_notes([] if self.word else [MINE], subcorpus.corpus)),
            AxisFacts(axes=list(map(str, names)), usual_pairs=pairs),
        )


class VectorKinds(VectorAnalysis):
    """Some words as one-hot, co-occurrence and dense vectors, with the cosines that each gives."""

    name = "vector-kinds"

    word: tuple[str, ...] = parameter(
        (), Several(Kind(), 20), "Words", "By default, two common ones with their neighbours."
    )

    def _rows(self, trained: TrainedVectors, subcorpus: Subcorpus) -> Ints:
        if self.word and len(trained.words):
            return np.array(list(dict.fromkeys(map(trained.row, self.word))), int)
        common = trained.examples(subcorpus, 2).tolist()
        near = (
            [row, *trained.nearest(trained.units[row], [row], _USUAL_WORDS // 2 - 1)[0]]
            for row in common
        )
        return np.array(list(dict.fromkeys(row for rows in near for row in rows)), int)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        trained = self.embedding.loaded(subcorpus, context)
        stream, common = self.embedding.stream(subcorpus, context)
        words = trained.words.take(rows := self._rows(trained, subcorpus))
        vocabulary = common["words"].column("word")
        own = places_in(words, vocabulary)
        near = np.zeros((len(own), stream.size))
        window = np.ones(self.embedding.reach)
        near[own >= 0] = stream.near(own[own >= 0], window, context).toarray()
        shares = np.nan_to_num(ratio(near, near.sum(axis=1, keepdims=True))).sum(axis=0)
        is_content = places_in(vocabulary, trained.words.take(trained.content_rows(subcorpus))) >= 0
        contexts = np.argsort(-shares * is_content, kind="stable")[:_SHOWN_COLUMNS]
        dense = trained.vectors[rows].astype(np.float64)
        shown = {
            "one-hot": (np.eye(len(rows)), words.to_pylist()),
            "co-occurrence": (near[:, contexts], vocabulary.take(contexts).to_pylist()),
            "dense": (
                dense[:, :_SHOWN_COLUMNS],
                [str(n + 1) for n in range(min(dense.shape[1], _SHOWN_COLUMNS))],
            ),
        }
        cells = [
            (kind, word, name, value)
            for kind, (values, names) in shown.items()
            for word, row in zip(words.to_pylist(), values.tolist(), strict=True)
            for name, value in zip(names, row, strict=True)
        ]
        vectors = {
            c: strings(cell[n] for cell in cells)
            for n, c in enumerate((Column("kind", "Kind"), WORD, Column("dimension", "Dimension")))
        }
        first, second = np.array(list(combinations(range(len(rows)), 2)), int).reshape(-1, 2).T
        cosines = {Column("a", "A"): words.take(first), Column("b", "B"): words.take(second)}
        for name, values in {
            "one_hot": np.eye(len(rows)),
            "co_occurrence": near,
            "dense": dense,
        }.items():
            column = Column(
                name, name.replace("_", "-").capitalize(), "The cosine, over all dimensions.", 3
            )
            cosines[column] = (unit(values)[first] * unit(values)[second]).sum(axis=1)
        vectors[Column("value", "Value", "In that dimension.", 3)] = np.array(
            [cell[3] for cell in cells]
        )
        sizes = {
            "one-hot": len(trained.words),
            "co-occurrence": stream.size,
            "dense": dense.shape[1],
        }
        return Result(
            {"cosines": Table(cosines), "vectors": Table(vectors)},
            trained.notes,
            KindFacts(sizes=sizes),
        )

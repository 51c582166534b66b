"""The tags that one word takes, and the words that it typically stands in a relation with."""

from dataclasses import replace
from typing import Any, NamedTuple, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, descending_order, joined, ratio
from explorer.algorithms.association import Contingency
from explorer.algorithms.strings import among, literal_pattern, matches, strings
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.concordance import Concordance
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.scores import LOG_DICE
from explorer.corpus.cql.syntax import exactly
from explorer.corpus.folding import fold
from explorer.corpus.index import Index
from explorer.corpus.layers import head_positions
from explorer.corpus.subcorpus import Subcorpus
from explorer.parameters import Kind, Whole, parameter


class SketchFacts(TypedDict):
    """The word, its lemma, and whether the text has dependencies."""

    word: str
    lemma: str
    is_parsed: bool


class Relation(NamedTuple):
    """`labels` are those of UD, and of spaCy's English and German models."""

    of_head: str
    of_dependent: str
    labels: tuple[str, ...]


RELATIONS = (
    Relation("Subjects", "Subject of", ("nsubj", "sb")),
    Relation("Objects", "Object of", ("obj", "dobj", "oa")),
    Relation("Passive subjects", "Passive subject of", ("nsubjpass", "nsubj:pass")),
    Relation(
        "Modifiers", "Modifies", ("amod", "advmod", "compound", "nmod", "nummod", "nk", "mo", "ag")
    ),
)
_GRAMMATICAL = ("DET", "ADP", "PUNCT")  # German's nk and mo take in these too
RELATION = Column("relation", "Relation")
SHARE = Column("share", "Share", "Of the word's occurrences that have a tag.", 3)
_SCORE = replace(
    LOG_DICE,
    help="14 + log₂(2 × count / (the word's count in this relation + the other's)).",
    explained=False,
)
_QUERY = Column("#cql", "The query for its lines", hidden=True)


def _having(index: Index, layer: str, values: tuple[str, ...], positions: Ints | slice) -> Mask:
    codes, known = index.layers[layer]
    return among(known, values)[codes[positions]]


class WordSketch(Analysis):
    """The tags that a word takes, and its typical subjects, objects and modifiers."""

    name = "word-sketch"

    word: str = parameter("", Kind(), "Word", "By default, the scope's commonest noun or verb.")
    pos: str = parameter("", Kind(), "As", "Keep the relations to one Universal tag, such as VERB.")
    min_count: int = parameter(1, Whole(1), "Minimum count", "Hide rarer pairs.")

    def _usual(self, index: Index, in_scope: Mask) -> str:
        layer = "pos" if "pos" in index.layers else "tag"
        codes, tags = index.layers[layer]
        vocabulary, of_code, _ = index.attribute("norm")
        words = of_code[index.tokens[in_scope & matches(tags, "(?i)^(NOUN|VERB|NN|VB)$")[codes]]]
        return vocabulary[np.bincount(words).argmax()].as_py() if len(words) else ""

    @staticmethod
    def _tags(index: Index, word: str, positions: Ints) -> Table:
        layers = [name for name in ("tag", "pos") if name in index.layers]
        codes = np.array([index.layers[name][0][positions] for name in layers])
        kinds, counts = np.unique(codes[:, codes.any(axis=0)], axis=1, return_counts=True)
        order = descending_order(counts)
        values = {
            n: index.layers[n][1].take(own[order]) for n, own in zip(layers, kinds, strict=True)
        }
        rows = zip(*(own.to_pylist() for own in values.values()), strict=True)
        tests = (
            " & ".join(f"{n}={exactly(v)}" for n, v in zip(layers, row, strict=True))
            for row in rows
        )
        return Table(
            {
                columns.ITEM.called("item", "Tag"): values[layers[0]],
                Column("pos", "Class"): values.get("pos", pa.nulls(len(order), pa.large_string())),
                columns.COUNT: counts[order],
                SHARE: ratio(counts[order], float(counts.sum())),
                _QUERY: strings(f"[norm={exactly(word)} & {test}]" for test in tests),
            }
        )

    def _relations(self, index: Index, lemma: str, in_scope: Mask) -> dict[Column, list[Any]]:
        table: dict[Column, list[Any]] = {
            c: []
            for c in (
                RELATION,
                Column("item", "Item", words="lemma"),
                columns.COUNT,
                _SCORE,
                _QUERY,
            )
        }
        if not lemma:
            return table
        codes, lemmas = index.layers["lemma"]
        heads = head_positions(index.layers["head"], index.sentence_bounds, 0, len(codes))
        is_own, has_pos = matches(lemmas, f"(?i)^{literal_pattern(lemma)}$"), "pos" in index.layers
        for relation in RELATIONS:
            below = np.flatnonzero(
                _having(index, "dep", relation.labels, slice(None)) & in_scope & (heads >= 0)
            )
            below = below[~_having(index, "pos", _GRAMMATICAL, below)] if has_pos else below
            shared = f'dep="{"|".join(relation.labels)}"' + (
                f' & pos!="{"|".join(_GRAMMATICAL)}"' if has_pos else ""
            )
            sides = (
                (relation.of_head, heads[below], below, "head_", ""),
                (relation.of_dependent, below, heads[below], "", "head_"),
            )
            for name, own, others, mine, theirs in sides:
                wanted, test = is_own[codes[own]], f"{mine}lemma={exactly(lemma)}%c & {shared}"
                if self.pos:
                    wanted &= _having(index, "pos", (self.pos,), own)
                    test += f" & {mine}pos={exactly(self.pos)}"
                counts, totals = (
                    np.bincount(codes[p], minlength=len(lemmas)) for p in (others[wanted], others)
                )
                items = np.flatnonzero(counts[1:] >= self.min_count) + 1
                scores = Contingency.of(counts[items], wanted.sum(), totals[items], 0).log_dice()
                items, scores = items[order := np.lexsort([-counts[items], -scores])], scores[order]
                words = lemmas.take(items).to_pylist()
                parts: Any = ([name] * len(words), words, [counts[items]], [scores])
                queries = [f"[{theirs}lemma={exactly(word)} & {test}]" for word in words]
                for column, part in zip(table.values(), (*parts, queries), strict=True):
                    column += part
        return table

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        index, notes = subcorpus.index, []
        index.require("tag" if "tag" in index.layers else "pos")
        if self.pos:
            index.require("pos")
        in_scope = np.repeat(subcorpus.mask, np.diff(index.token_bounds))
        word = fold(self.word.strip(), index.language) or self._usual(index, in_scope)
        norms, of_code, _ = index.attribute("norm")
        positions = np.flatnonzero(among(norms, [word])[of_code][index.tokens] & in_scope)
        lemma = word if (is_parsed := {"lemma", "head", "dep"} <= index.layers.keys()) else ""
        if is_parsed and len(positions):
            codes, lemmas = index.layers["lemma"]
            if not among(pc.utf8_lower(lemmas.take(codes[positions])), [word]).any():
                lemma = lemmas[np.bincount(codes[positions]).argmax()].as_py()
            notes.append(f"The relations are those of the lemma “{lemma}”.")
        found = self._relations(index, lemma, in_scope)
        relations = {
            c: joined(v) if c in (columns.COUNT, _SCORE) else strings(v) for c, v in found.items()
        }
        tables = {"relations": Table(relations), "tags": self._tags(index, word, positions)}
        return Result(
            tables, tuple(notes), SketchFacts(word=word, lemma=lemma, is_parsed=is_parsed)
        )

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        return request.asking(Concordance(cql=cell.beside(_QUERY.name) or ""))

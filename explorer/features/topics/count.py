"""How many topics a scope has, found once for every seed, model and level of detail."""

from typing import TypedDict

from explorer.analyses.base import Analysis, Context
from explorer.analyses.results import Result
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.search.matrix import DocumentMatrix
from explorer.features.topics import choosing, cvb0
from explorer.features.topics.rows import Rows
from explorer.parameters import group

MOST_TOPICS = 500
_MOST_CELLS, _MOST_ROWS = 500_000, 30_000
_FEWEST_CELLS = 30  # below which nothing can be spared to test on


class CountFacts(TypedDict):
    """The number of topics that suits the scope, and whether none did better than chance."""

    k: int
    is_chance: bool


class TopicCount(Analysis):
    """The number of topics that best predicts hidden words, for its size."""

    name = "topic-count"
    is_quick = False

    matrix: DocumentMatrix = group(DocumentMatrix)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        rows = Rows.of(context.result(self.matrix, subcorpus), subcorpus)
        most = min(MOST_TOPICS, *rows.counts.shape)
        if most <= 2 or rows.counts.nnz < _FEWEST_CELLS:
            note = "There is too little text to choose the number of topics from."
            return Result({}, (note,), CountFacts(k=min(most, 2), is_chance=False))
        some = cvb0.some_rows(rows.counts, _MOST_CELLS, _MOST_ROWS, self.seed)
        trials = choosing.tried(rows.counts[some], rows.weights[some], most, context)
        k, notes = choosing.best_of(trials), list[str]()
        if len(some) < len(rows.owners):
            part = f"{len(some):,} of the {len(rows.owners):,}"
            notes.append(UnitText(f"Their number was chosen on {part} {{units}} or passages."))
        return Result({}, tuple(notes), CountFacts(k=k, is_chance=not trials[k].is_gain))

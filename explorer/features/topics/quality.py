"""How many topics to take, and which topics two runs agree on."""

from dataclasses import replace
from typing import TypedDict

import numpy as np

from explorer.algorithms.strings import strings, united
from explorer.algorithms.vectors import unit
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.group_columns import NAME
from explorer.analyses.kept_runs import RunFacts, documents_of, stored_parameters
from explorer.analyses.results import Column, Result, Table
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.features.topics import topic_models
from explorer.features.topics.analysis import COHERENCE, TOPIC, TopicAnalysis, Topics
from explorer.features.topics.count import MOST_TOPICS
from explorer.features.topics.model import MODELS, TopicMethod, TopicModel
from explorer.features.topics.seeds import unknown_notes
from explorer.features.topics.weak import CAUTION, WEAK_CAPTION, cautions
from explorer.parameters import ClusteringName, Several, Whole, group, parameter

K = Column("k", "Topics", "Click to see them.", link=True)
PERPLEXITY = Column(
    "perplexity",
    "Perplexity",
    UnitText("Of half of each held-out {unit}, given its other half. Lower is better."),
    1,
)
SIMILARITY = Column(
    "similarity", "Similarity", "The cosine of their words' weights. Above 0.8 is stable.", 3
)
OTHER_CAUTION = CAUTION.called("other_caution", "Its partner's")
WEAK_TOPICS = Column("weak", "Weak", f"How many have negative coherence. {WEAK_CAPTION}")
_HELD_OUT = 0.1


class SweepFacts(TypedDict):
    """The name of the method that was tried."""

    method: str


class AlignmentFacts(TypedDict):
    """The titles of the two models."""

    titles: list[str]


class TopicSweep(Analysis):
    """Coherence, and held-out perplexity where the model has one, for each number of topics."""

    name = "topic-sweep"

    method: TopicMethod = group(TopicMethod)
    ks: tuple[int, ...] = parameter(
        (5, 10, 15, 20, 30, 40), Several(Whole(1, MOST_TOPICS), 50), "Topics", "The numbers to try."
    )

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        rows = self.method.rows(subcorpus, context)
        has_perplexity = self.method.model in ("lda", "plsa")
        units = int(rows.contexts.max(initial=-1)) + 1
        count = int(np.ceil(_HELD_OUT * units)) if has_perplexity and units > 1 else 0
        held = (np.random.default_rng(self.seed).permutation(units) < count)[rows.contexts]
        training, holding = rows.where(~held), rows.holding()
        most, seeded = self.method.most_topics(rows), self.method.seeded(rows, subcorpus)
        ks, scores = sorted({k for k in self.ks if len(seeded) <= k <= most}), []
        for k in ks:
            topics = self.method.fitted(training, k, seeded, context)
            surprise = (
                topic_models.completion_perplexity(rows.counts[held], topics, self.seed, context)
                if held.any()
                else np.nan
            )
            each = topic_models.coherence(topics.words, holding)
            scores.append((each.mean(), surprise, (each < 0).sum()))
        coherence, perplexity, weak = np.array(scores).reshape(-1, 3).T
        table = {
            K: np.array(ks, int),
            replace(COHERENCE, help="The mean over the topics."): coherence,
            PERPLEXITY: perplexity,
            WEAK_TOPICS: weak.astype(int),
        }
        fair = UnitText(f"Fitted without {_HELD_OUT:.0%} of the {{units}} or passages.")
        notes: list[str] = [fair] if held.any() else []
        if max(self.ks, default=0) > most:
            notes.append(f"There can be at most {most} topics.")
        if any(k < len(seeded) for k in self.ks):
            notes.append(f"There can be no fewer than the {len(seeded)} seeded topics.")
        notes += unknown_notes(seeded)
        facts = SweepFacts(method=MODELS[self.method.model])
        return Result({"sweep": Table(table)}, (*notes, *rows.matrix.notes), facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        return request.asking(Topics.like(self, k=cell.number("k")))


class Alignment(TopicAnalysis):
    """Two runs' topics paired one to one, to show which are stable."""

    name = "compare-topics"
    is_quick = False

    topic_model: TopicModel = group(TopicModel)
    other: str = parameter(
        "", ClusteringName(), "Against", "A kept run of topics. By default, the next seed."
    )

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        from scipy.optimize import linear_sum_assignment

        second, theirs = self.but(seed=(self.seed + 1) % 2**31), subcorpus
        if self.other:
            second = Alignment.of(stored_parameters(self.other, TopicModel.name, subcorpus))
            theirs = documents_of(self.other, subcorpus)
        one, names, run = self.named(subcorpus, context)
        two, others, other_run = second.named(theirs, context)
        if self.other and other_run != self.other:
            raise ExplorerError(
                f"The documents have changed since “{self.other}” was made. Run it again."
            )
        terms, places = united(*(model["terms"].column("term") for model in (one, two)))
        first, other = np.zeros((len(names), len(terms))), np.zeros((len(others), len(terms)))
        first[:, : len(one["terms"])], other[:, places] = one.arrays["words"], two.arrays["words"]
        cosines = np.abs(unit(first) @ unit(other).T).round(
            6
        )  # an axis of LSA may point either way
        rows, partners = linear_sum_assignment(cosines, maximize=True)
        order = np.argsort(-cosines[rows, partners], kind="stable")
        rows, partners = rows[order], partners[order]
        table = {
            TOPIC: rows + 1,
            NAME: strings(names).take(rows),
            Column("other_topic", "#", "In the other run."): partners + 1,
            NAME.called("other_name", "Its partner"): strings(others).take(partners),
            SIMILARITY: cosines[rows, partners],
            CAUTION: cautions(one.arrays["coherence"][rows]),
            OTHER_CAUTION: cautions(two.arrays["coherence"][partners]),
        }
        titles = [
            run or one.facts_as(RunFacts)["title"],
            other_run or two.facts_as(RunFacts)["title"],
        ]
        unpaired = abs(len(names) - len(others))
        notes = [f"{unpaired} topics have no partner."] if unpaired else []
        return Result(
            {"pairs": Table(table)},
            (f"{titles[0]} against {titles[1]}.", *notes),
            AlignmentFacts(titles=titles),
            {"cosines": cosines[np.ix_(rows, partners)]},
        )

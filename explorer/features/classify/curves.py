"""A network's training, epoch by epoch, beside that of others."""

from functools import partial
from typing import Any, TypedDict

import pyarrow as pa

from explorer.algorithms.network.options import OPTIMISERS, NetworkOptions
from explorer.algorithms.strings import strings
from explorer.analyses.base import Analysis, Context
from explorer.analyses.results import Column, Result, Table
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.classify.analysis import Evaluation
from explorer.features.classify.models import CURVES, EPOCH
from explorer.parameters import Choice, Kind, Several, Switch, group, parameter

RUN = Column("run", "Run")


class CurveFacts(TypedDict):
    """The network's activation function."""

    activation: str


def written(options: NetworkOptions) -> str:
    """As `overlay` takes them: the optimiser, and what differs from the defaults."""
    values = {"optimiser": options.optimiser} | NetworkOptions.like(options).plain()
    texts = ("/".join(map(str, v)) if isinstance(v, list) else str(v) for v in values.values())
    return " ".join(f"{n}={text}" for n, text in zip(values, texts, strict=True))


def _read(text: str) -> NetworkOptions:
    values: dict[str, Any] = {}
    for name, _, value in (part.partition("=") for part in text.split()):
        kind = getattr(
            NetworkOptions.parameters().get(name := name.replace("-", "_")), "kind", None
        )
        values[name] = value
        if isinstance(kind, Switch):
            values[name] = value.lower() != "false"
        elif isinstance(kind, Several):
            values[name] = [each for each in value.split("/") if each]
    return NetworkOptions.of(values)


def _title(options: NetworkOptions) -> str:
    return ", ".join([OPTIMISERS[options.optimiser], *written(options).split()[1:]])


class NetworkCurves(Analysis):
    """A network's loss and accuracy in each epoch, on the first training set and its validation."""

    name = "network"

    evaluation: Evaluation = group(Evaluation)
    model: str = parameter("mlp", Choice({"mlp": "Network"}), "Model", "Always the network.")
    overlay: tuple[str, ...] = parameter(
        (),
        Several(Kind(), 8),
        "Overlay",
        "Another network, as its changes from the defaults: “optimiser=sgd rate=0.1 hidden=64/32”.",
    )

    def _result(
        self,
        done: dict[str, Table],
        notes: list[str],
        title: str = "",
        latest: Result | None = None,
    ) -> Result:
        runs = done | ({title: latest["curves"]} if latest else {})
        table: dict[Column, Any] = {
            RUN: strings(n for n, own in runs.items() for _ in range(len(own)))
        }
        for column in (EPOCH, *CURVES):
            table[column] = pa.concat_arrays(
                [own.column(column.name) for own in runs.values()] or [pa.array([], pa.float64())]
            )
        facts = CurveFacts(activation=self.evaluation.network.activation)
        return Result({"curves": Table(table)}, tuple(notes), facts)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        labels, tests, (_, *notes) = self.evaluation.rounds(subcorpus, context)
        done: dict[str, Table] = {}
        if self.evaluation.network.activation == "step":
            notes.append("The step has no slope, so no gradient reaches the layers under it.")
        if self.evaluation.network.start == "zeros":
            notes.append("Units that start alike get the same gradients, and so stay alike.")
        for options in (
            dict.fromkeys([*map(_read, self.overlay), self.evaluation.network]) if tests else ()
        ):
            own, title = self.evaluation.classifier.but(**vars(options)), _title(options)
            training = Subcorpus(subcorpus.corpus, labels.documents[~tests[0]])
            trained = own.trained(
                training, labels, context, partial(self._result, done, notes, title)
            )
            done[title] = trained.result["curves"]
        return self._result(done, notes)

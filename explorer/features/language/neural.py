"""Bengio's feed-forward language model, mixed with an n-gram model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, joined
from explorer.algorithms.language.model import Model, Scored, predictable
from explorer.algorithms.language.text import START, Text
from explorer.algorithms.network.layers import Lookup
from explorer.algorithms.network.losses import loss_of
from explorer.algorithms.network.network import Examples, Network
from explorer.algorithms.network.options import NetworkOptions
from explorer.monitor import Monitor

_USUAL_STEPS, _MOST_EPOCHS = 2_000_000, 20  # symbols seen in all
_NEVER = -40.0  # the score of a symbol that is never predicted


def examples_of(text: Text, order: int) -> Examples:
    """Each predicted symbol with those before it. Start symbols fill what the sentence lacks."""
    rows, places = np.flatnonzero(text.ids != START), text.places()
    contexts = np.empty((len(rows), order - 1), np.int32)
    for back in range(1, order):
        contexts[:, -back] = np.where(places[rows] >= back, text.ids[(rows - back).clip(0)], START)
    return Examples(contexts, text.ids[rows])


def network_for(size: int, order: int, dimensions: int, hidden: int, seed: int = 1) -> Network:
    """An untrained network: embeddings of the context, a tanh layer, a score for each symbol."""
    options = NetworkOptions(
        hidden=(hidden,), activation="tanh", rate=0.006, annealing="exponential", patience=2
    )
    vectors = 0.1 * np.random.default_rng(seed).standard_normal((size, dimensions), np.float32)
    return Network((order - 1) * dimensions, size, options, seed, Lookup(vectors))


def train(
    network: Network, text: Text, held: Text, ngrams: Model, epochs: int, monitor: Monitor
) -> float:
    """Returns the network's best share of a mixture, by EM on the held-out text."""
    examples, test = (examples_of(each, ngrams.order) for each in (text, held))
    counts = np.bincount(examples.targets, minlength=ngrams.size) + 0.5
    is_outcome = predictable(ngrams.size, framed=ngrams.framed)
    network.weights[-1].values[:] = np.where(is_outcome, np.log(counts / counts.sum()), _NEVER)
    if count := len(examples.targets):
        epochs = epochs or min(max(round(_USUAL_STEPS / count), 1), _MOST_EPOCHS)
        batch = min(max(count // 200, 16), 512)
        network.options = network.options.but(epochs=epochs, half_life=-(-epochs // 4), batch=batch)
        network.train(examples, test, monitor)
    ours = _probabilities(network, test, monitor)
    theirs, share = ngrams.score(held).probabilities[held.ids != START], 0.5
    for _ in range(100):
        share = ((share * ours / (share * ours + (1 - share) * theirs)).sum() + 0.5) / (
            len(ours) + 1
        )
    return float(share)


def _probabilities(network: Network, examples: Examples, monitor: Monitor) -> Floats:
    losses = []
    for rows in network.blocks(len(examples.targets)):
        monitor.progress("Scoring", rows.start, len(examples.targets))
        inputs, targets = examples.take(rows)
        losses.append(loss_of("cross-entropy", network.forward(inputs), targets)[0])
    return np.exp(-joined(losses, np.float64).astype(np.float64))


@dataclass(frozen=True)
class NeuralModel(Model):
    """Its counts are the n-gram model's. With a share of 1 it is the network alone."""

    network: Network = field(kw_only=True)
    share: float = field(kw_only=True)

    @classmethod
    def mixing(cls, ngrams: Model, network: Network, share: float) -> Self:
        """Combine an n-gram model with a network that gets `share` of the weight."""
        parts = {each.name: getattr(ngrams, each.name) for each in fields(Model)}
        return cls(**parts, network=network, share=share)

    def arrays(self) -> dict[str, Any]:
        return super().arrays() | self.network.arrays()

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"share": self.share}

    @classmethod
    def stored(cls, arrays: Mapping[str, Any], settings: Mapping[str, Any]) -> Self:
        ngrams = Model.stored(arrays, {n: value for n, value in settings.items() if n != "share"})
        sizes = arrays["network-0"].shape[1], arrays["network-1"].shape[1]
        (network := network_for(ngrams.size, ngrams.order, *sizes)).load(arrays)
        return cls.mixing(ngrams, network, settings["share"])

    @property
    def embeddings(self) -> Floats:
        """The network's first weight matrix, with a vector for each symbol."""
        return self.network.weights[0].values

    def score(self, text: Text, monitor: Monitor | None = None) -> Scored:
        scored = super().score(text)
        own = _probabilities(self.network, examples_of(text, self.order), monitor or Monitor())
        scored.probabilities[:] *= 1 - self.share
        scored.probabilities[text.ids != START] += self.share * own
        return scored

    def log10_probabilities(self, text: Text, monitor: Monitor) -> Floats:
        """On one thread, since the layers remember their inputs."""
        parts = (self.score(text.part(shard), monitor).probabilities for shard in text.shards())
        return np.log10(np.where(text.ids == START, 1, joined(list(parts), np.float64)))

    def following(self, history: Ints) -> tuple[Floats, Ints]:
        theirs, counts = super().following(history)
        context = np.append(np.full(self.order, START), history)[len(history) + 1 :]
        scores = self.network.forward(context[None].astype(np.intp))[0].astype(np.float64)
        own = np.exp(scores - scores.max()) * predictable(self.size, framed=self.framed)
        return self.share * own / own.sum() + (1 - self.share) * theirs, counts

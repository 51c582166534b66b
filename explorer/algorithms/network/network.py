"""A stack of layers, and its training."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, even_shards
from explorer.algorithms.network import layers
from explorer.algorithms.network.activations import FUNCTIONS
from explorer.algorithms.network.losses import loss_of
from explorer.algorithms.network.optimisers import Optimiser
from explorer.algorithms.network.options import NetworkOptions
from explorer.algorithms.vectors import Vectors
from explorer.errors import ExplorerError
from explorer.memory import require_memory
from explorer.monitor import Monitor

_CELLS_AT_ONCE = 1 << 22
_DIVERGED = 1000  # times the first loss
_LEAST_GAIN = 1e-3


class DivergenceError(ExplorerError):
    """Raised when training diverges, so that a search over settings can skip that trial."""


class Examples(NamedTuple):
    """Rows of inputs with their targets: a class for each row, or a mask of its classes."""

    inputs: Vectors
    targets: Ints | Mask

    def take(self, rows: Ints | slice) -> "Examples":
        """The inputs and targets of the given rows."""
        return Examples(self.inputs[rows], self.targets[rows])


class Epoch(NamedTuple):
    """The training figures are means over the epoch's steps."""

    loss: float
    accuracy: float
    validation_loss: float
    validation_accuracy: float


def _are_right(scores: Floats, targets: Ints | Mask) -> Mask:
    if targets.ndim == 1:
        return scores.argmax(axis=1) == targets
    return np.asarray(((scores > 0) == targets).all(axis=1))


class Network:
    """A feed-forward network in NumPy, built from its options after any given first layers."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        options: NetworkOptions,
        seed: int | None,
        *first: layers.Layer,
    ) -> None:
        """With no seed, it has no weights until they are loaded."""
        self._is_blank = seed is None
        self.options, self._random, self.layers = options, np.random.default_rng(seed), [*first]
        self._widest, name = max(outputs, 1, *options.hidden), options.activation
        for width in options.hidden:
            units = width * (layers.PIECES if name == "maxout" else 1)
            self.layers.append(layers.Dense(self._initial(inputs, units)))
            self.layers += [layers.BatchNorm(units)] * options.batch_norm
            if name in FUNCTIONS:
                self.layers.append(layers.Activation(name))
            else:
                self.layers.append(layers.PRelu(width) if name == "prelu" else layers.Maxout())
            self.layers += [layers.Dropout(options.dropout)] if options.dropout else []
            inputs = width
        self.layers.append(layers.Dense(self._initial(inputs, outputs)))
        self.weights = [each for layer in self.layers for each in layer.weights]

    def _initial(self, inputs: int, outputs: int) -> Floats:
        if self._is_blank:
            return np.zeros((0, outputs), np.float32)
        require_memory(32 * inputs * outputs, "The network", "Narrow it, or keep fewer terms.")
        start, fan = self.options.start, max(inputs, 1)
        if start in ("glorot", "uniform"):
            reach = (6 / (inputs + outputs) if start == "glorot" else 1 / fan) ** 0.5
            return (2 * self._random.random((inputs, outputs), np.float32) - 1) * reach
        spread = {"he": (2 / fan) ** 0.5, "scale": self.options.scale, "zeros": 0}[start]
        return self._random.standard_normal((inputs, outputs), np.float32) * spread

    def arrays(self) -> dict[str, Any]:
        """The weights to store, under the names that `load` expects."""
        return {f"network-{n}": each.values for n, each in enumerate(self.weights)}

    def load(self, arrays: Mapping[str, Any]) -> None:
        """Replace the weights with those that `arrays` gave."""
        for name, each in zip(self.arrays(), self.weights, strict=True):
            each.values = np.asarray(arrays[name])

    def forward(self, x: Vectors, random: np.random.Generator | None = None) -> Floats:
        """Pass rows through every layer; `random` is given only in training."""
        for layer in self.layers:
            x = layer.forward(x, random)
        return x

    def backward(self, gradient: Floats) -> Floats:
        """Pass the output's gradient back through the layers, last to first."""
        for layer in reversed(self.layers):
            gradient = layer.backward(gradient)
        return gradient

    def blocks(self, rows: int) -> list[slice]:
        """Slices of rows small enough to pass through at once; always at least one."""
        return even_shards(rows, max(_CELLS_AT_ONCE // self._widest, 1)) or [slice(0, 0)]

    def _tested(self, examples: Examples, monitor: Monitor) -> tuple[float, float]:
        sums = np.zeros(2)
        for rows in self.blocks(len(examples.targets)):
            monitor.check()
            scores, targets = self.forward(examples.inputs[rows]), examples.targets[rows]
            sums[1] += _are_right(scores, targets).sum()
            sums[0] += loss_of(self.options.loss, scores, targets)[0].sum(dtype=np.float64)
        return tuple((sums / (len(examples.targets) or np.nan)).tolist())

    @np.errstate(all="ignore")
    def train(
        self,
        training: Examples,
        validation: Examples,
        monitor: Monitor,
        watch: Callable[[list[Epoch]], object] = lambda _: None,
    ) -> list[Epoch]:
        """With patience, it ends with the weights that did best in validation."""
        options = self.options
        count = len(training.targets)
        optimiser = Optimiser(self.options, self.weights)
        batches = even_shards(count, options.batch_size(count))
        if options.batch_norm and len(batches) > 1 and batches[-1].start == count - 1:
            batches[-2:] = [slice(batches[-2].start, count)]
        require_memory(40 * batches[0].stop * self._widest, "A batch", "Use mini-batches.")
        losses, history, limit = np.zeros(count), list[Epoch](), np.inf
        best, best_epoch, best_loss = None, 0, np.inf
        for epoch in range(options.epochs):
            optimiser.begin_epoch(epoch)
            order, right = self._random.permutation(count), 0
            if options.easy_first:
                order = order[np.argsort(losses[order], kind="stable")]
            for part in batches:
                done = epoch * count + part.start
                monitor.progress(f"Epoch {epoch + 1}", done, options.epochs * count)
                inputs, targets = training.take(rows := order[part])
                right += int(
                    _are_right(scores := self.forward(inputs, self._random), targets).sum()
                )
                losses[rows], gradient = loss_of(options.loss, scores, targets)
                if not (mean := losses[rows].mean()) < limit:
                    raise DivergenceError(
                        f"The loss diverged in epoch {epoch + 1}, at a learning rate of "
                        f"{optimiser.rate:g}. Lower the rate, or set a max-norm."
                    )
                limit = _DIVERGED * (mean + 1) if np.isinf(limit) else limit
                gradient *= 1 / len(rows)
                self.backward(gradient)
                optimiser.step()
            for each in self.weights:
                optimiser.constrain(each)
            history.append(Epoch(losses.mean(), right / count, *self._tested(validation, monitor)))
            watch(history)
            if options.patience and history[-1].validation_loss < best_loss - _LEAST_GAIN:
                best = {name: values.copy() for name, values in self.arrays().items()}
                best_epoch, best_loss = epoch, history[-1].validation_loss
            elif best and epoch - best_epoch >= options.patience:
                if not optimiser.hand_over():
                    break
                best_epoch = epoch
        self.load(best or self.arrays())
        return history

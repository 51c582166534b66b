"""From gradients to steps. Rows that a sparse batch has not touched wait, with their state."""

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.algorithms.network.layers import Weights
from explorer.algorithms.network.options import NetworkOptions

USUAL_RATES = {
    "sgd": 0.1,
    "adagrad": 0.05,
    "rmsprop": 0.003,
    "adadelta": 1.0,
    "adam": 0.003,
    "nadam": 0.003,
    "adam-sgd": 0.003,
}
_FIRST, _SECOND, _TINY = 0.9, 0.999, 1e-8  # Adam's β₁, β₂ and ε
_RMS_MEMORY, _DELTA_MEMORY, _DELTA_TINY = 0.9, 0.95, 1e-6
_SGD_AFTER_ADAM = 10  # times the rate


def _blend(mean: Floats, new: Floats, memory: float) -> Floats:
    mean *= memory
    mean += (1 - memory) * new
    return mean


class Optimiser:
    """Updates weights in place by the chosen method, annealing the rate over the epochs."""

    def __init__(self, options: NetworkOptions, weights: list[Weights]) -> None:
        self._options, self._weights, self._steps = options, weights, 0
        self._states = [np.zeros((2, *each.values.shape), each.values.dtype) for each in weights]
        self._method, self.rate, self._switch = "", 0.0, options.epochs / 2

    def begin_epoch(self, epoch: int) -> None:
        """From 0."""
        options, method = self._options, self._options.optimiser
        time = epoch / options.half_life
        falls = {"step": 0.5 ** int(time), "exponential": 0.5**time, "inverse": 1 / (1 + time)}
        self.rate = (options.rate or USUAL_RATES[method]) * falls.get(options.annealing, 1)
        if method == "adam-sgd":
            method = "adam" if epoch < self._switch else "sgd"
            self.rate *= _SGD_AFTER_ADAM if method == "sgd" else 1
        if self._method not in ("", method):
            self._states = list(map(np.zeros_like, self._states))
        self._method = method

    def hand_over(self) -> bool:
        """Once training has stopped gaining: whether SGD is yet to come, as it now will."""
        self._switch = 0
        return (self._options.optimiser, self._method) == ("adam-sgd", "adam")

    def constrain(self, each: Weights) -> None:
        """Shrink any column of penalised weights that is longer than the maximum norm."""
        if (most := self._options.max_norm) and each.is_penalised:
            lengths = np.sqrt(np.einsum("ij,ij->j", each.values, each.values))
            if lengths.max() > most:
                each.values *= most / lengths.clip(most)

    def _direction(self, gradient: Floats, first: Floats, second: Floats) -> Floats:
        """Updates the two moments in place."""
        match self._method:
            case "sgd":
                first *= self._options.momentum
                first += gradient
                return first
            case "adagrad":
                second += gradient**2
                return gradient / (np.sqrt(second) + _TINY)
            case "rmsprop":
                return gradient / (np.sqrt(_blend(second, gradient**2, _RMS_MEMORY)) + _TINY)
            case "adadelta":
                _blend(second, gradient**2, _DELTA_MEMORY)
                step = gradient * np.sqrt((first + _DELTA_TINY) / (second + _DELTA_TINY))
                _blend(first, step**2, _DELTA_MEMORY)
                return step
        mean = _blend(first, gradient, _FIRST)
        if self._method == "nadam":
            mean = _FIRST * mean + (1 - _FIRST) * gradient
        spread = np.sqrt(_blend(second, gradient**2, _SECOND))
        spread += _TINY
        spread *= (1 - _FIRST**self._steps) / (1 - _SECOND**self._steps) ** 0.5
        return np.divide(mean, spread, out=spread)

    def step(self) -> None:
        """Update all weights that have a gradient once, with any L2 penalty and norm limit."""
        options = self._options
        self._steps += 1
        for each, state in zip(self._weights, self._states, strict=True):
            if (gradient := each.gradient) is None:
                continue
            if options.l2 and each.is_penalised:
                gradient = gradient + options.l2 * each.values[each.rows]
            moments = state[0][each.rows], state[1][each.rows]
            each.values[each.rows] -= self.rate * self._direction(gradient, *moments)
            if not isinstance(each.rows, slice):
                state[0][each.rows], state[1][each.rows] = moments
            # This reads every row, so where few have moved it waits for as many steps.
            if not self._steps % max(len(each.values) // max(len(gradient), 1), 1):
                self.constrain(each)

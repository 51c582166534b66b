"""Activation functions, each with its slope in terms of its input and its output."""

from collections.abc import Callable

import numpy as np

from explorer.algorithms.arrays import Floats

LEAK, FIRST_PRELU_SLOPE = 0.01, 0.25


def _sigmoid(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(x / 2)


FUNCTIONS: dict[str, tuple[Callable[[Floats], Floats], Callable[[Floats, Floats], Floats]]] = {
    "linear": (lambda x: x, lambda x, y: np.ones_like(x)),
    "step": (lambda x: (x > 0).astype(x.dtype), lambda x, y: np.zeros_like(x)),
    "sigmoid": (_sigmoid, lambda x, y: y * (1 - y)),
    "tanh": (np.tanh, lambda x, y: 1 - y * y),
    "relu": (lambda x: x.clip(0), lambda x, y: (x > 0).astype(x.dtype)),
    "leaky-relu": (
        lambda x: np.maximum(x, LEAK * x),
        lambda x, y: np.where(x > 0, 1, LEAK).astype(x.dtype),
    ),
    "elu": (
        lambda x: np.where(x > 0, x, np.expm1(x.clip(max=0))),
        lambda x, y: np.where(x > 0, 1, y + 1),
    ),
    "softplus": (lambda x: np.logaddexp(0, x), lambda x, y: _sigmoid(x)),
}


def plotted(name: str) -> tuple[Floats, Floats, Floats]:
    """Inputs, values and slopes. PReLU is as it starts, and maxout the larger of two lines."""
    x = np.linspace(-3, 3, 120)
    if name in FUNCTIONS:
        function, slope = FUNCTIONS[name]
        return x, function(x), slope(x, function(x))
    slopes = np.where(x > 0, 1, FIRST_PRELU_SLOPE if name == "prelu" else -0.5)
    return x, slopes * x, slopes

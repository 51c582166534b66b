"""From the states of a text's pieces to one vector, by the modules that a model lists."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.analyses.encoders.weights import Weights
from explorer.project.embedding_models import WEIGHTS, model_settings, modules

Step = Callable[[Floats], Floats]


def _weighted_mean(states: Floats, first: int) -> Floats:
    weights = np.arange(first + 1, states.shape[1] + 1, dtype=np.float32)
    return (states[:, first:] * weights[:, None]).sum(axis=1) / weights.sum()


# Each with its older key, in the order in which they are joined. `first` follows the prompt.
_MODES: dict[str, tuple[str, Callable[[Floats, int], Floats]]] = {
    "cls": ("cls_token", lambda states, first: states[:, first]),
    "max": ("max_tokens", lambda states, first: states[:, first:].max(axis=1)),
    "mean": ("mean_tokens", lambda states, first: states[:, first:].mean(axis=1)),
    "mean_sqrt_len_tokens": (
        "mean_sqrt_len_tokens",
        lambda states, first: states[:, first:].sum(axis=1) / (states.shape[1] - first) ** 0.5,
    ),
    "weightedmean": ("weightedmean_tokens", _weighted_mean),
    "lasttoken": ("lasttoken", lambda states, first: states[:, -1]),
}
_ACTIVATIONS: dict[str, Step] = {"Tanh": np.tanh, "Identity": lambda vectors: vectors}


def normalised(vectors: Floats) -> Floats:
    """Each row at a length of 1."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)


def _dense(folder: Path) -> Step:
    name = model_settings(folder / "config.json").get("activation_function", "Tanh")
    if (activation := _ACTIVATIONS.get(name.rpartition(".")[2])) is None:
        raise ValueError(f"the activation {name} is not supported.")
    if not (folder / WEIGHTS).is_file():
        raise ValueError(f"its module {folder.name} has no {WEIGHTS}.")
    weights = Weights(folder / WEIGHTS)
    bias = weights["linear.bias"] if "linear.bias" in weights else 0  # noqa: SIM401
    # Row by row, so that the order of the sums does not depend on the batch.
    return lambda vectors: activation(np.matvec(weights["linear.weight"], vectors) + bias)


class Pooling:
    """The mean, for a model that says nothing else."""

    def __init__(self, folder: Path) -> None:
        listed = modules(folder)
        place = next((path for kind, path in listed if kind == "Pooling"), "1_Pooling")
        config = model_settings(folder / place / "config.json")
        older = [mode for mode, (key, _) in _MODES.items() if config.get(f"pooling_mode_{key}")]
        modes = config.get("pooling_mode") or older or "mean"
        self._modes = [modes] if isinstance(modes, str) else modes
        if unknown := [mode for mode in self._modes if mode not in _MODES]:
            raise ValueError(f"the pooling {unknown[0]} is not supported.")
        self._includes_prompt = config.get("include_prompt", True)
        self._steps = [
            _dense(folder / path) if kind == "Dense" else normalised
            for kind, path in listed
            if kind in ("Dense", "Normalize")
        ]

    def __call__(self, states: Floats, prompt_length: int) -> Floats:
        first = 0 if self._includes_prompt else prompt_length
        vectors = np.hstack([_MODES[mode][1](states, first) for mode in self._modes])
        for step in self._steps:
            vectors = step(vectors)
        return vectors

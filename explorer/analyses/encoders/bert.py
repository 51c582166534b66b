"""The network of a BERT-like encoder, built from its configuration and its weights."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints
from explorer.analyses.encoders.graph import RUNTIME, Graph
from explorer.analyses.encoders.networks import session
from explorer.analyses.encoders.weights import Weights
from explorer.project.embedding_models import encoder_config

_WORDS, _POSITIONS, _TYPES = (
    f"embeddings.{name}_embeddings.weight" for name in ("word", "position", "token_type")
)
_RELATIVE = "encoder.relative_attention_bias.weight"
_FARTHEST = 128  # MPNet does not tell greater distances apart
_ACTIVATIONS = {
    "gelu": ("Gelu", RUNTIME),
    "gelu_new": ("FastGelu", RUNTIME),
    "gelu_pytorch_tanh": ("FastGelu", RUNTIME),
    "relu": ("Relu", ""),
}


class _Names(NamedTuple):
    """What an architecture calls the parts of a layer."""

    layer: str = "encoder.layer"
    attention: tuple[str, ...] = (
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
    )
    attended: str = "attention.output.dense"
    first_norm: str = "attention.output.LayerNorm"
    widened: str = "intermediate.dense"
    narrowed: str = "output.dense"
    second_norm: str = "output.LayerNorm"


_NAMES = {
    "mpnet": _Names(
        attention=tuple(f"attention.attn.{letter}" for letter in "qkv"),
        attended="attention.attn.o",
        first_norm="attention.LayerNorm",
    ),
    "distilbert": _Names(
        "transformer.layer",
        tuple(f"attention.{letter}_lin" for letter in "qkv"),
        *("attention.out_lin", "sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
    ),
}


def _distance_buckets(length: int, buckets: int) -> Ints:
    """For each pair of positions. Half look back; of each half, half are exact distances."""
    ahead = np.arange(length) - np.arange(length)[:, None]
    half, exact, distance = buckets // 2, buckets // 4, np.abs(ahead)
    octaves = np.log2(distance.clip(1) / exact) / np.log2(_FARTHEST / exact)
    far = np.minimum(exact + (octaves * (half - exact)).astype(np.int64), half - 1)
    return np.where(distance < exact, distance, far) + half * (ahead > 0)


class Bert:
    """BERT, RoBERTa, XLM-RoBERTa, CamemBERT, DistilBERT or MPNet."""

    takes_batches = True

    def __init__(self, path: Path, *, in_bytes: bool) -> None:
        config = encoder_config(path.parent)
        kind = config["model_type"]
        self._weights = weights = Weights(path, kind)
        self._graph, self._in_bytes = Graph(), in_bytes
        self._names = _NAMES.get(kind, _Names())
        self._heads = config.get("num_attention_heads") or config["n_heads"]
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))
        self._activation = config.get("hidden_act") or config.get("activation", "gelu")
        if self._activation not in _ACTIVATIONS:
            raise ValueError(f"the activation {self._activation} is not supported.")
        # RoBERTa and its kin count positions from after the padding's.
        first = 0 if kind in ("bert", "distilbert") else config.get("pad_token_id", 1) + 1
        self._positions = weights[_POSITIONS][first:]
        if _TYPES in weights:
            self._positions = self._positions + weights[_TYPES][0]
        self.most_pieces: int | None = len(self._positions)
        inputs: dict[str, list[int | str]] = {"pieces": ["texts", "n", self._positions.shape[1]]}
        if _RELATIVE in weights:
            inputs["distances"] = [1, self._heads, "n", "n"]
        states = self._normalised("pieces", "embeddings.LayerNorm")
        for number in range(config.get("num_hidden_layers") or config["n_layers"]):
            states = self._layer(states, f"{self._names.layer}.{number}.")
        self._session = session(self._graph.serialised(inputs, states))
        del self._graph  # the session has its own copy of the weights

    def _normalised(self, states: str, name: str) -> str:
        scale, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph.add("LayerNormalization", states, scale, bias, epsilon=self._epsilon)

    def _linear(self, states: str, name: str) -> str:
        weights, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        product = self._graph.product(states, weights, in_bytes=self._in_bytes)
        return self._graph.add("Add", product, bias)

    def _layer(self, states: str, layer: str) -> str:
        add, names = self._graph.add, self._names
        inputs = [self._linear(states, layer + name) for name in names.attention]
        if _RELATIVE in self._weights:
            inputs += ["", "", "distances"]  # after the biases and the mask, which are not given
        attended = add("MultiHeadAttention", *inputs, domain=RUNTIME, num_heads=self._heads)
        states = add("Add", self._linear(attended, layer + names.attended), states)
        states = self._normalised(states, layer + names.first_norm)
        operator, domain = _ACTIVATIONS[self._activation]
        wide = add(operator, self._linear(states, layer + names.widened), domain=domain)
        states = add("Add", self._linear(wide, layer + names.narrowed), states)
        return self._normalised(states, layer + names.second_norm)

    def states(self, ids: Ints) -> Floats:
        length = ids.shape[1]
        pieces = self._weights.rows(_WORDS, ids) + self._positions[:length]
        given: dict[str, Floats] = {"pieces": pieces}
        if _RELATIVE in self._weights:
            biases = self._weights[_RELATIVE].T
            given["distances"] = biases[None, :, _distance_buckets(length, biases.shape[1])]
        return self._session.run(None, given)[0]

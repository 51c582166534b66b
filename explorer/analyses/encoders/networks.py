"""From the ids of word pieces to their states, by a network that was exported to ONNX."""

import os
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from explorer.algorithms.arrays import Floats, Ints
from explorer.analyses.encoders.graph import rescaled_by_token
from explorer.corpus.storage import map_bytes
from explorer.errors import listing

_INPUTS = {"input_ids", "attention_mask", "token_type_ids", "position_ids"}
_POOLED = "sentence_embedding"


class Network(Protocol):
    """Takes a batch of texts of one length, so that nothing is padded."""

    takes_batches: bool  # without a text's output depending on the others
    most_pieces: int | None

    def states(self, ids: Ints) -> Floats:
        """A vector for each piece of each text or, if the network pools, for each text."""


def session(network: Path | bytes) -> Any:
    """ONNX Runtime on one thread, since callers run batches side by side."""
    # Unless told before it loads, ONNX Runtime reports on its use to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(
        network,
        options,
        ["CPUExecutionProvider"],
        # On a CPU, the fused operator is several times slower than the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


class Exported:
    """The network of an ONNX file."""

    most_pieces: int | None = None

    def __init__(self, path: Path) -> None:
        content = map_bytes(path)
        is_dynamic = content.find(b"DynamicQuantize") >= 0
        rescaled = rescaled_by_token(bytes(content)) if is_dynamic else None
        self._session = session(rescaled or path)
        inputs = self._session.get_inputs()
        self._inputs = {each.name for each in inputs}
        if unknown := sorted(self._inputs - _INPUTS):
            raise ValueError(f"its network takes {listing(unknown, 3)}, as no encoder does.")
        is_fixed = any(each.shape and isinstance(each.shape[0], int) for each in inputs)
        self.takes_batches = not is_fixed and (bool(rescaled) or not is_dynamic)
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = _POOLED if _POOLED in outputs else outputs[0]

    def states(self, ids: Ints) -> Floats:
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.zeros_like(ids) + np.arange(ids.shape[1]),
        }
        return self._session.run([self._output], {name: given[name] for name in self._inputs})[0]

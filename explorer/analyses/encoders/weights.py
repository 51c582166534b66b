"""The tensors of a safetensors file."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.algorithms.arrays import Floats, Ints
from explorer.corpus.storage import map_bytes

_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


def _as_floats(values: NDArray[Any]) -> Floats:
    if values.dtype.kind == "u":  # a bfloat16 is the upper half of a float32
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32, copy=False)


class Weights:
    """Mapped, which the format's own library cannot do for NumPy: most of a multilingual model
    is its table of word pieces, and one corpus touches few of its rows."""

    def __init__(self, path: Path, architecture: str = "") -> None:
        content = map_bytes(path)
        start = 8 + int.from_bytes(content[:8], "little")
        self._data = memoryview(content)[start:]
        # A model that was saved with a head has its encoder under the architecture's name.
        owner = {"xlm-roberta": "roberta", "camembert": "roberta"}.get(architecture, architecture)
        self._entries = {
            name.removeprefix(f"{owner}.")
            .replace("LayerNorm.gamma", "LayerNorm.weight")
            .replace("LayerNorm.beta", "LayerNorm.bias"): entry
            for name, entry in json.loads(bytes(content[8:start])).items()
        }

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def _stored(self, name: str) -> NDArray[Any]:
        if name not in self:
            raise ValueError(f"its weights lack {name}.")
        entry = self._entries[name]
        if entry["dtype"] not in _TYPES:
            raise ValueError(f"weights of the type {entry['dtype']} are not supported.")
        start, end = entry["data_offsets"]
        if end > len(self._data):
            raise ValueError("its file of weights is cut short.")
        return np.frombuffer(self._data[start:end], _TYPES[entry["dtype"]]).reshape(entry["shape"])

    def __getitem__(self, name: str) -> Floats:
        return _as_floats(self._stored(name))

    def rows(self, name: str, numbers: Ints) -> Floats:
        """Some rows of a table, without reading the rest."""
        return _as_floats(self._stored(name)[numbers])

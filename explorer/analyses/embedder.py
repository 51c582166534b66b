"""A local ONNX model that turns a text of any length into one vector."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.errors import ExplorerError
from explorer.files import read_json
from explorer.monitor import Monitor
from explorer.project.embedding_models import model_folder, network_file

_USUAL_WINDOW = 128


def _settings(path: Path) -> dict[str, Any]:
    return dict(read_json(path)) if path.is_file() else {}


def knows_language(name: str, language: str) -> bool:
    """By the model's card. One that names no language is taken for English."""
    import yaml

    card = model_folder(name) / "README.md"
    head = card.is_file() and re.match(rb"---\s*\n(.*?)\n---", card.read_bytes(), re.DOTALL)
    try:
        about = dict(yaml.load(head[1], yaml.BaseLoader)) if head else {}
    except (yaml.YAMLError, TypeError, ValueError):
        about = {}
    listed = about.get("language") or []
    codes = [listed] if isinstance(listed, str) else list(listed)
    if set(map(str, codes)) <= {"multilingual"}:
        if "multilingual" in f"{codes} {Path(name).name} {about.get('base_model')}".lower():
            return True
        codes = ["en"]
    return language in codes


class Embedder:
    """Runs a local ONNX sentence encoder, averaging over windows for a long text."""

    def __init__(self, folder: Path, network: Path) -> None:
        # Unless told before it loads, ONNX Runtime reports on its use to its makers.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._folder = folder
        try:
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            trained = _settings(folder / "sentence_bert_config.json").get("max_seq_length")
            self._pools_first = _settings(folder / "1_Pooling" / "config.json").get(
                "pooling_mode_cls_token"
            )
            window = trained or (tokenizer.truncation and tokenizer.truncation.max_length)
            tokenizer.truncation = tokenizer.padding = None
            self._tokenizer = tokenizer.compile()
            wrapped, bare = self._tokenizer.encode("a").ids, self._pieces("a")
            at = wrapped.index(bare[0])
        except Exception as error:  # neither library has a base class of its own
            raise self._failure(error) from None
        self._before, self._after = wrapped[:at], wrapped[at + len(bare) :]
        self._room = int(window or _USUAL_WINDOW) - len(self._before) - len(self._after)
        self._inputs = {each.name for each in self._session.get_inputs()}
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self.dimensions = len(self._window(bare))

    def _failure(self, error: Exception) -> ExplorerError:
        return ExplorerError(f"The model in {self._folder} cannot be used: {str(error)[:300]}")

    def _pieces(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True
        )
        return list(encoding.ids)

    def _window(self, pieces: list[int]) -> Floats:
        """Run alone: a quantised network's output depends on what else is in the batch."""
        ids = np.array([self._before + pieces + self._after], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        try:
            (states,) = self._session.run([self._output], {n: given[n] for n in self._inputs})[0]
        except Exception as error:
            raise self._failure(error) from None
        if states.ndim == 2:
            states = states[0] if self._pools_first else states.mean(axis=0)
        return states / np.linalg.norm(states)

    def vector(self, text: str, monitor: Monitor) -> Floats:
        """The mean over windows of equal length that cover the text."""
        pieces, total = self._pieces(text), np.zeros(self.dimensions, np.float32)
        windows = -(-len(pieces) // self._room)
        for window in range(windows):
            monitor.check()
            start, end = (len(pieces) * edge // windows for edge in (window, window + 1))
            total += self._window(pieces[start:end]) / windows
        return total


@lru_cache(maxsize=1)
def _loaded(folder: Path, network: Path, version: str) -> Embedder:
    return Embedder(folder, network)


def embedder(name: str, version: str) -> Embedder:
    """A worker keeps the last one loaded."""
    return _loaded(model_folder(name), network_file(name), version)

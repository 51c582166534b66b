"""Finding and fetching sentence-embedding models. Only `download` ever uses the network."""

import re
import shutil
from pathlib import Path
from typing import Any

from explorer.errors import ExplorerError, MissingResource
from explorer.files import patiently
from explorer.monitor import Monitor
from explorer.project.library import models_folder

DEFAULT_MODEL = "minilm"
_DEFAULT_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# In order of preference: a quantised network is a quarter of the size and twice as fast.
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_OTHER_FILES = ("tokenizer.json", "README.md", "sentence_bert_config.json", "1_Pooling/config.json")
_REPOSITORY = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*", re.ASCII)


def is_hub_name(name: str) -> bool:
    """Whether the name is the default model's or has the form OWNER/NAME."""
    return name == DEFAULT_MODEL or bool(_REPOSITORY.fullmatch(name))


def repository(name: str) -> str | None:
    """None for a folder."""
    if name == DEFAULT_MODEL:
        return _DEFAULT_REPOSITORY
    return name if is_hub_name(name) and not Path(name).exists() else None


def _place(name: str) -> Path:
    hub = repository(name)
    return models_folder() / hub.replace("/", "--") if hub else Path(name)


def needs_download(name: str) -> bool:
    """Whether the name is that of a hub model which is not on this computer yet."""
    return repository(name) is not None and not _place(name).is_dir()


def network_file(name: str) -> Path:
    """The path of the model's ONNX file, quantised if possible; refused if it is absent."""
    if needs_download(name):
        raise MissingResource(
            f"{repository(name)} is not on this computer yet.", "embeddings", name
        )
    folder = _place(name)
    found = [folder / file for file in NETWORKS if (folder / file).is_file()]
    if not found or not (folder / "tokenizer.json").is_file():
        raise ExplorerError(
            f"{name} is neither {DEFAULT_MODEL}, nor a hub repository as OWNER/NAME, nor a folder "
            "that holds tokenizer.json and model.onnx."
        )
    return found[0]


def model_folder(name: str) -> Path:
    """The folder of a model's files; refused unless it holds a network and a tokenizer."""
    network_file(name)
    return _place(name)


def _reporting(title: str, monitor: Monitor) -> Any:
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[misc]
        done = 0

        def __init__(self, *_: Any, total: int | None = None, **__: Any) -> None:
            super().__init__(total=total, disable=True)

        def update(self, amount: int = 1) -> None:
            self.done += amount
            monitor.progress(f"Downloading {title}", self.done, self.total or 0)

    return Progress


def download(name: str, monitor: Monitor) -> None:
    """The folder gets its name only when it is whole."""
    if not needs_download(name) or not (hub := repository(name)):
        return
    from filelock import FileLock
    from huggingface_hub import hf_hub_download, list_repo_files

    folder = _place(name)
    draft = folder.with_name(f".{folder.name}.partial")
    revision = _DEFAULT_REVISION if hub == _DEFAULT_REPOSITORY else None
    monitor.progress(f"Connecting for {hub}")
    try:
        present = list_repo_files(hub, revision=revision)
        networks = [file for file in NETWORKS if file in present][:1]
        if not networks or "tokenizer.json" not in present:
            raise ExplorerError(f"{hub} lacks an ONNX network or tokenizer.json. Choose another.")
        wanted = [f for f in present if f in _OTHER_FILES or f.startswith(networks[0])]
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(draft.with_suffix(".lock")):
            for file in wanted if needs_download(name) else ():
                progress = _reporting(hub, monitor)
                hf_hub_download(hub, file, revision=revision, local_dir=draft, tqdm_class=progress)
            if needs_download(name):
                shutil.rmtree(draft / ".cache", ignore_errors=True)
                patiently(draft.rename, folder)
    except ExplorerError:
        raise
    except Exception as error:  # the hub's client passes on those of whichever HTTP library it uses
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise ExplorerError(
            f"{hub} could not be fetched ({cause}). Without a connection, copy the model's files "
            "from another computer and choose their folder."
        ) from None

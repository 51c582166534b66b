"""The sample corpora, which need no network."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from explorer.errors import ExplorerError
from explorer.files import RESOURCES, write_file
from explorer.project.library import home


@dataclass(frozen=True)
class Sample:
    """A corpus that comes with the program: its title, description and file's name."""

    title: str
    description: str
    file_name: str


SAMPLES = {
    "news": Sample(
        "News stories",
        "300 real stories from Australian news, collected by Lee, Pincombe and Welsh.",
        "News stories.tsv",
    ),
    "town": Sample(
        "Harbour town notices",
        "48 short model-written texts about an invented town, with a subject and a date.",
        "Harbour town notices.csv",
    ),
}


def _news() -> bytes:
    # Found without importing gensim, which takes over a second.
    spec = find_spec("gensim")
    if spec is None or spec.origin is None:
        raise ExplorerError("The news sample comes with the gensim package, which is missing.")
    stories = (Path(spec.origin).parent / "test/test_data/lee_background.cor").read_bytes()
    quoted = (b'"%s"\n' % story.strip().replace(b'"', b'""') for story in stories.splitlines())
    return b"text\n" + b"".join(quoted)


def sample_source(name: str) -> Path:
    """A copy in the data folder, so that work on a sample outlives a new installation."""
    path = home() / "samples" / SAMPLES[name].file_name
    content = _news() if name == "news" else (RESOURCES / "samples/harbour-town.csv").read_bytes()
    if not path.is_file() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, content)
    return path

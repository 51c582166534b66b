"""The teaching corpora that NLTK distributes, read with their categories and gold annotation."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from explorer.corpus.options import ReadOptions
from explorer.formats import catalogue_faults as faults
from explorer.formats.catalogue_faults import Faults, mended
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.readers import read_file
from explorer.formats.reading import read_files
from explorer.formats.sources import SourceFile
from explorer.monitor import Monitor

Outcomes = Generator[tuple[SourceFile, Contents | Unreadable], None, None]


@dataclass(frozen=True)
class CatalogueEntry:
    """`files` matches the documents' paths; its `id` group and other named groups are fields.

    `categories` names the field that the corpus's cats.txt fills. `faults` are mended on reading.
    """

    title: str
    description: str
    terms: str
    files: str
    kind: str = "txt"
    categories: str = ""
    faults: Faults = ()


CATALOGUE = {
    "brown": CatalogueEntry(
        "Brown Corpus",
        "500 samples of American English from 1961, in 15 genres, with part-of-speech tags.",
        "Francis and Kučera, Brown University. For non-commercial use.",
        r"(?P<id>c[a-z]\d\d)",
        "pos",
        "genre",
        faults.BROWN,
    ),
    "reuters": CatalogueEntry(
        "Reuters-21578",
        "10,788 newswires from 1987 with their topics, split into training and test.",
        "Reuters Ltd. and Carnegie Group. For research only.",
        r"(?P<id>(?P<split>training|test)/\d+)",
        categories="topics",
        faults=faults.REUTERS,
    ),
    "gutenberg": CatalogueEntry(
        "Gutenberg selection",
        "18 books, among them Austen, Melville, Shakespeare and the King James Bible.",
        "Project Gutenberg. In the public domain.",
        r"(?P<id>(?P<author>[a-z]+)-(?P<title>\w+))\.txt",
        faults=faults.GUTENBERG,
    ),
    "inaugural": CatalogueEntry(
        "Inaugural addresses",
        "The inaugural addresses of the presidents of the United States, from 1789.",
        "In the public domain.",
        r"(?P<id>(?P<year>\d{4})-(?P<president>\w+))\.txt",
        faults=faults.INAUGURAL,
    ),
    "movie_reviews": CatalogueEntry(
        "Movie reviews",
        "2,000 film reviews, half positive and half negative.",
        "Pang and Lee. CC BY 4.0.",
        r"(?P<sentiment>neg|pos)/(?P<id>\w+)\.txt",
        faults=faults.MOVIE_REVIEWS,
    ),
    "treebank": CatalogueEntry(
        "Penn Treebank sample",
        "199 Wall Street Journal articles with their tags and parse trees.",
        "University of Pennsylvania and the Linguistic Data Consortium. For non-commercial use.",
        r"combined/(?P<id>wsj_\d+)\.mrg",
        "mrg",
    ),
    "conll2000": CatalogueEntry(
        "CoNLL-2000 chunks",
        "Wall Street Journal sentences with tags and chunks, as a training and a test document.",
        "Tjong Kim Sang and Buchholz; the text is from the Penn Treebank. No licence is stated.",
        r"(?P<id>(?P<split>train|test))\.txt",
        "conll",
        faults=faults.CONLL2000,
    ),
}


def catalogued_as(source: Path) -> str | None:
    """A corpus is known by its place, corpora/NAME or corpora/NAME.zip, as NLTK lays it out."""
    name = source.name.removesuffix(".zip")
    is_packed = source.suffix == ".zip" or (source / "README").is_file()
    return name if name in CATALOGUE and source.parent.name == "corpora" and is_packed else None


def _source_of(file: SourceFile) -> Path:
    path = Path(file.path)
    return path if file.is_source else path.parents[file.name.count("/")]


def _members(name: str, files: Sequence[SourceFile]) -> dict[str, str | bytes | Unreadable]:
    from explorer.formats.archives import members

    if not files[0].is_source:
        return {file.name: file.path for file in files if not file.problem}
    return {m.file.name.removeprefix(f"{name}/"): m.data for m in members(files[0])}


def _content(origin: str | bytes) -> bytes:
    return Path(origin).read_bytes() if isinstance(origin, str) else origin


def _categories(listing: str | bytes | Unreadable) -> dict[str, Cell]:
    if isinstance(listing, Unreadable):
        return {}
    text = _content(listing).decode("latin-1")
    rows = {path: names for path, *names in map(str.split, filter(str.strip, text.splitlines()))}
    is_single = all(len(names) == 1 for names in rows.values())
    return {path: names[0] if is_single else names for path, names in rows.items()}


def _read_entry(
    name: str, files: Sequence[SourceFile], options: ReadOptions, monitor: Monitor
) -> Outcomes:
    entry, members = CATALOGUE[name], _members(name, files)
    categories, options = _categories(members.get("cats.txt", b"")), options.but(read_as=entry.kind)
    for done, (path, origin) in enumerate(members.items()):
        monitor.progress(f"Reading {entry.title}", done, len(members))
        found = re.fullmatch(entry.files, path)
        if isinstance(origin, Unreadable):
            yield replace(files[0], name=path), origin
        elif found:
            contents = read_file(path, mended(_content(origin), entry.faults), options)
            if isinstance(contents, Contents):
                fields = found.groupdict() | (
                    {entry.categories: categories.get(path)} if entry.categories else {}
                )
                contents.columns |= {field: [value] for field, value in fields.items()}
            yield replace(files[0], name=path.rpartition("/")[2]), contents


def read_catalogued(
    files: Sequence[SourceFile], options: ReadOptions, monitor: Monitor
) -> Outcomes:
    """Like `read_files`, but a source from the catalogue is read by its own rules."""
    ordinary: list[SourceFile] = []
    for _, group in groupby(files, lambda file: file.source):
        own = list(group)
        if name := catalogued_as(_source_of(own[-1])):
            yield from read_files(ordinary, options, monitor)
            yield from _read_entry(name, own, options, monitor)
            ordinary = []
        else:
            ordinary += own
    yield from read_files(ordinary, options, monitor)

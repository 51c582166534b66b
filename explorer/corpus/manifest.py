"""A corpus folder's manifest: which indexes it has, and what each was made from."""

import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from explorer.errors import Damaged, ExplorerError
from explorer.files import read_json, write_json

FORMAT = 2
MANIFEST = "manifest.json"
INDEX_NAME = re.compile(r"index-[0-9a-f]{12}")
_OWN_RECORD = "reading.json"
# Beside the current one: enough for a script that compares tokenizers not to index each time.
_OTHER_READINGS = 3


@dataclass(frozen=True)
class Delivery:
    """Sources that came in together, and make one segment of an index.

    `options` are those for reading and preparing; `given` are the ones that `add` was given.
    `stamp` sums up the files' sizes and times, `digest` their content and `reader` our own code.
    """

    sources: tuple[str, ...]
    options: dict[str, Any] = field(default_factory=dict)
    given: dict[str, Any] = field(default_factory=dict)
    stamp: str = field(default="", compare=False)
    digest: str = ""
    reader: str = ""


@dataclass(frozen=True)
class Reading:
    """An index and how it was made. The higher its `sequence`, the later the sources were read."""

    index: str
    options: dict[str, Any]
    deliveries: tuple[Delivery, ...]
    sequence: int = 0


@dataclass(frozen=True)
class Manifest:
    """The first reading is the current one, which the window shows.

    `sources` are where the first delivery is now, and `former` where it was before it moved.
    """

    name: str
    sources: tuple[str, ...]
    readings: tuple[Reading, ...]
    former: tuple[tuple[str, ...], ...] = ()
    format: int = FORMAT

    @property
    def current(self) -> Reading:
        """The reading that the window shows."""
        return self.readings[0]

    @property
    def newest_first(self) -> list[Reading]:
        """The readings in falling order of their sequence numbers."""
        return sorted(self.readings, key=lambda reading: -reading.sequence)

    @property
    def additions(self) -> tuple[Delivery, ...]:
        """The deliveries after the first, as the newest reading has them."""
        return self.newest_first[0].deliveries[1:]

    def reading_with(self, options: dict[str, Any]) -> Reading | None:
        """The reading made with exactly these options, or None."""
        return next((reading for reading in self.readings if reading.options == options), None)

    def including(self, reading: Reading, *, as_current: bool) -> "Manifest":
        """A copy with this reading in place of any with its options; few others are kept."""
        others = [other for other in self.readings if other.options != reading.options]
        leads = as_current or not others or self.current.options == reading.options
        others.insert(0 if leads else 1, reading)
        return replace(self, readings=tuple(others[: 1 + _OTHER_READINGS]))

    def moved_to(self, sources: tuple[str, ...]) -> "Manifest":
        """A copy with new sources, remembering up to ten former places."""
        former = (each for each in (self.sources, *self.former) if each and each != sources)
        return replace(self, sources=sources, former=tuple(former)[:10])


def _paths(stored: Any) -> tuple[str, ...]:
    return tuple(map(str, stored))


def _reading(stored: Any, manifest: Any) -> Reading:
    options = dict(stored["options"])
    if manifest["format"] == 1:
        delivery = Delivery(_paths(manifest["sources"]), stamp=stored["fingerprint"])
        return Reading(stored["index"], options, (delivery,))
    deliveries = (Delivery(**d | {"sources": _paths(d["sources"])}) for d in stored["deliveries"])
    return Reading(stored["index"], options, tuple(deliveries), int(stored["sequence"]))


def _parsed(stored: Any, folder: Path) -> Manifest:
    try:
        if stored["format"] > FORMAT:
            raise ExplorerError(
                f"{folder} was made by a newer Corpus Explorer (format {stored['format']}; this "
                f"one reads up to {FORMAT}). Update the program to open it."
            )
        if not stored["readings"] or not all(
            INDEX_NAME.fullmatch(reading["index"]) for reading in stored["readings"]
        ):
            raise ValueError("it names no index of its own")
        return Manifest(
            str(stored["name"]),
            _paths(stored["sources"]),
            tuple(_reading(reading, stored) for reading in stored["readings"]),
            tuple(map(_paths, stored.get("former", ()))),
            stored["format"],
        )
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged(f"{folder / MANIFEST} is damaged: {error}.") from None


def _from_indexes(folder: Path) -> Manifest | None:
    """Each index holds the manifest that it would have if it were the only one."""
    found = []
    for path in folder.glob(f"index-*/{_OWN_RECORD}"):
        try:
            found.append(_parsed(read_json(path), folder))
        except (OSError, ValueError, Damaged):
            continue
    return max(found, key=lambda manifest: manifest.current.sequence, default=None)


def _from_format_1_indexes(folder: Path) -> Manifest | None:
    readings = []
    for path in sorted(folder.glob("index-*/index.json"), key=lambda p: -p.stat().st_mtime):
        try:
            if "segments" not in (about := read_json(path)):
                readings.append(Reading(path.parent.name, about["options"], (Delivery(()),)))
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return Manifest(folder.stem, (), tuple(readings), format=1) if readings else None


def read_manifest(folder: Path) -> Manifest:
    """One that is missing or cut short is made again from what the indexes say of themselves."""
    try:
        stored = read_json(folder / MANIFEST)
    except (FileNotFoundError, ValueError, RecursionError):
        if restored := _from_format_1_indexes(folder) or _from_indexes(folder):
            return restored
        raise Damaged(f"{folder / MANIFEST} is damaged or missing.") from None
    return _parsed(stored, folder)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Replace the corpus folder's manifest atomically, leaving its indexes alone."""
    write_json(folder / MANIFEST, asdict(manifest))


def write_own_record(index: Path, manifest: Manifest, reading: Reading) -> None:
    """Store an index's own part of the manifest inside it, for rebuilding a lost manifest."""
    write_json(index / _OWN_RECORD, asdict(replace(manifest, readings=(reading,))))

"""The libraries that the program rests on, with their licences as their makers declare them."""

import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

_LICENCE_FILE = re.compile(r"(?i)\.dist-info/.*(licen[cs]e|copying|notice)(?!.*authors)")
_LONGEST_NAME = 60


class Library(NamedTuple):
    """An installed dependency's name, version, licence and licence text."""

    name: str
    version: str
    licence: str
    text: str


def _described(package: metadata.Distribution) -> Library:
    about = package.metadata
    (own,) = about.get_all("License-Expression") or about.get_all("License") or [""]
    kinds = (
        c.rpartition(" :: ")[2]
        for c in about.get_all("Classifier") or ()
        if c.startswith("License")
    )
    name = own if 0 < len(own) <= _LONGEST_NAME else ", ".join(kinds) or "See its text"
    files = (file for file in package.files or () if _LICENCE_FILE.search(str(file)))
    texts = (
        path.read_text("utf-8", "replace")
        for f in files
        if (path := Path(str(f.locate()))).is_file()
    )
    return Library(about["Name"], package.version, name, "\n\n".join(texts) or own or name)


def list_libraries() -> list[Library]:
    """The program's installed dependencies, direct or not, with their licences."""
    found, waiting = dict[str, Library](), ["corpus-explorer"]
    while waiting:
        with suppress(metadata.PackageNotFoundError):  # one for another system
            package = metadata.distribution(waiting.pop())
            if (name := package.metadata["Name"].lower()) not in found:
                found[name] = _described(package)
                needs = (each for each in package.requires or () if "extra ==" not in each)
                waiting += (re.split(r"[^\w.-]", each)[0] for each in needs)
    return [found[name] for name in sorted(found) if name != "corpus-explorer"]

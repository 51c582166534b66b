"""The results that the user has pinned to a corpus's report, each as it was at the time."""

import time
from dataclasses import asdict
from pathlib import Path

from explorer.formats.report_page import Pin
from explorer.project.work_files import WorkFiles


def read_pins(folder: Path) -> dict[str, Pin]:
    """By their stored names, in the report's order."""
    files = WorkFiles(folder)
    pins = sorted(files.latest().catalogue.pins.items())
    return {name: Pin(**files.read(file)[1]) for name, file in pins}


def add_pin(folder: Path, pin: Pin) -> None:
    """Store a result at the end of the corpus's report, as a new version of the user's work."""
    files = WorkFiles(folder)
    with files.editing(f"Pinned “{pin.title}”") as catalogue:
        catalogue.pins[f"{time.time_ns():020}"] = files.store({}, asdict(pin))


def remove_pins(folder: Path, name: str | None = None) -> None:
    """With no name, all of them."""
    with WorkFiles(folder).editing("Unpinned a result" if name else "Cleared the report") as work:
        work.pins = {own: file for own, file in work.pins.items() if name and own != name}

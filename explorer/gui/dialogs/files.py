"""Asking for files and folders without blocking the event loop."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from explorer.formats.readers import SUFFIXES

SOURCE_KINDS = f"Texts and tables ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
_last_folder = Path.home()


def _open(dialog: QFileDialog, chosen: Callable[[list[Path]], object]) -> None:
    def accepted() -> None:
        global _last_folder
        paths = list(map(Path, dialog.selectedFiles()))
        _last_folder = paths[0].parent
        chosen(paths)

    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(accepted)
    dialog.open()


def ask_for_files(
    parent: QWidget, title: str, chosen: Callable[[list[Path]], object], kinds: str = ""
) -> None:
    """With `kinds`, a name filter, several files may be chosen."""
    dialog = QFileDialog(parent.window(), title, str(_last_folder), kinds)
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if kinds else modes.ExistingFile)
    _open(dialog, chosen)


def ask_for_folder(parent: QWidget, title: str, chosen: Callable[[list[Path]], object]) -> None:
    """Open a folder chooser without blocking, and pass the choice to a callback in a list."""
    dialog = QFileDialog(parent.window(), title, str(_last_folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _open(dialog, chosen)


def ask_where_to_save(
    parent: QWidget, name: str, kinds: Mapping[str, str], chosen: Callable[[Path], object]
) -> None:
    """`kinds` maps suffixes to descriptions. The chosen kind's suffix completes a bare name."""
    filters = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    dialog = QFileDialog(parent.window(), "Export", str(_last_folder), ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(filters[text]))
    dialog.selectFile(re.sub(r"[\W_]+", " ", name).strip()[:80])
    _open(dialog, lambda paths: chosen(paths[0]))

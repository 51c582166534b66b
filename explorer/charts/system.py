"""Loading Qt, with a message that names the package if a system library is missing."""

import ctypes
import os
import re
import sys
from importlib import import_module

from explorer.errors import ExplorerError

_MISSING = re.compile(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open shared object")


def advice_for(error: str) -> str:
    """Debian names a package after its library's file."""
    if not (found := _MISSING.search(error)):
        return f"Qt cannot be loaded: {error}"
    name, version = found[1].lower().replace("glib-2", "glib2"), found[2]
    package = f"{name}{'-' * name[-1].isdigit()}{version}"
    file = f"{found[1]}.so.{version}"
    return (
        f"The system library {file} is missing. On Debian or Ubuntu: apt install {package}. "
        f"On Fedora: dnf install '{file}()(64bit)'."
    )


def require_qt(*, for_window: bool = False) -> None:
    """Qt itself would abort where its plugin for the screen cannot be loaded."""
    try:
        import_module("PySide6.QtWidgets")
        chosen = os.environ.get("QT_QPA_PLATFORM") or (
            "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
        )
        if for_window and sys.platform == "linux" and chosen == "xcb":
            from PySide6.QtCore import QLibraryInfo

            plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
            ctypes.CDLL(f"{plugins}/platforms/libqxcb.so")
            if not os.environ.get("DISPLAY"):
                raise ExplorerError(
                    "There is no screen for the window. `corpus-explorer run` needs none."
                )
    except (ImportError, OSError) as error:
        raise ExplorerError(advice_for(str(error))) from None

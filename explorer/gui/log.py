"""The log file: the program's own faults, for whoever reports one. It is never sent anywhere."""

import faulthandler
import logging
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from typing import Any

from PySide6.QtCore import qInstallMessageHandler

from explorer.project.library import log_file
from explorer.version import __version__

_MOST_BYTES = 1_000_000


def start_logging(tell: Callable[[str], object]) -> None:
    """`tell` is given a message when the window's own code fails."""
    logger = logging.getLogger("explorer")

    def failed(kind: Any, error: BaseException, trace: Any) -> None:
        logger.error("The window failed", exc_info=error)
        tell(f"The program made a mistake: {error!r}. Help · Show the log has the details.")

    with suppress(OSError):  # a data folder that cannot be written to
        log_file().parent.mkdir(parents=True, exist_ok=True)
        logger.addHandler(file := RotatingFileHandler(log_file(), "a", _MOST_BYTES, 1, "utf-8"))
        file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        if file.stream is not None:
            faulthandler.enable(file.stream)
    if sys.stderr:
        logger.addHandler(terminal := logging.StreamHandler())
        terminal.setLevel(logging.WARNING)
    logger.setLevel(logging.INFO)
    logger.info(
        "Corpus Explorer %s, Python %s, %s",
        __version__,
        platform.python_version(),
        platform.platform(),
    )
    qInstallMessageHandler(lambda kind, place, text: logger.warning("Qt: %s", text))
    sys.excepthook = failed

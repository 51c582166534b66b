"""Runs code in a process whose file system behaves as another does, by their documentation.

On Windows a mapped file cannot be deleted, replaced or cut, nor its folder renamed, and a scanner
may hold any new file for a moment. There are no hard links on FAT.
"""

import errno
import os
import subprocess
import sys
from pathlib import Path

from explorer import ExplorerError, open_corpus

_CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link", "os.truncate")


def _paths(event, arguments):
    if event in ("os.rename", "os.link"):
        return [os.fsdecode(path) for path in arguments[:2]]
    path, folder = os.fsdecode(arguments[0]), arguments[-1]
    is_relative = event != "os.truncate" and isinstance(folder, int) and folder >= 0
    return [os.path.join(os.readlink(f"/proc/self/fd/{folder}"), path) if is_relative else path]


def _read_only(inside):
    def hook(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
        if writes and not isinstance(arguments[0], int):
            path = os.fsdecode(arguments[0])
        elif event in _CHANGES:
            path = _paths(event, arguments)[-1]
        else:
            return
        if path.startswith(inside):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), path)

    return hook


def _in_use(path):
    error = PermissionError(errno.EACCES, "It is being used by another process", path)
    error.winerror = 32
    return error


def _windows(inside):
    scanned = set()

    def hook(event, arguments):
        if event not in ("os.rename", "os.remove", "os.truncate"):
            return
        mapped = [
            line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()
        ]
        for path in (path for path in _paths(event, arguments) if path.startswith(inside)):
            if any(each == path or each.startswith(path + os.sep) for each in mapped):
                raise _in_use(path)
        source = _paths(event, arguments)[0]
        if event == "os.rename" and ".result" not in source and source not in scanned:
            scanned.add(source)
            raise _in_use(source)

    return hook


def _fat(inside):
    def hook(event, arguments):
        if event == "os.link":
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    return hook


def run_on(system, inside, code):
    """Returns the lines that the code prints. It has `open_corpus` and `refusal`."""
    done = subprocess.run(
        [sys.executable, __file__, system, inside, code], capture_output=True, text=True
    )
    assert not done.returncode, done.stderr
    return done.stdout.splitlines()


def refusal(action, *arguments):
    try:
        action(*arguments)
    except ExplorerError as error:
        return error
    return "not refused"


if __name__ == "__main__":
    sys.addaudithook(
        {"read-only": _read_only, "windows": _windows, "fat": _fat}[sys.argv[1]](sys.argv[2])
    )
    exec(sys.argv[3], {"open_corpus": open_corpus, "refusal": refusal})

"""Run as a script: does one job again and again, killed one file operation later each time."""

import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

from explorer import open_corpus
from explorer.corpus.identification import load_identifier
from explorer.formats.sources import reader_version

EVENTS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate", "os.link"}
JOBS = {
    "import": lambda source, folder: open_corpus(source, to=folder, replace=True, language="en"),
    "save": lambda source, folder: open_corpus(folder).set_field("mine", "new"),
    "add": lambda source, folder: open_corpus(folder).add(source),
    "migrate": lambda source, folder: open_corpus(folder),
}


def die_at(step, inside):
    steps = count()

    def hook(event, arguments):
        if event in EVENTS and inside in str(arguments[0]) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


def kill_at_each_step(job, source, start, out):
    """Returns the folders that were left, the last of them by a job that ended."""
    script = [sys.executable, __file__, job, source, start, out]
    report = json.loads(subprocess.run(script, capture_output=True, check=True).stdout)
    assert (report["status"], report["kills"] > 15) == (0, True)
    return [out / str(step) / "a.corpus" for step in range(report["kills"] + 1)]


if __name__ == "__main__":
    job, source, start, out = sys.argv[1], *map(Path, sys.argv[2:])
    # Loaded once, and not in every child.
    import pandas  # noqa: F401

    reader_version()
    load_identifier()
    for step in count():
        (place := out / str(step)).mkdir(parents=True)
        if start.exists():
            shutil.copytree(start, place / "a.corpus")
        if not (child := os.fork()):
            die_at(step, str(place))
            JOBS[job](source, place / "a.corpus")
            os._exit(0)
        if not os.WIFSIGNALED(status := os.waitpid(child, 0)[1]):
            print(json.dumps({"kills": step, "status": status}))
            break

"""Run as a script: does one job again and again, killed one file operation later each time."""

import json
import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

from explorer import open_corpus

EVENTS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate"}
JOBS = {
    "import": lambda source, folder: open_corpus(source, to=folder, language="en"),
    "save": lambda source, folder: open_corpus(folder).set_field("mine", "new"),
}


def die_at(step, inside):
    steps = count()

    def hook(event, arguments):
        if event in EVENTS and inside in str(arguments[0]) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


if __name__ == "__main__":
    job, source, start, out = sys.argv[1], *map(Path, sys.argv[2:])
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

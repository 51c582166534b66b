"""Adding documents, recognising them again and sharing, beside the import of the same corpus.

Usage: editing.py FOLDER, where FOLDER holds mixed-x10.jsonl. Each step has a fresh process.
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path

from measuring import Report, in_fresh_process, medians, seconds


def importing(source: str) -> dict[str, float]:
    from explorer import open_corpus

    time = seconds(lambda: open_corpus(source))
    open_corpus(source).set_field("mine", "yes")
    return {"import": time}


def adding(source: str, wave: str) -> dict[str, float]:
    from explorer import open_corpus

    return {"add": seconds(lambda: open_corpus(source).add(wave))}


def rereading(source: str) -> dict[str, float]:
    from explorer import open_corpus

    time = seconds(lambda: open_corpus(source))
    return {"again": time, "labelled": open_corpus(source).count("mine = yes")}


def sharing(source: str, shared: str) -> dict[str, float]:
    from explorer import open_corpus

    time = seconds(lambda: open_corpus(source).share(shared))
    return {"share": time, "receive": seconds(lambda: open_corpus(shared))}


def _write(path: Path, rows: list[dict[str, str]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def _once(rows: list[dict[str, str]], folder: Path, *, is_last: bool) -> dict[str, float]:
    os.environ["CORPUS_EXPLORER_HOME"] = str(folder / "home")
    # The wave has words of its own, so that the vocabulary grows.
    wave = [row | {"text": row["text"].replace("tion ", "tionn ")} for row in rows[::100]]
    source = _write(folder / "source.jsonl", rows)
    figures = in_fresh_process("editing.py", "importing", source)
    figures |= in_fresh_process("editing.py", "adding", source, _write(folder / "wave.jsonl", wave))
    if is_last:
        shuffled = random.Random(1).sample(rows, len(rows))
        for number, row in enumerate(shuffled):
            shuffled[number] = row | {
                "id": number,
                "text": row["text"] + " Sic." * (not number % 100),
            }
        figures |= in_fresh_process("editing.py", "rereading", _write(source, shuffled))
        figures |= in_fresh_process("editing.py", "sharing", source, folder / "shared.zip")
    return figures


def compare(folder: Path, report: Report) -> None:
    with (folder / "mixed-x10.jsonl").open(encoding="utf-8") as file:
        rows, runs = list(map(json.loads, file)), []
    for is_last in (False, False, True):
        with tempfile.TemporaryDirectory() as scratch:
            runs.append(_once(rows, Path(scratch), is_last=is_last))
    times = runs[-1] | medians(runs)
    report.within("Adding 1% / import", times["add"], times["import"], 0.1)
    report.within("Sorted, renumbered, 1% edited / import", times["again"], times["import"], 1.5)
    report.over("  share that keeps its label", times["labelled"] / len(rows), 0.99)
    report.within("Sharing / import", times["share"], times["import"], 1)
    report.within("Opening the shared file / import", times["receive"], times["import"], 1.5)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (importing, adding, rereading, sharing)}
    if sys.argv[1] in steps:
        print(json.dumps(steps[sys.argv[1]](*sys.argv[2:])))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)

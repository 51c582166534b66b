"""Adding documents, recognising them again and sharing, beside the import of the same corpus.

Usage: editing.py FOLDER, where FOLDER holds mixed-x10.jsonl. Each step has a fresh process.
"""

import json
import os
import random
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from measuring import Report, in_fresh_process, medians, run_script, seconds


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
                "text": row["text"] + (" Sic." if not number % 100 else ""),
            }
        figures |= in_fresh_process("editing.py", "rereading", _write(source, shuffled))
        figures |= in_fresh_process("editing.py", "sharing", source, folder / "shared.zip")
    return figures


def _corrected(text: str, draw: random.Random) -> str:
    place, length = draw.randrange(len(text)), draw.choice([1, 1, 3, 6])
    return text[:place] + "".join(draw.choices(text, k=length)) + text[place + length :]


def _outcomes(texts: list[str], folder: Path, *, has_cells: bool) -> Counter[str]:
    """A tenth of the rows are deleted, a tenth are corrected, as many come, and all are sorted."""
    from explorer import open_corpus
    from explorer.algorithms.strings import strings
    from explorer.project.work import set_values

    draw = random.Random(1)
    texts = draw.sample(texts, min(len(texts), 3000))
    cells = [{"ward": draw.choice("NESW"), "age": draw.randint(18, 80)} for _ in texts]

    def opened(rows: dict[int, str]) -> Any:
        lines = [
            {"text": text} | ({"id": number} | cells[row] if has_cells else {})
            for number, (row, text) in enumerate(rows.items())
        ]
        return open_corpus(_write(folder / "rows.jsonl", lines), language="en")

    known = len(texts) * 9 // 10
    labels = strings(map(str, range(known)))
    set_values(opened(dict(enumerate(texts[:known]))).ref, "row", labels, np.arange(known))
    kept = draw.sample(range(known // 10, len(texts)), len(texts) - known // 10)
    edited = set(range(known // 10, known // 5))
    corpus = opened(
        {row: _corrected(texts[row], draw) if row in edited else texts[row] for row in kept}
    )
    found = corpus.run("documents")["documents"].column("row").to_pylist()
    outcomes = Counter(deleted=known // 10, edited=len(edited))
    for row, label in zip(kept, found, strict=True):
        outcomes["wrong"] += label not in (None, str(row))
        outcomes["followed"] += row in edited and label == str(row)
    return outcomes


def _recognising(folder: Path, report: Report) -> None:
    themes = Path(__file__).resolve().parents[2] / "shared" / "data" / "themes"
    names = ("banking77", "stackoverflow", "sib200-jpn", "sib200-rus", "snippets")
    paths = [
        *(themes / f"{name}.csv.gz" for name in names),
        folder / "reuters8.csv",
        folder / "reviews.csv",
    ]
    for has_cells in (False, True):
        total = Counter[str]()
        for path in paths:
            texts = (" ".join(text.lower().split()) for text in pd.read_csv(path).text)
            with tempfile.TemporaryDirectory() as home:
                os.environ["CORPUS_EXPLORER_HOME"] = home
                total += _outcomes(list(dict.fromkeys(texts)), Path(home), has_cells=has_cells)
        print("With two fields:" if has_cells else "Texts alone:", dict(total))
        report.over("  corrections followed", total["followed"] / total["edited"], 0.9)
        report.under(
            "  wrong matches per deleted row", 100 * total["wrong"] / total["deleted"], 0.5, "%"
        )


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
    _recognising(folder, report)


if __name__ == "__main__":
    run_script(compare, importing, adding, rereading, sharing)

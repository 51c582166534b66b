"""Annotating Brown against spaCy in one process, and showing one document.

Usage: grammar.py FOLDER, which holds brown. Needs a screen, and downloads the model.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import Report, in_fresh_process, seconds

MODEL = "en_core_web_sm"


def _loaded() -> object:
    import spacy

    from explorer.project.spacy_models import require_model

    return spacy.load(require_model(MODEL).folder)


def peer(source: str) -> dict[str, float]:
    """Larger batches are no more than 3% faster, and take far more memory."""
    texts = [path.read_text(encoding="utf-8") for path in sorted(Path(source).rglob("*.txt"))]
    return {"seconds": seconds(lambda: sum(map(len, _loaded().pipe(texts, batch_size=8))))}


def ours(source: str, mode: str) -> dict[str, float]:
    from explorer import open_corpus

    with tempfile.TemporaryDirectory() as folder:
        corpus = open_corpus(source, to=Path(folder, "brown.corpus"))
        return {"seconds": seconds(lambda: corpus.annotate(tags_only=mode == "tags"))}


def viewing(source: str) -> dict[str, float]:
    """From choosing a document to its painted tags in a real window, over nine documents."""
    from PySide6.QtCore import QEventLoop
    from window import Tour

    from explorer.tasks.opening import OpenSources

    tour, nlp = Tour(), _loaded()
    tour.step("opening", lambda: tour.window.opener.open(OpenSources((Path(source),))))
    tour.step("loading", lambda: tour.window.workspace.show_page("tagged-text"))
    page, shown, alone = tour.window.workspace.page, [], []
    for path in sorted(Path(source).rglob("*.txt"))[1::56]:
        page.settled.connect((loop := QEventLoop()).quit)
        start = time.perf_counter()
        page.adopt({"document": path.relative_to(source).as_posix()})
        loop.exec()
        page.chart.canvas.viewport().repaint()
        shown.append(time.perf_counter() - start)
        # A document of over 2,500 tokens is shown in two parts, so the peer reads just the first.
        tokens = page.shown[1]["tokens"]
        gaps = (" " * spaced for spaced in tokens.column("#spaced").to_pylist())
        text = "".join(map(str.__add__, tokens.column("word").to_pylist(), gaps))
        alone.append(seconds(lambda text=text: nlp(text)))
    tour.window.close()
    return {"shown": statistics.median(shown), "alone": statistics.median(alone)}


def compare(folder: Path, report: Report) -> None:
    from explorer.monitor import Monitor
    from explorer.project.spacy_models import download

    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        download(MODEL, Monitor())
        brown = folder / "brown"
        whole, part, tags = (
            in_fresh_process("grammar.py", "ours", source, mode)
            for source, mode in ((brown, "all"), (brown / "news", "all"), (brown, "tags"))
        )
        theirs = in_fresh_process("grammar.py", "peer", brown)
        report.faster("Annotating Brown / nlp.pipe", whole["seconds"], theirs["seconds"], 1.6)
        print(f"  tags only: {tags['seconds']:.1f} s")
        name = f"Peak ({whole['peak'] / 1e9:.2f} GB) / that for an eleventh"
        report.under(name, whole["peak"] / part["peak"], 1.3, "×")
        found = in_fresh_process("grammar.py", "viewing", brown)
        report.within("Showing a document / spaCy", found["shown"], found["alone"], 1.5)


if __name__ == "__main__":
    if sys.argv[1] in ("peer", "ours", "viewing"):
        print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)

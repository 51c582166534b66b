"""A large import beside CWB's, and the lists and searches of the largest corpora.

Usage: scale.py FOLDER, where FOLDER holds mixed-x10.jsonl, mixed-x165.jsonl or both.
CWB's programs are compared if they are on PATH. The billion words need 30 GB in the folder for
temporary files. No result comes from the cache.
"""

import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from measuring import Report, in_fresh_process, run_script, seconds

FOCUS = "source = reviews"
PAGE = {"sort": (), "limit": 50}
# Each with its limit in seconds on a billion words.
WORK: dict[str, tuple[str, dict[str, Any], float]] = {
    "Frequency list": ("frequency", {}, 5),
    "Keywords": ("keywords", {"where": FOCUS}, 5),
    "First page of a rare word": ("concordance", {"query": "quixotic"} | PAGE, 0.1),
    "First page of “the”": ("concordance", {"query": "the"} | PAGE, 0.1),
    "First page of a phrase": ("concordance", {"query": "one of the"} | PAGE, 2),
    "First page of a pattern": ("concordance", {"cql": '"the" ".*ing" "of"'} | PAGE, 2),
    "Collocates of a rare word": ("collocates", {"query": "quixotic"}, 1),
}
SMALL_SCOPE = "label = crude"  # about 1% of the words


def importing(source: str) -> dict[str, float]:
    from explorer import open_corpus

    return {"seconds": seconds(lambda: open_corpus(source))}


def analysing(source: str) -> dict[str, float]:
    from explorer import open_corpus

    times = {"open": seconds(lambda: open_corpus(source))}
    corpus = open_corpus(source)
    index, run = corpus.ref.open(), partial(corpus.run, cache=False)

    def first_page(analysis: str, parameters: dict[str, Any]) -> None:
        table = run(analysis, **parameters)["lines" if analysis == "concordance" else analysis]
        table.take(np.arange(min(len(table), 50))).to_arrow()

    for name, (analysis, parameters, _) in WORK.items():
        times[f"{name}, first"] = seconds(partial(first_page, analysis, parameters))
        times[name] = seconds(partial(first_page, analysis, parameters), 3)
    times["small"] = seconds(partial(first_page, "frequency", {"where": SMALL_SCOPE}), 7)
    small = run("frequency", where=SMALL_SCOPE)["frequency"]
    share = small.numbers("count").sum() / index.word_counts.sum()
    size = sum(path.stat().st_size for path in corpus.ref.folder.rglob("*") if path.is_file())
    return times | {"share": float(share), "bytes": size / len(index.tokens)}


def encoding(source: str) -> dict[str, float]:
    """CWB gets our tokens, with their documents and sentences, and its time leaves that out."""
    from explorer import open_corpus

    index = open_corpus(source).ref.open()
    words, sentences = np.array(index.words.to_pylist(), object), index.sentence_bounds
    with tempfile.TemporaryDirectory() as folder:
        vertical, data = Path(folder, "tokens.vrt"), Path(folder, "data")
        data.mkdir()
        with vertical.open("w", encoding="utf-8") as file:
            for first, last in zip(index.token_bounds[:-1], index.token_bounds[1:], strict=True):
                lines = words[index.tokens[first:last]]
                starts = sentences[slice(*np.searchsorted(sentences, [first + 1, last]))]
                lines = np.insert(lines, starts - first, "</s>\n<s>")
                file.write("<text>\n<s>\n" + "\n".join(lines) + "\n</s>\n</text>\n")
        encode = ["cwb-encode", "-c", "utf8", "-d", data, "-f", vertical, "-R", f"{folder}/peer"]
        commands = [[*encode, "-S", "s", "-S", "text"], ["cwb-makeall", "-r", folder, "PEER"]]
        run = partial(subprocess.run, check=True, capture_output=True)
        return {"seconds": sum(seconds(partial(run, command)) for command in commands)}


def _measured(source: Path, *, with_peer: bool) -> list[dict[str, float]]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        steps = ["importing", "analysing", *["encoding"] * with_peer]
        return [in_fresh_process("scale.py", step, source) for step in steps]


def _small_scope(times: dict[str, float], report: Report) -> None:
    limit = max(times["Frequency list"] / 10, 0.01)
    report.under(f"  of {times['share']:.1%} of the words", times["small"], limit, "s")


def compare(folder: Path, report: Report) -> None:
    if (source := folder / "mixed-x10.jsonl").exists():
        ours, times, *peer = _measured(source, with_peer=bool(shutil.which("cwb-encode")))
        if peer:
            report.faster(
                "Import / cwb-encode, cwb-makeall", ours["seconds"], peer[0]["seconds"], 2
            )
        else:
            report.under("Import, with no CWB to compare", ours["seconds"], float("inf"), "s")
        report.under("  peak memory", ours["own peak"] / 1e9, 1, "GB")
        report.under("  on disk, for each token", times["bytes"], 17, "bytes")
        report.under("Frequency list", times["Frequency list"], WORK["Frequency list"][2], "s")
        _small_scope(times, report)
    if (source := folder / "mixed-x165.jsonl").exists():
        ours, times = _measured(source, with_peer=False)
        report.under("A billion words: import", ours["seconds"], 360, "s")
        report.under("  peak memory", ours["own peak"] / 1e9, 3, "GB")
        report.under("  on disk, for each token", times["bytes"], 17, "bytes")
        report.under("Opening", times["open"], 1, "s")
        for name, (_, _, limit) in WORK.items():
            report.under(name, times[name], limit, "s")
            report.ratio("  the first time in a process", times[f"{name}, first"], times[name])
            if name == "Frequency list":
                _small_scope(times, report)


if __name__ == "__main__":
    run_script(compare, importing, analysing, encoding)

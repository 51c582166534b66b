"""Runs every benchmark. Usage: run.py FOLDER, which holds the benchmark corpora."""

import sys
from pathlib import Path

import classifiers
import clusters
import counts
import files
import grammar
import language
import search
import topics
import window
from measuring import Report

if __name__ == "__main__":
    report = Report()
    for benchmark in (
        counts,
        files,
        search,
        clusters,
        grammar,
        language,
        topics,
        classifiers,
        window,
    ):
        benchmark.compare(Path(sys.argv[1]), report)
    raise SystemExit(report.missed > 0)

"""Importing, counting and concordancing, beside NLTK and Counter.

Usage: counts.py FOLDER, where FOLDER holds mixed.jsonl and mixed-x10.jsonl.
Each import has a fresh process and data folder, and no result comes from the cache.
"""

import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from measuring import Report, in_fresh_process, medians, run_script, seconds

ANALYSES = {
    "frequency": ("frequency", {}),
    "bigrams": ("frequency", {"n": 2}),
    "concordance": ("concordance", {"query": "the", "sort": ["R1", "R2", "R3"]}),
}


def peers(source: str) -> dict[str, float]:
    from nltk import BigramCollocationFinder, ConcordanceIndex, FreqDist
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    tokens: list[str] = []

    def tokenise() -> None:
        # The two steps of word_tokenize, whose trained sentence model needs a download.
        sentences, words = PunktSentenceTokenizer(), NLTKWordTokenizer()
        with open(source, encoding="utf-8") as file:
            for line in file:
                for sentence in sentences.tokenize(json.loads(line)["text"]):
                    tokens.extend(words.tokenize(sentence))
        FreqDist(tokens)

    times = {"import": seconds(tokenise)}
    times["frequency"] = seconds(lambda: Counter(tokens), 3)
    times["bigrams"] = seconds(lambda: BigramCollocationFinder.from_words(tokens))
    index = ConcordanceIndex(tokens, key=str.lower)  # built beforehand, as ours is
    times["concordance"] = seconds(lambda: index.find_concordance("the"))
    return times


def importing(source: str) -> dict[str, float]:
    from explorer import open_corpus

    return {"import": seconds(lambda: open_corpus(source))}


def analysing(source: str, name: str) -> dict[str, float]:
    from explorer import open_corpus

    times = {"reopen": seconds(lambda: open_corpus(source))}
    corpus, (analysis, parameters) = open_corpus(source), ANALYSES[name]
    times[name] = seconds(lambda: corpus.run(analysis, cache=False, **parameters), 5)
    return times


def spelling_out(source: str) -> dict[str, float]:
    """A result holds its lines as ranges of the text. This makes strings of every one."""
    from explorer import open_corpus

    corpus, (analysis, parameters) = open_corpus(source), ANALYSES["concordance"]
    return {
        "lines": seconds(
            lambda: corpus.run(analysis, cache=False, **parameters)["lines"].to_arrow(), 5
        )
    }


def product(source: Path, *, with_lines: bool) -> dict[str, float]:
    imports, figures = [], {}
    for last in (False, False, True):
        with tempfile.TemporaryDirectory() as home:
            os.environ["CORPUS_EXPLORER_HOME"] = home
            imports.append(in_fresh_process("counts.py", "importing", source))
            for name in ANALYSES if last else ():
                figures |= in_fresh_process("counts.py", "analysing", source, name)
                figures[f"{name} peak"] = figures["peak"]
            if last and with_lines:
                figures |= in_fresh_process("counts.py", "spelling_out", source)
    peak = max(run["peak"] for run in imports)
    return figures | {"import": medians(imports)["import"], "import peak": peak}


def compare(folder: Path, report: Report) -> None:
    peer = in_fresh_process("counts.py", "peers", folder / "mixed.jsonl")
    ours = product(folder / "mixed.jsonl", with_lines=True)
    report.faster("Import / NLTK tokens and FreqDist", ours["import"], peer["import"], 12)
    report.faster("Frequency list / Counter", ours["frequency"], peer["frequency"], 10)
    report.faster("Bigrams / NLTK's finder", ours["bigrams"], peer["bigrams"], 20)
    report.faster("Sorted concordance / NLTK's", ours["concordance"], peer["concordance"], 30)
    report.faster("  with every line as a string", ours["lines"], peer["concordance"], 30)
    large = product(folder / "mixed-x10.jsonl", with_lines=False)
    for name in ("import", *ANALYSES):
        report.within(f"Ten times the text: {name}", large[name], ours[name], 12)
        report.under("  peak memory", large[f"{name} peak"] / 1e9, 2, "GB")
    report.within("Ten times the text: reopening / import", large["reopen"], large["import"], 0.05)


if __name__ == "__main__":
    run_script(compare, peers, importing, analysing, spelling_out)

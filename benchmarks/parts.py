"""A scope of parts, beside a scope of documents with the same words.

Usage: parts.py FOLDER, where FOLDER holds mixed-x10.jsonl. Its text becomes 2,000 transcripts with
a million speeches by two speakers. The peer has a document for each speaker of each transcript.
"""

import json
import os
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from measuring import Report, in_fresh_process, medians, run_script, seconds

TRANSCRIPTS, SPEECHES, WORDS = 2000, 500, 20
SPEAKERS = ("Host", "Guest")
ANALYSES = {
    "frequency": ("frequency", {}),
    "bigrams": ("frequency", {"n": 2}),
    "concordance": ("concordance", {"query": "the"}),
    "collocates": ("collocates", {"query": "the"}),
    "keywords": ("keywords", {}),
}


def words_of(source: Path) -> Iterator[str]:
    with source.open(encoding="utf-8") as file:
        for line in file:
            yield from (w for w in json.loads(line)["text"].split() if not set(w) & set("<>&[]()"))


def write_sources(source: Path, transcripts: Path, documents: Path) -> None:
    words = words_of(source)
    transcripts.mkdir()
    with documents.open("w", encoding="utf-8") as file:
        for number in range(TRANSCRIPTS):
            speeches = [" ".join(islice(words, WORDS)) for _ in range(SPEECHES)]
            cues = (
                f"{n // 60:02}:{n % 60:02}.000 --> {n // 60:02}:{n % 60:02}.900\n"
                f"<v {SPEAKERS[n % 2]}>{speech}\n\n"
                for n, speech in enumerate(speeches)
            )
            (transcripts / f"{number:04}.vtt").write_text("WEBVTT\n\n" + "".join(cues), "utf-8")
            for turn, speaker in enumerate(SPEAKERS):
                text = "\n\n".join(speeches[turn::2])
                print(json.dumps({"speaker": speaker, "text": text}), file=file)


def importing(source: str) -> dict[str, float]:
    from explorer import open_corpus

    return {"time": seconds(lambda: open_corpus(source))}


def analysing(source: str, field: str, name: str) -> dict[str, float]:
    """The first answer has to gather the scope's text, which the later ones find done."""
    from explorer import open_corpus

    corpus, (analysis, parameters) = open_corpus(source), ANALYSES[name]
    corpus.run(analysis, where={field: "Host"}, cache=False, **parameters)

    def ask() -> None:
        corpus.run(analysis, where={field: "Guest"}, cache=False, **parameters)

    return {"first": seconds(ask), "later": seconds(ask, 5)}


def compare(folder: Path, report: Report) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        sides = {Path(home, "talks"): "speech.speaker", Path(home, "speakers.jsonl"): "speaker"}
        write_sources(folder / "mixed-x10.jsonl", *sides)
        imports = [in_fresh_process("parts.py", "importing", source)["time"] for source in sides]
        print(f"Importing the transcripts takes {imports[0]:.1f} s, the peer {imports[1]:.1f} s.")
        for name in ANALYSES:
            ours, peer = (
                medians([in_fresh_process("parts.py", "analysing", *side, name) for _ in range(3)])
                for side in sides.items()
            )
            report.within(f"Parts / documents: {name}", ours["later"], peer["later"], 1.5)
            report.within("  just after the scope changes", ours["first"], peer["first"], 1.5)


if __name__ == "__main__":
    run_script(compare, importing, analysing)

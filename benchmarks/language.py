"""Training and scoring a Kneser-Ney trigram model, against NLTK and KenLM.

Usage: language.py FOLDER, which holds brown-train.txt, brown-test.txt and mixed-x10.jsonl.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import Report, in_fresh_process, seconds

AS_GIVEN = {"tokenizer": "whitespace", "sentences": "lines", "language": "en"}


def brown(folder: str) -> dict[str, float]:
    """Ours is timed from the text file, as the peers are."""
    from nltk.lm import KneserNeyInterpolated
    from nltk.lm.preprocessing import padded_everygram_pipeline

    from explorer import open_corpus
    from explorer.project.library import cache_folder

    train, test = Path(folder, "brown-train.txt"), Path(folder, "brown-test.txt")

    def ours() -> None:
        with tempfile.TemporaryDirectory() as place:
            open_corpus(train, to=Path(place, "b.corpus"), **AS_GIVEN).run(
                "language-model", cache=False
            )

    def nltk() -> None:
        sentences = list(map(str.split, train.read_text(encoding="utf-8").splitlines()))
        KneserNeyInterpolated(3).fit(*padded_everygram_pipeline(3, sentences))

    def lmplz() -> None:
        command = ["lmplz", "-o", "3", "-S", "1G", "--text", train, "--arpa", os.devnull]
        subprocess.run(command, check=True, capture_output=True)

    def score() -> None:
        for path in set(cache_folder().iterdir()) - trained:
            path.unlink()
        corpus.run("language-model", test=test)

    corpus, typed = open_corpus(train, **AS_GIVEN), iter(range(100))
    corpus.run("language-model")
    trained = set(cache_folder().iterdir())
    return {
        "from the file": seconds(ours, 5),
        "training": seconds(lambda: corpus.run("language-model", cache=False), 5),
        "scoring": seconds(score, 5),
        "keystroke": seconds(
            lambda: corpus.run("language-model", sentence=f"he drank {next(typed)}"), 9
        ),
        "nltk": seconds(nltk),
    } | ({"lmplz": seconds(lmplz, 5)} if shutil.which("lmplz") else {})


def large(source: str) -> dict[str, float]:
    from explorer import open_corpus

    corpus = open_corpus(source)
    return {"seconds": seconds(lambda: corpus.run("language-model", sentence="strong tea"))}


def compare(folder: Path, report: Report) -> None:
    from explorer import open_corpus

    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        found = in_fresh_process("language.py", "brown", folder)
        report.faster(
            "Trigram model from the file / nltk.lm", found["from the file"], found["nltk"], 20
        )
        if "lmplz" in found:
            report.within("The same / lmplz", found["from the file"], found["lmplz"], 1)
        else:
            print("lmplz is not on PATH, so it is left out.")
        report.within("Scoring the test / training alone", found["scoring"], found["training"], 1)
        print(f"  a typed sentence: {1000 * found['keystroke']:.1f} ms")
        open_corpus(folder / "mixed-x10.jsonl")
        found = in_fresh_process("language.py", "large", folder / "mixed-x10.jsonl")
        report.under(
            f"Tenfold trigram model ({found['seconds']:.0f} s)", found["peak"] / 1e9, 4, "GB"
        )


if __name__ == "__main__":
    if sys.argv[1] in ("brown", "large"):
        print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)

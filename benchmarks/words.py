"""Importing scripts without spaces, beside ICU alone and jieba.

Usage: words.py FOLDER. The texts are made here, from the treebanks in ../shared/data/ud: each
document is a few sentences, with the words of each in a random order.
"""

import gzip
import json
import os
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from measuring import Report, in_fresh_process, medians, run_script, seconds

TREEBANKS = Path(__file__).parents[2] / "shared" / "data" / "ud"
LANGUAGES = {"zh": "Chinese", "ja": "Japanese", "th": "Thai"}
MEGABYTES = 30


def write_corpus(language: str, path: Path) -> None:
    content = gzip.decompress((TREEBANKS / f"{language}_pud-first-300.conllu.gz").read_bytes())
    sentences = [
        [line.split("\t")[1] for line in block.splitlines() if line[0] != "#"]
        for block in content.decode().strip().split("\n\n")
    ]
    random = Random(1)
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < MEGABYTES * 1e6:
            chosen = random.sample(sentences, 12)
            text = " ".join("".join(random.sample(words, len(words))) for words in chosen)
            print(json.dumps({"text": text}, ensure_ascii=False), file=file)


def importing(source: str) -> dict[str, float]:
    from explorer import open_corpus

    with tempfile.TemporaryDirectory() as os.environ["CORPUS_EXPLORER_HOME"]:
        return {"time": seconds(lambda: open_corpus(source))}


def peer(source: str, name: str) -> dict[str, float]:
    """Splitting and counting only, with no sentences and no index."""
    import jieba
    from icu4py.breakers import WordBreaker

    split = jieba.cut if name == "jieba" else lambda text: WordBreaker(text, "")

    def count() -> None:
        with open(source, encoding="utf-8") as file:
            Counter(word for line in file for word in split(json.loads(line)["text"]))

    return {"time": seconds(count)}


def compare(folder: Path, report: Report) -> None:
    for language, name in LANGUAGES.items():
        write_corpus(language, source := folder / f"{language}.jsonl")
        ours = medians([in_fresh_process("words.py", "importing", source) for _ in range(3)])
        alone = in_fresh_process("words.py", "peer", source, "icu")
        report.ratio(f"{name}, {MEGABYTES} MB / ICU and Counter", ours["time"], alone["time"])
        if language == "zh":
            jieba = in_fresh_process("words.py", "peer", source, "jieba")
            report.faster("  / jieba and Counter", ours["time"], jieba["time"], 2)


if __name__ == "__main__":
    run_script(compare, importing, peer)

"""How much of a treebank's closed classes and of its content words a built-in stop list hides.

python benchmarks/stop_lists.py fr_pud-ud-test.conllu de_pud-ud-test.conllu

A file's name starts with its language's code. Its text is tokenised as any other, and a token
counts for a class if all the treebank's words that it overlaps are of that class.
"""

import gzip
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from explorer import open_corpus
from explorer.analyses.stop_lists import stop_words
from explorer.corpus.corpus import Snapshot
from explorer.project.snapshots import snapshot

CLOSED, CONTENT, OTHER = 1, 2, 4
CLASSES = dict.fromkeys(["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"], CLOSED)
CLASSES |= dict.fromkeys(["NOUN", "PROPN", "ADJ", "VERB"], CONTENT)


def written_tokens(path: Path) -> Iterator[tuple[str, str, int]]:
    """Each token as it is spelt, the space after it, and the classes of its words as bits."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    for sentence in data.decode().split("\n\n"):
        rows = [line.split("\t") for line in sentence.split("\n") if line[:1].isdigit()]
        classes, done = {row[0]: CLASSES.get(row[3], OTHER) for row in rows}, 0
        for row in (row for row in rows if "." not in row[0]):
            first, *_, last = map(int, row[0].split("-") * 2)
            if first > done:
                done, own = last, {classes[str(n)] for n in range(first, last + 1)}
                yield row[1], "" if "SpaceAfter=No" in row[9] else " ", sum(own)
        yield "", "\n", 0


def classed_words(
    path: Path, language: str, folder: Path
) -> tuple[Snapshot, Counter[str], Counter[str]]:
    """The treebank's text as a corpus, with counts of its closed-class and its content words."""
    tokens = list(written_tokens(path))
    text = "".join(form + space for form, space, _ in tokens)
    of_byte = np.concatenate(
        [
            np.array([bits] * len(form.encode()) + [0] * len(space), int)
            for form, space, bits in tokens
        ]
    )
    (source := folder / "text.txt").write_bytes(text.encode())
    corpus = snapshot(open_corpus(source, language=language, to=folder / "text.corpus").ref)
    index = corpus.index
    assert index.text_of(0).decode().strip() == text.strip()
    norms, of_code, codes = index.attribute("norm")
    places = np.flatnonzero(index.is_word[index.tokens])
    words = norms.take(of_code[codes[places]]).to_pylist()
    counts: dict[int, Counter[str]] = {CLOSED: Counter(), CONTENT: Counter()}
    for word, start, end in zip(words, index.starts_of(places), index.ends_of(places), strict=True):
        if (bits := int(np.bitwise_or.reduce(of_byte[start:end]))) in counts:
            counts[bits][word] += 1
    return corpus, counts[CLOSED], counts[CONTENT]


def share(counts: Counter[str], words: frozenset[str]) -> float:
    """The part of the tokens that the words account for."""
    return sum(counts[word] for word in words) / counts.total()


def main() -> None:
    """Print a row for each treebank."""
    print("| Treebank | Closed classes hidden | Content words hidden |\n|---|---|---|")
    for path in map(Path, sys.argv[1:]):
        language = path.name.partition("_")[0]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            corpus, closed, content = classed_words(path, language, Path(folder))
            words = stop_words([language], corpus).words
        print(f"| {path.name} | {share(closed, words):.1%} | {share(content, words):.1%} |")


if __name__ == "__main__":
    main()

"""How well a run carries over to documents that it has not seen.

Usage: applying.py [--embeddings=MODEL] FILE…, each a table with the columns text and label.
Up to 3,000 rows are clustered, and the run is applied to up to 1,000 others in another file.
"""

import os
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import normalized_mutual_info_score as nmi

from explorer import open_corpus


def measure(path: Path, folder: Path, embeddings: str) -> dict[str, float]:
    rows = pd.read_csv(path)[["text", "label"]].sample(frac=1, random_state=1)[:4000]
    own, new = rows[: len(rows) * 3 // 4], rows[len(rows) * 3 // 4 :]
    new.to_csv(later := folder / f"later-{path.name}.csv", index=False)
    corpus, name = open_corpus(own, text_column="text"), f"by {Path(embeddings).name or 'words'}"
    made = corpus.run("clusters", embeddings=embeddings, keep=name)
    applied = corpus.run("apply-run", run=name, apply_to=later)
    placed, (test,) = applied["documents"].to_pandas(), (n for n in applied.notes if "test" in n)
    # As many of its own, since NMI rises as a sample shrinks.
    clusters = made["documents"].numbers("cluster")[: len(new)]
    return {
        "clusters": len(corpus.runs[name]),
        "NMI, own": nmi(own["label"][: len(new)], clusters),
        "NMI, new": nmi(placed["label"], placed["cluster"]),
        "test": int(test.partition("%")[0].split()[-1]) / 100,
        "mean confidence": placed["confidence"].mean(),
    }


if __name__ == "__main__":
    model = "".join(word.partition("=")[2] for word in sys.argv[1:] if word.startswith("--"))
    paths = [Path(word) for word in sys.argv[1:] if not word.startswith("--")]
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("CORPUS_EXPLORER_HOME", home)
        table = pd.DataFrame({path.name: measure(path, Path(home), model) for path in paths}).T
    print(table.round(3), table.mean().round(3), sep="\n")

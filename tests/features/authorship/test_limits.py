from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from scipy.sparse import csr_array

from explorer import ExplorerError, open_corpus
from explorer.features.authorship.delta import Norms


@pytest.mark.parametrize("name", ["style-tree", "style-consensus"])
def test_too_many_leaves_are_refused_before_a_table_of_rates_is_tried(themes, monkeypatch, name):
    corpus = open_corpus(themes, language="en")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(ExplorerError, match="A tree of 120 leaves"):
        corpus.run(name)


def test_a_work_too_large_to_hold_out_is_refused(monkeypatch):
    counts = np.random.default_rng(0).integers(1, 9, (100, 10))
    norms = Norms(csr_array(counts), counts.sum(axis=1), np.repeat([0, 1], [90, 10]), 10, 0)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10_000))
    assert len(norms.scaling(without=1).columns) == 10
    with pytest.raises(ExplorerError, match="A table of 90 texts by 10 words"):
        norms.scaling(without=0)

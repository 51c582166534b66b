import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from explorer.algorithms.vectors import unit
from explorer.features.topics import cvb0
from explorer.monitor import Monitor


def drawn(rows, length, alpha, terms=60):
    """Counts from LDA's own story, with the topics and mixtures that gave them."""
    random = np.random.default_rng(2)
    topics, mixtures = random.dirichlet([0.05] * terms, len(alpha)), random.dirichlet(alpha, rows)
    counts = csr_array(random.multinomial(length, mixtures @ topics).astype(np.float32))
    return counts, topics, mixtures


def fitted(counts, k, threads=1, seeded=(), **settings):
    fitting = cvb0.Fitting(**settings)
    return cvb0.lda(counts, unit(counts), k, list(seeded), fitting, 1, Monitor(threads))


def test_a_sweep_is_the_published_update():
    counts, k, alpha, beta = drawn(12, 9, [0.5] * 3, 15)[0], 3, 0.3, 0.05
    groups, cells = np.arange(12) % k, counts.tocoo()
    beliefs = (0.5 * np.eye(k) + 0.5 / k)[groups[cells.row]]
    for cell in [*range(cells.nnz)] * 3:
        others = beliefs * cells.data[:, None]
        others[cell] -= beliefs[cell]
        in_row = others[cells.row == cells.row[cell]].sum(axis=0) + alpha
        in_term = others[cells.col == cells.col[cell]].sum(axis=0) + beta
        chances = in_row * in_term / (others.sum(axis=0) + 15 * beta)
        beliefs[cell] = chances / chances.sum()
    prior = np.full((15, k), beta, np.float32)
    found = cvb0.swept(counts, groups, prior, cvb0.Fitting(alpha, beta, 3), Monitor())
    expected = beliefs * cells.data[:, None]
    assert found.own == pytest.approx(np.eye(12)[cells.row].T @ expected, abs=1e-3)
    assert found.by_term == pytest.approx(np.eye(15)[cells.col].T @ expected, abs=1e-3)


def test_an_uneven_alpha_is_learnt():
    alpha = [0.05, 0.1, 0.2, 0.4]
    found = fitted(drawn(1500, 60, alpha, 200)[0], 4, settled=0.0005)
    assert np.sort(found.priors) == pytest.approx(alpha, rel=0.25)


def test_batches_recover_the_topics_alike_on_any_number_of_cores(monkeypatch):
    counts, topics, mixtures = drawn(3000, 40, [0.1] * 5)
    monkeypatch.setattr(cvb0, "_MOST_ROWS", 100)
    found = fitted(counts, 5)
    ours = linear_sum_assignment(topics @ found.words.T, maximize=True)[1]
    # A hundred rows alone leave errors several times as large.
    assert np.abs(found.words[ours] - topics).sum(axis=1).max() < 0.04
    assert np.abs(found.mixtures[:, ours] - mixtures).mean() < 0.03
    assert (fitted(counts, 5, threads=3).mixtures == found.mixtures).all()
    seeded = fitted(counts, 5, seeded=[topics[3].argsort()[-2:]])
    assert (topics @ seeded.words[0]).argmax() == 3


def test_short_rows_are_inferred_as_they_were_fitted():
    counts = drawn(2000, 5, [0.1] * 5)[0]
    found = fitted(counts, 5, settled=0.001)
    again = cvb0.inferred(counts, found.words, found.priors, Monitor())
    assert np.abs(again - found.mixtures).mean() < 0.005


def test_a_new_process_compiles_nothing():
    counts = drawn(50, 9, [0.5] * 3)[0]
    fitted(counts, 3)
    script = """
import numpy as np, scipy.sparse
from explorer.features.topics import cvb0, cvb0_kernels
from explorer.monitor import Monitor
counts, prior = scipy.sparse.csr_array(np.eye(4, dtype="f4")), np.ones((4, 2), "f4")
cvb0.swept(counts, np.arange(4) % 2, prior, cvb0.Fitting(), Monitor())
print([len(loop.stats.cache_hits) for loop in (cvb0_kernels.sweep, cvb0_kernels.presence)])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.strip() == b"[1, 1]"

import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.sparse import csr_array

from explorer import ExplorerError, open_corpus
from explorer.features.vectors.kernels import glove_steps
from explorer.features.vectors.word_vectors import (
    RARE,
    Stream,
    glove_weights,
    leading_vectors,
    positive_pmi,
)
from explorer.monitor import Monitor
from tests.support import column

SEA = {"harbour", "sail", "anchor", "tide", "wave", "mast", "gull"}


def test_windows_and_ppmi_by_brute_force():
    random = np.random.default_rng(0)
    ids, bounds = random.choice([RARE, *range(6)], 300), np.array([0, 1, 1, 90, 300])
    expected = np.zeros((6, 6))
    for document in np.split(ids, bounds[1:-1]):
        for i, j in np.ndindex(len(document), len(document)):
            if 0 < abs(i - j) <= 3 and min(document[i], document[j]) >= 0:
                expected[document[i], document[j]] += 1 / abs(i - j)
    found = Stream.of(ids, bounds, 6).near(np.arange(6), 1 / np.arange(1, 4), Monitor())
    assert found.toarray() == pytest.approx(expected, rel=1e-5)
    contexts = expected.sum(axis=0) ** 0.75
    pmi = np.log(expected / expected.sum(axis=1, keepdims=True) / (contexts / contexts.sum()))
    assert positive_pmi(found).toarray() == pytest.approx(pmi.clip(0), abs=1e-5)


def test_the_leading_vectors_are_numpys():
    random = np.random.default_rng(0)
    matrix = (random.random((60, 8)) * 0.7 ** np.arange(8) @ random.random((8, 60))).astype("f4")
    found = leading_vectors(csr_array(matrix), 4, 1, Monitor())
    assert np.abs(found) == pytest.approx(np.abs(np.linalg.svd(matrix)[0][:, :4]), abs=1e-3)


def test_leading_vectors_wider_than_a_panel_span_numpys():
    random = np.random.default_rng(0)
    matrix = (random.normal(size=(150, 45)) @ random.normal(size=(45, 120))).astype("f4")
    found, expected = leading_vectors(csr_array(matrix), 45, 1, Monitor()), np.linalg.svd(matrix)[0]
    assert found @ found.T == pytest.approx(expected[:, :45] @ expected[:, :45].T, abs=1e-3)


def test_gloves_step_follows_the_numerical_gradient():
    random = np.random.default_rng(0)
    counts, sides = random.uniform(1, 30, 12), random.normal(size=(2, 4, 4))
    rows, columns = random.integers(0, 4, (2, 12))

    def loss(sides):
        word, context = sides[0, rows], sides[1, columns]
        fit = (word[:, :3] * context[:, :3]).sum(axis=1) + word[:, 3] + context[:, 3]
        return 0.5 * (np.minimum(counts / 10, 1) ** 0.75 * (fit - np.log(counts)) ** 2).sum()

    steps = 1e-5 * np.eye(sides.size).reshape(-1, *sides.shape)
    numerical = [(loss(sides + step) - loss(sides - step)) / 2e-5 for step in steps]
    # With such large sums of squares, AdaGrad is plain descent at a rate of 1e-4.
    vectors, biases = np.zeros((8, 32), np.float32), np.full((8, 2), 1e8, np.float32)
    vectors[:, :3], vectors[:, 16:] = sides[..., :3].reshape(8, 3), 1e8
    biases[:, 0] = sides[..., 3].ravel()
    logs, weights = np.float32(np.log(counts)), np.float32(glove_weights(counts, 10))
    found = glove_steps(
        np.int32(rows), np.int32(columns + 4), logs, weights, vectors, biases, np.float32(1)
    )
    moved = np.column_stack([vectors[:, :3], biases[:, 0]]).reshape(sides.shape)
    assert found == pytest.approx(loss(sides), rel=3e-3)
    assert ((sides - moved) / 1e-4).ravel() == pytest.approx(numerical, rel=0.01, abs=0.02)
    assert not vectors[:, 3:16].any()


@pytest.mark.parametrize(
    "asked",
    [
        {},
        {"raw_counts": True},
        {"document_window": True},
        {"model": "lsa"},
        {"model": "glove", "epochs": 100},
        {"model": "cbow", "epochs": 200},
        {"model": "skip-gram", "epochs": 200, "with_output": True},
    ],
)
def test_words_of_one_theme_are_neighbours(themes, asked):
    answer = open_corpus(themes).run("word-vectors", word="Boat", dimensions=3, **asked)
    assert set(column(answer["neighbours"], "word")[:7]) == SEA


@pytest.mark.parametrize("suffix", [".vec", ".bin", ".txt"])
def test_gensim_reads_a_saved_file_and_gives_the_same_scores(themes, tmp_path, suffix):
    corpus, path = open_corpus(themes), tmp_path / f"vectors{suffix}"
    (pairs := tmp_path / "pairs.tsv").write_text(
        "boat\tsail\t9\nboat\thay\t2\nhay\tbarn\t7\ndrum\ttide\t1\nx\tboat\t5\n"
    )
    (questions := tmp_path / "questions.txt").write_text(
        ": one\nboat sail hay barn\nboat tide drum flute\nx a b c\n"
    )
    asked = {"word": "boat - sail + hay", "pairs": pairs, "analogies": questions}
    answer = corpus.run("word-vectors", dimensions=8, **asked)
    answer.export(path)
    peer = KeyedVectors.load_word2vec_format(
        str(path), binary=suffix == ".bin", no_header=suffix == ".txt"
    )
    words, cosines = zip(*peer.most_similar(["boat", "hay"], ["sail"], topn=20), strict=True)
    for found in (answer, corpus.run("word-vectors", vectors=path, **asked)):
        assert column(found["neighbours"], "word") == list(words)
        assert column(found["neighbours"], "similarity") == pytest.approx(cosines, abs=1e-5)
        assert found["summary"].rows() == [
            {
                "spearman": pytest.approx(peer.evaluate_word_pairs(str(pairs))[1].statistic),
                "pairs_covered": 0.8,
                "accuracy": peer.evaluate_word_analogies(str(questions))[0],
                "analogies_covered": pytest.approx(2 / 3),
            }
        ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1 2\nb 1\n", "line 2 does not hold"),
        ("a 1 2\nb 1.5 2.5 3.5\n", "line 2 does not hold"),
        ("2 2\na 1 2\n\nb 1 nan\n", "line 4 has something"),
        ("3 2\na 1 2\nb 1 3\n", "declares 3 words"),
        ("", "line 1"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(town, tmp_path, text, message):
    (path := tmp_path / "bad.vec").write_text(text)
    with pytest.raises(ExplorerError, match=message):
        town.run("word-vectors", vectors=path)


def test_a_packed_file_with_a_bom_and_windows_lines_loads(town, tmp_path):
    (path := tmp_path / "v.txt.gz").write_bytes(
        gzip.compress("\ufeffSea 1 0\r\nwall 1 1\r\n".encode())
    )
    found = town.run("word-vectors", vectors=path, word="sea")["neighbours"].rows()
    assert [(row["word"], row["similarity"]) for row in found] == [
        ("wall", pytest.approx(0.5**0.5))
    ]


def test_refusals_say_what_to_change(themes):
    corpus = open_corpus(themes)
    with pytest.raises(ExplorerError, match=r"“harbor”.*Did you mean: harbour"):
        corpus.run("word-vectors", word="harbor")
    with pytest.raises(ExplorerError, match="Lower the dimensions"):
        corpus.run("word-vectors", dimensions=100)


def test_axes_kinds_and_mean_vectors(themes):
    corpus = open_corpus(themes)
    asked = {"across": ["hay boat"], "word": ["barn", "drum", "gull"], "dimensions": 3}
    assert (np.diff(corpus.run("word-axes", **asked)["points"].numbers("x")) > 0.3).all()
    kinds = corpus.run("vector-kinds", word=["boat", "sail", "hay"], dimensions=3)["cosines"]
    near, far, _ = kinds.rows()
    assert near["one_hot"] == far["one_hot"] == 0
    assert far["co_occurrence"] < 0.2 < 0.8 < near["co_occurrence"] < near["dense"]
    clusters = corpus.run("clusters", word_vectors="lsa", k=3, labels="theme")
    assert clusters["summary"].value("ari", 0) == 1


def test_words_with_spaces_load_and_a_cut_download_is_named(town, tmp_path):
    (path := tmp_path / "v.txt").write_text("sea 1 0\n. . . 1 1\n")
    assert column(town.run("word-vectors", vectors=path)["neighbours"], "word") == [".\xa0.\xa0."]
    (path := tmp_path / "v.txt.gz").write_bytes(gzip.compress(b"sea 1 0\n" * 50)[:-12])
    with pytest.raises(ExplorerError, match="cut short"):
        town.run("word-vectors", vectors=path)


def test_a_files_vectors_cover_words_that_training_never_saw(corpus_of, tmp_path):
    (path := tmp_path / "v.txt").write_text("fox 1 0\nwolf 1 0.1\nhen 0 1\ngoose 0.1 1\n")
    corpus = corpus_of("fox", "fox", "hen", "hen", "wolf", "goose", kind="aabbab")
    found = corpus.run("classify", word_vectors=path, test="id in (5, 6)")
    assert column(found["documents"], "predicted") == ["a", "b"]
    with pytest.raises(ExplorerError, match="needs 20 at least"):
        corpus.run("word-vectors", model="lsa")

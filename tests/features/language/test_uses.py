from collections import Counter

import numpy as np
import pytest

from explorer import ExplorerError, open_corpus
from explorer.analyses.base import Cell, Request
from explorer.corpus.scope import EVERYTHING
from explorer.engine.runner import Runner
from explorer.features.language.surprise import Surprise
from explorer.monitor import Monitor
from explorer.registry import analysis_named
from explorer.tasks.reading import ReadPage
from tests.support import column

TEA = ["Strong tea."] * 3 + ["Strong men sing.", "Weak tea."]


@pytest.mark.parametrize(
    ("name", "table", "parameters"),
    [
        ("language-model", "words", {"sentence": ["The sea wall is closed.", "A boat", "..."]}),
        ("language-model", "words", {"sentence": ["of the sea wall"], "smoothing": "mle"}),
        ("language-model", "words", {"sentence": ["the sea wall."], "no_boundaries": True}),
        ("next-word", "next", {"prefix": "on the"}),
        ("next-word", "next", {}),
        ("bigram-table", "bigrams", {}),
    ],
)
def test_a_count_opens_as_many_lines(town, name, table, parameters):
    runner, request = (
        Runner(Monitor(), None),
        Request(town.ref, EVERYTHING, analysis_named(name).of(parameters)),
    )
    result, total = runner.answer(request), 0
    for link in (c.name for c in result[table].columns.values() if c.link):
        for row in range(min(len(result[table]), 30)):
            if evidence := request.evidence(Cell(result, table, row, link)):
                total += (lines := len(runner.answer(evidence)["lines"]))
                assert lines == result[table].value(link, row)
    assert total > 5


def test_sampling_follows_the_distribution_its_temperature_and_its_cut(corpus_of):
    corpus = corpus_of(*TEA)

    def drawn(**parameters):
        answer = corpus.run("next-word", order=2, smoothing="mle", samples=1000, **parameters)
        return Counter(column(answer["generated"], "text"))

    assert drawn()["strong tea ."] == pytest.approx(600, abs=50)
    assert drawn(prefix="Strong", temperature=0.5)["Strong tea ."] == pytest.approx(900, abs=35)
    assert drawn(top_k=1) == {"strong tea .": 1000}
    assert drawn(greedy=True) == {"strong tea .": 1}
    assert drawn(length=1).keys() == {"strong …", "weak …"}
    assert drawn(seed=2) == drawn(seed=2, cache=False) != drawn(seed=3)


def test_the_bigram_table_shows_laplaces_adjusted_counts(corpus_of):
    cells = (
        corpus_of(*TEA)
        .run("bigram-table", word=["strong", "tea"], smoothing="laplace")["bigrams"]
        .rows()
    )
    assert [(cell["count"], cell["adjusted"]) for cell in cells[:2]] == [
        (0, 4 / 12),
        (3, pytest.approx(16 / 12)),
    ]


def test_no_text_is_scored_by_a_model_that_saw_it_or_its_copy(corpus_of):
    texts = [f"Word{n} sails on the sea." for n in range(12)]
    corpus = corpus_of(*texts, *texts)
    assert set(column(corpus.run("surprising-sentences")["sentences"], "unknown")) == {1}
    row = corpus.run("perplexity", held_out=0.25)["perplexity"].rows()[0]
    assert (row["unknown"], row["tokens"]) == (6, 6 * 7)
    with pytest.raises(ExplorerError, match="in the training text too"):
        corpus.run("perplexity", test_on="id in (1, 2)")
    mixed = corpus.run("perplexity", test_on="id in (1, 2, 14)")
    assert mixed["perplexity"].value("tokens", 0) == 14
    with pytest.raises(ExplorerError, match="too little text"):
        corpus_of("One sentence only.").run("surprising-sentences")


def test_the_grid_agrees_with_single_models(corpus_of, source_of, town):
    test = source_of("The wind is off the sea.", "A new boat came in.")
    for row in town.run("perplexity", test=test, most_order=3)["perplexity"].rows():
        alone = town.run(
            "language-model", test=test, order=row["order"], smoothing=row["smoothing"]
        )
        assert row["perplexity"] == pytest.approx(alone["summary"].value("perplexity", 0))


def test_each_group_is_best_predicted_by_its_own_model(themes):
    table = open_corpus(themes).run("cross-perplexity", field="theme", order=2)["perplexity"]
    assert np.reshape(column(table, "perplexity"), (3, 3)).argmin(axis=0).tolist() == [0, 1, 2]
    assert set(column(table, "unknown")) == {0}


def test_the_reader_shades_the_word_that_is_out_of_place(corpus_of):
    corpus = corpus_of(
        *(f"The boat sails at {n % 3}. Day {n}." for n in range(20)), "🙂 x. The boat sings at 1."
    )
    request = Request(corpus.ref, EVERYTHING, Surprise())
    page = ReadPage(corpus.ref, 20, highlighted_by=request).run(Runner(Monitor(), None))
    start, end = page.tokens[3 + page.highlighting.strengths[3:].argmax()]
    assert page.text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == "sings"

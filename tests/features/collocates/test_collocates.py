import math
import random
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures
from scipy.stats import chi2_contingency

from explorer.algorithms.association import Contingency
from explorer.analyses.base import Cell, Request
from explorer.corpus.scope_syntax import parse_scope
from explorer.engine.runner import Runner
from explorer.features.collocates.analysis import Collocates
from explorer.features.collocates.phrases import Phrases
from explorer.features.collocates.two_words import CompareCollocates
from explorer.features.keywords.analysis import Keywords
from explorer.monitor import Monitor
from tests.support import column, counts


@pytest.mark.parametrize(
    ("convention", "expected"),
    [
        ("window", (50.304, 5.377, 9.871)),
        ("sketch-engine", (91.706, 8.696, 9.871)),
        ("antconc", (49.633, 5.377, 6.551)),
    ],
)
def test_the_documented_example(convention, expected):
    facts = {"hits": 208, "slots": 2075, "words": 1_025_349}
    table, for_dice = Collocates(convention=convention).window.tables(9, 107, facts)
    assert (table.log_likelihood(), table.mi(), for_dice.log_dice()) == pytest.approx(
        expected, abs=5e-4
    )


@given(*[st.integers(1, 10**6)] * 4)
def test_scores_agree_with_scipy_and_nltk(a, b, c, d):
    table, cells = Contingency.of(a, a + b, a + c, a + b + c + d), [[a, b], [c, d]]
    g = chi2_contingency(cells, correction=False, lambda_="log-likelihood").statistic
    assert table.log_likelihood() == pytest.approx(g, rel=1e-9, abs=1e-6)
    assert table.chi_square() == pytest.approx(
        chi2_contingency(cells, correction=False).statistic, rel=1e-9, abs=1e-6
    )
    marginals = (a, (a + b, a + c), a + b + c + d)
    peers = [
        f(*marginals)
        for f in (BigramAssocMeasures.pmi, BigramAssocMeasures.student_t, BigramAssocMeasures.dice)
    ]
    assert [table.mi(), table.t_score(), table.dice()] == pytest.approx(peers, abs=1e-9)
    assert table.log_ratio() == pytest.approx(math.log2(a / (a + b) / (c / (c + d))), abs=1e-9)


@pytest.mark.parametrize("convention", ["window", "sketch-engine", "antconc"])
@pytest.mark.parametrize("text", ["a " * 30, "a b " * 30, "a a"])
def test_repetitive_text_gives_no_nan(corpus_of, convention, text):
    rows = (
        corpus_of(text)
        .run("collocates", query="a", convention=convention, min_count=1)["collocates"]
        .rows()
    )
    assert rows
    assert None not in [value for row in rows for value in row.values()]


@pytest.mark.parametrize(("query", "left", "right"), [("a", 5, 5), ("a b", 0, 2), (",", 1, 3)])
def test_windows_agree_with_brute_force(corpus_of, query, left, right):
    chance, node = random.Random(left), query.split()
    texts = [chance.choices("aabcdefg,,", k=chance.randint(0, 25)) for _ in range(40)]
    slots = set()
    for number, tokens in enumerate(texts[:30]):
        words = [place for place, token in enumerate(tokens) if token != ","]
        for at in (at for at in range(len(tokens)) if tokens[at : at + len(node)] == node):
            before, after = (
                [p for p in words if p < at][::-1],
                [p for p in words if p >= at + len(node)],
            )
            slots |= {(number, place) for place in before[:left] + after[:right]}
    corpus = corpus_of(*map(" ".join, texts), n=list(range(40)))
    result = corpus.run(
        "collocates", query=query, left=left, right=right, min_count=1, where="n < 30"
    )
    rows = result["collocates"].rows()
    assert {r["item"]: r["count"] for r in rows} == Counter(
        texts[number][place] for number, place in slots
    )
    assert {r["item"]: r["frequency"] for r in rows} == counts(corpus, where="n < 30")
    assert result["summary"].value("slots", 0) == len(slots)


def test_two_words_side_by_side(corpus_of):
    corpus = corpus_of(*["strong tea"] * 3, *["powerful car"] * 2, "strong car")
    rows = corpus.run("compare-collocates", query="strong", other="powerful", min_count=1)[
        "collocates"
    ].rows()
    assert [(r["item"], r["count_a"], r["count_b"]) for r in rows] == [("tea", 3, 0), ("car", 1, 2)]
    assert (rows[0]["log_dice_a"], rows[0]["log_dice_b"]) == (
        pytest.approx(14 + math.log2(6 / 7)),
        None,
    )
    assert rows[1]["leaning"] == pytest.approx(math.log2((2 / 7) / (4 / 5)))


def test_phrases_agree_with_nltk(town):
    words, pairs = counts(town), counts(town, n=2)
    total, score = sum(words.values()), BigramAssocMeasures.likelihood_ratio
    rows = town.run("phrases")["phrases"].rows()
    assert rows[0]["item"] in ("sea wall", "wind farm", "the council")
    for row in rows:
        expected = score(row["count"], tuple(map(words.get, row["item"].split())), total)
        assert row["log_likelihood"] == pytest.approx(expected)
    for row in town.run("phrases", n=3)["phrases"].rows():
        a, b, c = row["item"].split()
        halves = [(words[a], pairs[f"{b} {c}"]), (pairs[f"{a} {b}"], words[c])]
        assert row["mi"] == pytest.approx(
            min(BigramAssocMeasures.pmi(row["count"], h, total) for h in halves)
        )


def evaluated(formula):
    python = re.sub(r"(?<=\d),(?=\d{3})", "", formula.removeprefix("= "))
    python = re.sub(r"√([\d.]+)", r"sqrt(\1)", python).replace("log₂", "log2").replace("ln", "log")
    return eval(
        python.translate(str.maketrans({"×": "*", "−": "-", "²": "**2"})), vars(math).copy()
    )


@pytest.mark.parametrize(
    "analysis",
    [
        Collocates(query="wall"),
        Collocates(query="wall", convention="antconc"),
        CompareCollocates(query="wall", other="council"),
        Phrases(n=3, min_count=2),
        Keywords(smoothing=100),
    ],
    ids=lambda analysis: analysis.name,
)
def test_the_working_as_shown_comes_to_the_score(town, analysis):
    request = Request(town.ref, parse_scope("subject = council"), analysis)
    result = Runner(Monitor(), None).answer(request)
    name, table = next(iter(result.tables.items()))
    scores = [c.name for c in table.columns.values() if c.explained]
    cells = [
        (row, s) for row in (0, len(table) - 1) for s in scores if table.value(s, row) is not None
    ]
    assert len(cells) >= 2
    for row, score in cells:
        explanation, value = (
            analysis.explain(Cell(result, name, row, score)),
            table.value(score, row),
        )
        expected = abs(value) if score == "log_likelihood" else value
        assert evaluated(explanation.steps[2]) == pytest.approx(expected, rel=2e-3, abs=5e-3)
        assert np.sum(explanation.observed) == pytest.approx(np.sum(explanation.expected))


def test_a_collocate_leads_to_the_lines_that_have_it(corpus_of):
    corpus = corpus_of("strong tea", "tea, and strong", "strong and then tea")
    request = Request(
        corpus.ref, parse_scope(""), Collocates(query="tea", left=2, right=2, min_count=2)
    )
    runner = Runner(Monitor(), None)
    result = runner.answer(request)
    row = column(result["collocates"], "item").index("strong")
    near, anywhere = (
        runner.answer(request.evidence(Cell(result, "collocates", row, c)))
        for c in ("count", "frequency")
    )
    assert (sorted(column(near["lines"], "id")), len(anywhere["lines"])) == (["1", "2"], 3)

"""Topics and clusters by a field."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from explorer.analyses.base import Cell

THEMES = (
    ["boat", "net", "tide", "harbour"],
    ["wheat", "barn", "plough", "field"],
    ["vote", "mayor", "tax", "law"],
)


@pytest.fixture
def themed(corpus_of):
    """The first theme gives way to the second, and the third stays as it is."""
    random = np.random.default_rng(1)
    themes = [2 if n % 3 == 0 else int(random.random() < n / 240) for n in range(240)]
    texts = [" ".join(random.choice(THEMES[theme], 30)) for theme in themes]
    return corpus_of(
        *texts,
        year=[1900 + n // 2 for n in range(240)],
        era=["old" if n < 120 else "new" for n in range(240)],
        theme=[("sea", "farm", "town")[theme] for theme in themes],
    )


def by_theme(table):
    names = ("sea", "farm", "town")
    return {
        next(
            n for n, words in zip(names, THEMES, strict=True) if row["name"][:3] in str(words)
        ): row
        for row in table.rows()
    }


@pytest.mark.parametrize("name", ["topic-prevalence", "cluster-prevalence"])
def test_what_changes_and_differs_is_found_and_nothing_else(themed, name):
    over_time = by_theme(themed.run(name, k=3, field="year")["effects"])
    assert over_time["farm"]["low"] < 2 / 3 < over_time["farm"]["high"]
    assert over_time["sea"]["high"] < 0
    assert over_time["sea"]["q"] < 0.001 < 0.05 < over_time["town"]["q"]
    by_era = by_theme(themed.run(name, k=3, field="era")["effects"])
    assert (by_era["sea"]["group"], by_era["farm"]["group"]) == ("old", "new")
    assert by_era["sea"]["q"] < 0.001 < 0.05 < by_era["town"]["q"]


def test_a_clusters_share_has_wilsons_interval_and_leads_to_its_documents(themed):
    answer = themed.run("cluster-prevalence", clustering="theme", field="era")
    for row, cell in enumerate(answer["prevalence"].rows()):
        count = themed.count({"theme": cell["name"], "era": cell["group"]})
        assert (cell["low"], cell["high"]) == pytest.approx(
            proportion_confint(count, 120, method="wilson")
        )
        behind = answer.request.evidence(Cell(answer.result, "prevalence", row, "share"))
        assert themed.count(behind.scope) == count


def test_two_groups_of_topics_are_compared_by_their_documents_shares(themed):
    answer = themed.run("topic-prevalence", k=3, field="era", compare=["old", "new"])
    shares = themed.run("topics", k=3)["mixtures"].numbers("share").reshape(240, 3).astype(float)
    t = stats.ttest_ind(shares[:120], shares[120:]).statistic
    expected = stats.false_discovery_control(2 * stats.t.sf(np.abs(t), 119))
    assert answer["comparison"].numbers("q") == pytest.approx(expected, rel=1e-4)
    assert answer["comparison"].numbers("difference") == pytest.approx(
        shares[:120].mean(0) - shares[120:].mean(0), abs=1e-6
    )


def test_a_cluster_stands_out_in_the_group_that_has_most_of_it(corpus_of):
    """The large group's lead is the surer, and the small one's the greater."""
    sizes = {"large": (400, 160), "small": (40, 22), "other": (400, 20)}
    kinds = [name for name, (size, _) in sizes.items() for _ in range(size)]
    themes = ["sea" if n < held else "farm" for size, held in sizes.values() for n in range(size)]
    corpus = corpus_of(*(f"{theme} word" for theme in themes), kind=kinds, theme=themes)
    answer = corpus.run("cluster-prevalence", clustering="theme", field="kind")
    assert {row["name"]: row["group"] for row in answer["effects"].rows()} == {
        "sea": "small",
        "farm": "other",
    }
    assert {row["group"]: row["documents"] for row in answer["prevalence"].rows()} == {
        n: size for n, (size, _) in sizes.items()
    }

import datetime
import random

import pytest

from explorer import ExplorerError
from explorer.analyses.base import Cell


def groups(corpus, **parameters):
    table = corpus.run("field-values", field="value", **parameters)["groups"]
    return {row["group"]: row["documents"] for row in table.rows()}


def corpus_with(corpus_of, values):
    return corpus_of(*["word"] * len(values), value=values)


def days(first, count, step):
    return [
        str(datetime.date.fromisoformat(first) + datetime.timedelta(n * step)) for n in range(count)
    ]


@pytest.mark.parametrize(
    ("values", "parameters", "first"),
    [
        (list(range(1789, 2025, 4)), {"bin": "auto"}, "1780–1789"),
        (list(range(1789, 2025, 4)), {}, "1789"),
        ([*range(1900, 2000), 9999], {"bin": "auto"}, "1900–1904"),
        (list(range(1, 30)), {"bin": "auto"}, "1"),
        (list(range(-12, 12)), {"bin": 10}, "-20–-11"),
        ([0.1, 0.25, 0.3, 0.39], {"bin": 0.3}, "0.1–0.25"),
        (days("2020-01-01", 400, 2), {"bin": "auto"}, "2020-01"),
        (days("2020-01-01", 100, 1), {"bin": "auto"}, "2019-12-30–2020-01-05"),
        (days("1801-03-04", 100, 700), {"bin": "auto"}, "1800–1809"),
        (days("2020-02-01", 20, 30), {"period": "month", "bin": 3}, "2020-01–2020-03"),
    ],
)
def test_bins_fit_the_data_and_each_leads_to_its_documents(corpus_of, values, parameters, first):
    corpus = corpus_with(corpus_of, values)
    answer = corpus.run("field-values", field="value", **parameters)
    table = answer["groups"]
    assert table.value("group", 0) == first
    assert table.numbers("documents").sum() == len(values)
    for row in range(len(table)):
        behind = answer.request.evidence(Cell(answer.result, "groups", row, "documents"))
        assert corpus.count(behind.scope) == table.value("documents", row)


def test_a_bad_width_is_refused(corpus_of):
    corpus = corpus_with(corpus_of, days("2020-01-01", 3, 1))
    with pytest.raises(ExplorerError, match="whole number of days"):
        groups(corpus, bin=0.5)
    with pytest.raises(ExplorerError, match="auto, or a width above 0"):
        groups(corpus, bin="wide")


@pytest.mark.parametrize(
    "ordered",
    [
        ["Under 18", "18-24", "25–34", "65+", "Prefer not to say"],
        ["Wave 1", "Wave 2", "Wave 10"],
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Don't know"],
        ["Feb", "Apr", "Dec"],
        ["Monday", "Friday", "Sunday"],
        ["low", "medium", "high"],
        ["ash", "elm–oak", "may"],
    ],
)
def test_values_with_an_order_of_their_own_keep_it(corpus_of, ordered):
    values = [value for count, value in enumerate(ordered, 1) for _ in range(count)]
    corpus = corpus_with(corpus_of, random.Random(1).sample(values, len(values)))
    assert list(groups(corpus)) == ordered
    by_hits = (
        corpus.run("breakdown", query="word", by="value")["breakdown"].column("item").to_pylist()
    )
    assert by_hits == (ordered[::-1] if "ash" in ordered else ordered)

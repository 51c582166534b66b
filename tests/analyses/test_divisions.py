import pytest

from explorer.analyses.divisions import likely_divisions, likely_scale
from explorer.corpus.subcorpus import Subcorpus
from explorer.project.snapshots import snapshot

YEARS = [1840, 1852, 1871, 1903]
DAYS = [f"2021-0{month}-09" for month in range(1, 5)]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"author-birth": YEARS, "printed": YEARS}, "printed"),
        ({"Birth year": YEARS, "died": DAYS, "printed": YEARS}, "printed"),
        ({"pages": [1200, 1320, 1500, 1900], "year": YEARS}, "year"),
        ({"words": [9000, 50, 70, 31000], "printed": YEARS}, "printed"),
        ({"file_date": DAYS, "year": YEARS}, "year"),
        ({"scanned": DAYS[:1] * 4, "year": YEARS}, "year"),
        ({"borne": DAYS, "size": [1, 2, 3, 4]}, "borne"),
    ],
)
def test_the_time_is_that_of_the_texts(corpus_of, fields, expected):
    corpus = snapshot(corpus_of("a", "b", "c", "d", **fields).ref)
    assert likely_divisions(Subcorpus.everything(corpus)).time == expected
    assert likely_scale(corpus) == expected

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import ExplorerError
from explorer.corpus import scope
from explorer.corpus.scope_syntax import parse_scope, parse_where
from tests.support import ids

TEXT = st.text(min_size=1) | st.sampled_from(["and", "not", "from", 'a"b', "to"])
SCOPES = st.recursive(
    st.builds(scope.Values, TEXT, st.lists(TEXT, min_size=1).map(tuple))
    | st.builds(scope.Range, TEXT, TEXT, TEXT)
    | st.builds(scope.Compare, TEXT, st.sampled_from(["<", "<=", ">", ">="]), TEXT)
    | st.one_of(*(st.builds(k, TEXT) for k in (scope.Missing, scope.Contains, scope.Saved))),
    lambda parts: (
        st.builds(scope.Not, parts)
        | st.builds(scope.all_of, parts, parts)
        | st.builds(scope.any_of, parts, parts)
    ),
    max_leaves=6,
)


@given(SCOPES)
def test_a_scope_reads_back_from_its_text(expression):
    assert parse_scope(str(expression)) == expression


@pytest.fixture
def corpus(corpus_of):
    return corpus_of(
        *["red fox", "red hen", "owl", "old fox"],
        kind=["a b", "c", None, "ce\u0301"],
        year=[1990, 1995, 2000, None],
        day=["2020-01-31", "2020-02-01", "2021-02-28", None],
        tags=[["x", "y"], ["y"], [], None],
    )


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ('kind = "a b"', "1"),
        ("KIND in (c, cé)", "24"),
        ("kind is missing", "3"),
        ("kind != c", "134"),
        ("year from 1990 to 1995", "12"),
        ("year > 1990 and year <= 2000.0", "23"),
        ("day = 2020", "12"),
        ("day <= 2020-01 or day > 2020", "13"),
        ("day from 2020-02-01 to 2021-02", "23"),
        ("tags = y and not tags = x", "2"),
        ("tags is missing", "34"),
        ("contains 'red f*' or id = 3", "13"),
        ("not (contains fox or contains hen)", "3"),
        ({"year": [1990, 2000], "tags": "x"}, "1"),
        (parse_where(["kind=a b", "kind=c", "year>=1995"]), "2"),
        ({"year": [None, 1995.0]}, "24"),
        ("kind = nothing", ""),
    ],
)
def test_documents_picked(corpus, where, expected):
    assert "".join(ids(corpus, where)) == expected


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("colour = red", "no field “colour”.*kind, year"),
        ("year = soon", "needs a number"),
        ("day > 2020-13", "needs a date"),
        ("kind > a", "holds text"),
        ("kind = a b", "found “b”"),
        ("(kind = c", r"expected “\)”"),
        ("saved other", "no saved scope"),
        ("selection ../../x", "is not stored"),
        ("not " * 5000 + "all", "levels"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_named(corpus, where, cause):
    with pytest.raises(ExplorerError, match=cause):
        corpus.count(where)

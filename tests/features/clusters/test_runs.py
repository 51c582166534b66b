import json

import pytest
from scipy.stats import binomtest

from explorer import ExplorerError, open_corpus
from explorer.analyses.base import Cell, Request
from explorer.cli import main
from explorer.corpus.scope import EVERYTHING
from explorer.corpus.scope_syntax import parse_scope
from explorer.engine.runner import Runner
from explorer.features.clusters.flow import Flow, words_apart
from explorer.monitor import Monitor
from explorer.registry import analysis_named
from tests.support import column, ids, rows_of


@pytest.fixture
def corpus(themes):
    corpus = open_corpus(themes, language="en")
    corpus.run("clusters", k=3, keep="three")
    corpus.run("clusters", k=5, algorithm="agglomerative", keep="five")
    return corpus


def test_a_run_and_its_names_outlast_a_sorted_source(corpus, themes):
    corpus.name_cluster("three", 3, " My  <b>music ")
    music = ids(corpus, "three = 3")
    themes.write_text("".join(themes.read_text().splitlines(keepends=True)[:0:-1]))
    again = open_corpus(themes, language="en")
    assert any("run “three” has values for 1 document no longer" in note for note in again.notes)
    assert ids(again, "three = 3") == [name for name in music[::-1] if name != "d0"]
    assert column(again.run("clusters", clustering="three")["clusters"], "name")[2] == "My <b>music"
    again.run_to_field("three", "mine")
    assert {row["theme"] for row in rows_of(again) if row["mine"] == "My <b>music"} == {"music"}


def test_the_same_request_shows_the_users_names_and_is_kept_once(corpus):
    corpus.run("clusters", k=3)
    corpus.name_cluster("three", 1, "Sea")
    assert column(corpus.run("clusters", k=3, keep="")["clusters"], "name")[0] == "Sea"
    assert list(corpus.runs) == ["three", "five"]
    corpus.name_cluster("three", 1, "")
    assert "," in corpus.runs["three"][0]


@pytest.mark.parametrize("name", ["theme", "FIVE"])
def test_a_name_that_is_taken_is_refused_and_nothing_is_kept(corpus, name):
    with pytest.raises(ExplorerError, match="already"):
        corpus.run("clusters", k=4, keep=name)
    assert list(corpus.runs) == ["three", "five"]


def test_deleting_a_run_deletes_its_column(corpus):
    corpus.delete_run("five")
    assert len(corpus.ref.files.latest().catalogue.run_columns) == 1
    with pytest.raises(ExplorerError, match="Its runs are: “three”"):
        corpus.count("five = 1")


def test_the_command_keeps_and_compares(themes, capsys):
    assert main(["run", "clusters", str(themes), "--k=3", "--keep=mine"]) == 0
    capsys.readouterr()
    assert main(["run", "compare-clusterings", str(themes), "--format=json"]) == 0
    (pair,) = json.loads(capsys.readouterr().out)["pairs"]
    assert pair == {"a": "theme", "b": "mine", "documents": 120, "rand": 1, "ari": 1, "nmi": 1}


@pytest.mark.parametrize(
    ("name", "parameters", "tables"),
    [
        ("clusters", {"k": 5, "algorithm": "agglomerative"}, ["clusters", "make_up", "keywords"]),
        ("cluster-flow", {"field": ["theme", "five", "three"]}, ["ribbons", "groups"]),
        ("cluster-overlap", {}, ["cells"]),
        ("cluster-stability", {"repeats": 1}, ["clusters"]),
    ],
)
@pytest.mark.parametrize("where", ["all", "year > 1930"])
def test_every_count_leads_to_as_many_rows(corpus, name, parameters, tables, where):
    runner, request = (
        Runner(Monitor(), None),
        Request(corpus.ref, parse_scope(where), analysis_named(name).of(parameters)),
    )
    if name == "clusters":
        corpus.run(name, where=where, keep="", **parameters)
    result = runner.answer(request)
    for table in tables:
        link = "count" if table == "keywords" else "documents"
        for row in range(len(result[table])):
            behind = runner.answer(request.evidence(Cell(result, table, row, link)))
            assert len(next(iter(behind.tables.values()))) == result[table].value(link, row)


def test_a_field_with_several_values_or_none_as_a_clustering(corpus_of):
    tags = [["a"], ["a", "b"], ["b", "a"], ["a", "b", "c"], [], ["a"], ["a"]]
    corpus = corpus_of(*"tuvwxyz", tags=tags, other=list("ppqqppp"))
    runner, request = (
        Runner(Monitor(), None),
        Request(corpus.ref, EVERYTHING, Flow(field=("tags", "other"))),
    )
    result = runner.answer(request)
    assert column(result["groups"], "name")[:3] == ["a", "a; b", "a; b; c"]
    scopes = [request.evidence(Cell(result, "groups", row, "documents")).scope for row in range(3)]
    assert [ids(corpus, scope) for scope in scopes] == [["1", "6", "7"], ["2", "3"], ["4"]]
    assert result.notes == ("1 document with no tags left out.",)


def test_moved_documents_and_the_words_that_set_a_ribbon_apart(corpus_of):
    texts = ["red fox", "red fox", "red fox", "red hen hen", "blue jay", "blue jay"]
    corpus = corpus_of(*texts, old=list("aaaabb"), new=list("yyyxxx"))
    moved = corpus.run("cluster-overlap")["moved"].rows()
    assert moved == [{"id": "4", "a": "a", "b": "x", "opening": "red hen hen"}]
    runner, request = Runner(Monitor(), None), Request(corpus.ref, EVERYTHING, Flow())
    result = runner.answer(request)
    row = column(result["ribbons"], "documents").index(1)
    words, against = words_apart(request, Cell(result, "ribbons", row, "documents"), "")
    keywords = runner.answer(words)
    assert (against, keywords.facts["words"]) == ("the rest of “a”", [3, 6])
    assert keywords["keywords"].value("item", 0) == "hen"


@pytest.mark.parametrize("vary", ["seeds", "resamples"])
def test_true_clusters_are_stable_and_needless_ones_are_not(corpus, vary):
    corpus.run("clusters", algorithm="kmeans", k=9, starts=1, keep="nine")
    rows = corpus.run("cluster-stability", field=["three", "nine"], vary=vary, repeats=4)[
        "clusters"
    ].rows()
    assert [row["stability"] for row in rows[:3]] == [1, 1, 1]
    assert min(row["stability"] for row in rows[3:]) < 0.7


def test_a_run_is_not_repeated_on_changed_documents(corpus, themes):
    themes.write_text(themes.read_text().replace("The ", "The oak elm ash ", 50))
    with pytest.raises(ExplorerError, match="have changed since “five”"):
        open_corpus(themes, language="en").run("cluster-stability", field=["five"])


def test_a_strangers_run_opens_no_file(themes, tmp_path):
    (stops := tmp_path / "stops.txt").write_text("the")
    corpus = open_corpus(themes, to=tmp_path / "given.corpus")
    corpus.run("clusters", k=3, stopwords=stops, keep="theirs")
    with pytest.raises(ExplorerError, match="never followed"):
        corpus.run("cluster-stability")


def test_applied_shares_have_wilsons_intervals(corpus):
    corpus.add(["a drum and a flute", "a violin", "a boat", "the barn"])
    for row in corpus.run("apply-run", run="three")["clusters"].rows():
        for prefix, total in (("", 4), ("run_", 120)):
            count = round(row[f"{prefix}share"] * total)
            interval = binomtest(count, total).proportion_ci(method="wilson")
            assert (row[f"{prefix}low"], row[f"{prefix}high"]) == pytest.approx(interval, abs=1e-4)

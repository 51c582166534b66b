"""What every analysis in the registry must do."""

import json
import shlex

import numpy as np
import pytest

from explorer import ExplorerError, open_corpus
from explorer.analyses.base import Cell, Request
from explorer.charts.catalogue import chart_names
from explorer.cli import main
from explorer.corpus.scope_syntax import parse_scope
from explorer.engine.recipes import as_command, as_python
from explorer.engine.runner import Runner
from explorer.errors import Cancelled
from explorer.monitor import Monitor
from explorer.project.samples import sample_source
from explorer.project.work import judge
from explorer.registry import analysis_named, analysis_names
from explorer.tasks.opening import describe

# Values that differ from the defaults, and that a shell or an option parser might trip on.
PARAMETERS = {
    "statistics": {"keep_case": True},
    "compare-groups": {"field": "date", "period": "year"},
    "documents": {"measures": True},
    "field-values": {"field": "date"},
    "duplicates": {"similarity": 0.75},
    "frequency": {"n": 2, "filter": "*e *", "stopwords": "fr"},
    "compare-frequencies": {
        "against": 'contains "won\'t" or subject = council',
        "attribute": "stem",
    },
    "conditional-frequency": {"word": ["sea wall", "-$x;'"], "field": "date"},
    "concordance": {"query": "the sea|wind", "sort": ["L1", "match"]},
    "breakdown": {"cql": '"the"%c [] "of|and"', "by": "date"},
    "dispersion": {"regex": r"\bs\w+", "sample": 40},
    "collocates": {"query": "wall", "left": 2, "convention": "antconc"},
    "compare-collocates": {"query": "wall", "other": "wind", "min_count": 2},
    "phrases": {"n": 3, "min_count": 2},
    "keywords": {"against": "subject = market", "rank_by": "log_ratio"},
    "search": {"query": "storm on the sea-wall", "ranking": "lsa", "dimensions": 5},
    "search-accuracy": {"ranking": ["tfidf", "jaccard"], "k": 3},
    "document-matrix": {"fit_on": "date < 2023", "passage": 10, "min_df": 2},
    "tokens": {"text": '--a "b" `c` $(d)\nend'},
    "annotations": {"model": "en_core_web_sm"},
    "tagged-text": {"spans": "chunk", "tagset": "tag"},
    "dependencies": {"text": "-- It's $5, isn't it?"},
    "constituents": {"trees_from": "dependencies", "sentence": 2},
    "chunking": {"grammar": "NP: {<DT>?<NN.*>+}\nPP: {<IN><NP>}"},
    "spans": {"layer": "chunk"},
    "word-sketch": {"word": "wall", "pos": "NOUN"},
    "annotation-accuracy": {"confuse": "tag"},
    "wordnet": {"word": "sea", "other": "wind"},
    "language-model": {
        "sentence": ["The sea wall.", "-- $x"],
        "smoothing": "interpolation",
        "order": 1,
        "weight": [0.1, 0.9],
    },
    "next-word": {"prefix": "the", "top_k": 5, "samples": 2, "length": 4},
    "bigram-table": {"word": ["the", "sea wall"], "smoothing": "add-k", "add": 0.5},
    "surprising-sentences": {"order": 2, "smoothing": "katz"},
    "perplexity": {"most_order": 2, "methods": ["laplace", "interpolation"]},
    "cross-perplexity": {"order": 2, "field": "subject"},
    "clusters": {"algorithm": "mixture", "min_df": 1, "dimensions": 4, "labels": "subject"},
    "cluster-sweep": {"algorithm": "kmedians", "min_df": 1, "most_k": 3, "starts": 2},
    "dendrogram": {"linkage": "average", "min_df": 1, "characters": 3, "leaves": 6},
    "map": {"min_df": 1, "perplexity": 4, "colour": "date"},
    "compare-maps": {"min_df": 1, "method": "pca", "field": ["subject", "it's --Ward"]},
    "cluster-flow": {"field": ["subject", "it's --Ward", "top down"]},
    "cluster-overlap": {"second": "subject"},
    "compare-clusterings": {},
    "cluster-stability": {"repeats": 2, "field": ["it's --Ward"]},
    "compare-trees": {"first": "top down"},
    "topics": {"k": 3, "min_df": 1, "iterations": 20, "relevance": 0.5, "alpha": 0.2},
    "topic-prevalence": {"model": "nmf", "k": 2, "min_df": 1, "field": "date", "passage": 12},
    "topics-of-text": {"model": "plsa", "k": 2, "iterations": 5, "text": "--the sea wall's $x"},
    "topic-sweep": {"ks": [2, 3], "iterations": 10},
    "compare-topics": {"model": "lsa", "passage": 8, "k": 2},
    "word-vectors": {"word": "the", "min_count": 1, "pairs": "simlex999"},
    "vector-scores": {"model": "glove", "epochs": 1, "min_count": 1},
    "compare-neighbours": {"word": "the", "min_count": 1, "other_model": "skip-gram"},
    "word-map": {"min_count": 1, "top": 40, "document_window": True, "raw_counts": True},
    "word-axes": {"min_count": 1, "across": ["the a"], "model": "cbow", "with_output": True},
    "vector-kinds": {"min_count": 1, "word": ["the", "a"], "window": 2},
    "classify": {"folds": 2, "n": 1, "positive": "harbour", "threshold": 0.25, "statistics": True},
    "class-features": {"model": "naive-bayes", "n": 2, "feature": ['cql:"the" []', "sea*"]},
    "predict": {"labels": "some", "folds": 1, "n": 1, "text": "-- the wall's $x"},
    "compare-classifiers": {"folds": 1, "n": 1, "epochs": 2, "hidden": [4, 3]},
    "learning-curve": {"folds": 1, "n": 1, "model": "rules", "rule": ["wind|rain -> harbour"]},
    "tune-classifier": {"search": "random", "trials": 2, "n": 1},
    "network": {"epochs": 2, "n": 1, "overlay": ["optimiser=sgd hidden=3/2 batch-norm"]},
}
every_analysis = pytest.mark.parametrize("name", analysis_names())


@pytest.fixture
def town(town, tmp_path, name, request):
    """The sample, with one notice repeated so that no analysis comes back empty."""
    source = sample_source("town").read_text(encoding="utf-8")
    (path := tmp_path / "town's $.csv").write_text(
        source + source.splitlines()[-1], encoding="utf-8"
    )
    corpus = open_corpus(path, language="en")
    if "grammar" in analysis_named(name).__module__:
        request.getfixturevalue("nltk_data" if name == "wordnet" else "english")
    if name in ("spans", "word-sketch", "annotation-accuracy"):
        corpus.annotate()
    if name == "annotation-accuracy":
        corpus.export(tmp_path / "town.conllu")
        corpus = open_corpus(tmp_path / "town.conllu", language="en")
    judge(corpus.ref, "sea wall", np.array([0, 13]), True)
    if name == "predict":
        corpus.set_field("some", "sea", where="subject = harbour and date < 2024")
        corpus.set_field("some", "sky", where="subject = weather")
    if "cluster" in name or name in ("compare-maps", "compare-trees"):
        corpus.run("clusters", algorithm="agglomerative", k=3, keep="it's --Ward")
        corpus.run("clusters", algorithm="divisive", k=4, keep="top down")
    return corpus


def tables(answer):
    rows = {name: table.rows() for name, table in answer.tables.items()}
    return json.loads(json.dumps(rows, default=str))


@every_analysis
@pytest.mark.parametrize("where", ["subject = nothing", "date = 2021-01-12"])
def test_an_empty_scope_and_one_document_give_the_same_columns(town, name, where):
    if "classifying" in analysis_named(name).__module__ and town.count(where):
        with pytest.raises(ExplorerError, match="needs two classes"):
            town.run(name, where=where, **PARAMETERS[name])
        return
    usual, narrow = (town.run(name, where=w, **PARAMETERS[name]) for w in (None, where))
    assert {n: t.names for n, t in narrow.tables.items()} == {
        n: t.names for n, t in usual.tables.items()
    }
    assert tables(narrow).keys() == usual.tables.keys()
    assert narrow.result.documents == town.count(where) <= 1


@every_analysis
@pytest.mark.parametrize("texts", [[], [""], ["?!"]])
def test_a_corpus_without_words_gives_a_result_or_a_reason(corpus_of, name, texts, request):
    if "grammar" in analysis_named(name).__module__:
        request.getfixturevalue("nltk_data" if name == "wordnet" else "english")
    try:
        outcome = tables(corpus_of(*texts).run(name))
    except ExplorerError as error:
        outcome = str(error)
        assert "too little" in outcome or any(
            f"no {lack}" in outcome
            for lack in ("fields", "rest", "words", "runs", "tags", "attribute")
        )
    assert outcome


@every_analysis
def test_cancelling_at_any_point_caches_nothing_half_done(town, name):
    class CancelAfter(Monitor):
        checks = float("inf")

        def check(self):
            self.checks -= 1
            if self.checks < 0:
                raise Cancelled

    corpus = open_corpus(town.ref.folder, monitor=(monitor := CancelAfter()))
    cancelled, answer = 0, None
    while answer is None:
        monitor.checks = cancelled
        try:
            answer = corpus.run(name, **PARAMETERS[name])
        except Cancelled:
            cancelled += 1 + cancelled // 10
    assert cancelled
    assert tables(answer) == tables(town.run(name, cache=False, **PARAMETERS[name]))


@every_analysis
def test_the_same_seed_gives_the_same_result_on_any_number_of_cores(town, name):
    first, second = (
        open_corpus(town.ref.folder, monitor=Monitor(threads)).run(
            name, cache=False, seed=7, **PARAMETERS[name]
        )
        for threads in (1, 4)
    )
    assert tables(first) == tables(second)


@every_analysis
def test_every_table_and_chart_exports(town, name, tmp_path, qapp):
    answer = town.run(name, **PARAMETERS[name])
    for table, rows in tables(answer).items():
        answer.export(tmp_path / "table.json", table)
        assert json.loads((tmp_path / "table.json").read_bytes()) == rows != []
    for chart in chart_names(name):
        answer.export(tmp_path / "chart.svg", chart=chart, title=f"The {chart}")
        assert f">The {chart}</text>" in (tmp_path / "chart.svg").read_text(encoding="utf-8")


@every_analysis
@pytest.mark.parametrize("where", ["subject in (harbour, weather)", "not date < 2022"])
def test_the_copied_command_and_script_give_the_same_tables(town, name, where, capsys):
    request = Request(town.ref, parse_scope(where), analysis_named(name).of(PARAMETERS[name]))
    expected = tables(town.run(name, where=where, cache=False, **PARAMETERS[name]))
    command = shlex.split(as_command(request, describe(town.ref), windows=False))
    assert main([*command[1:], "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out) == expected
    exec(as_python(request, describe(town.ref)), script := {})
    assert tables(script["result"]) == expected


@pytest.mark.parametrize(
    "name", ["frequency", "compare-frequencies", "conditional-frequency", "phrases"]
)
@pytest.mark.parametrize("where", ["all", "date > 2022"])
def test_a_count_leads_to_as_many_lines(town, name, where):
    runner = Runner(Monitor(), None)
    request = Request(town.ref, parse_scope(where), analysis_named(name)(attribute="stem"))
    result = runner.answer(request)
    table_name, table = next(iter(result.tables.items()))
    links = [c.name for c in table.columns.values() if c.link and c.digits is None]
    for link in set(links) - {"range"}:
        for row in range(4):
            lines = runner.answer(request.evidence(Cell(result, table_name, row, link)))["lines"]
            assert len(lines) == table.value(link, row)


@pytest.mark.parametrize("name", ["statistics", "compare-groups", "documents"])
def test_a_measure_leads_to_as_many_rows(town, name):
    runner = Runner(Monitor(), None)
    request = Request(
        town.ref, parse_scope("date > 2021"), analysis_named(name).of(PARAMETERS[name])
    )
    result = runner.answer(request)
    table_name, table = next(iter(result.tables.items()))
    for measure in {"documents", "types", "hapaxes"} & set(table.names):
        behind = runner.answer(request.evidence(Cell(result, table_name, 0, measure)))
        assert len(next(iter(behind.tables.values()))) == table.value(measure, 0)

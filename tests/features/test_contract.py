"""What every analysis in the registry must do."""

import json
import math
import re
import shlex
import shutil
import sys

import pytest

from explorer import ExplorerError, open_corpus
from explorer.algorithms import arrays
from explorer.analyses.base import Cell, Request
from explorer.charts.catalogue import chart_names
from explorer.cli import main
from explorer.corpus.scope_syntax import parse_scope
from explorer.engine.recipes import as_command, as_python
from explorer.engine.runner import Runner
from explorer.errors import Cancelled
from explorer.monitor import Monitor
from explorer.project.library import corpora_folder
from explorer.project.samples import sample_source
from explorer.registry import analysis_named, analysis_names
from explorer.tasks.opening import describe
from tests.features.cases import every_case

TINY_SHARD = 100
CASES = every_case()
every_analysis = pytest.mark.parametrize("name", CASES)


def test_every_analysis_has_a_case():
    assert sorted(CASES) == sorted(analysis_names())


@pytest.fixture
def case(name, request):
    for fixture in CASES[name].fixtures:
        request.getfixturevalue(fixture)
    return CASES[name]


@pytest.fixture(scope="module")
def prepared_towns():
    """For each way of preparing the corpus, a library that holds it and its folder's name."""
    return {}


@pytest.fixture
def town(case, prepared_towns, tmp_path_factory):
    """The sample, with one notice repeated so that no analysis comes back empty."""
    if case.prepare not in prepared_towns:
        folder, source = tmp_path_factory.mktemp("town"), sample_source("town").read_text("utf-8")
        (path := folder / "town's $.csv").write_text(source + source.splitlines()[-1], "utf-8")
        corpus = case.prepare(open_corpus(path, language="en"), folder)
        library = shutil.move(corpora_folder(), folder / "library")
        prepared_towns[case.prepare] = library, corpus.ref.folder.name
    library, name = prepared_towns[case.prepare]
    return open_corpus(shutil.copytree(library, corpora_folder()) / name)


def tables(answer):
    rows = {name: table.rows() for name, table in answer.tables.items()}
    return json.loads(json.dumps(rows, default=str))


@every_analysis
@pytest.mark.parametrize("where", ["subject = nothing", "date = 2021-01-12"])
def test_an_empty_scope_and_one_document_give_the_same_columns(town, name, where):
    if (refusal := CASES[name].with_one_document) and town.count(where):
        with pytest.raises(ExplorerError, match=refusal):
            town.run(name, where=where, **CASES[name].parameters)
        return
    usual, narrow = (town.run(name, where=w, **CASES[name].parameters) for w in (None, where))
    assert {n: t.names for n, t in narrow.tables.items()} == {
        n: t.names for n, t in usual.tables.items()
    }
    assert tables(narrow).keys() == usual.tables.keys()
    assert narrow.result.documents == town.count(where) <= 1


@every_analysis
@pytest.mark.parametrize("texts", [[], ["", "?!", "…", "?!"]])
def test_a_corpus_without_words_gives_the_stated_tables_or_reason(corpus_of, name, case, texts):
    corpus = corpus_of(*texts, kind=list("abab")[: len(texts)])
    expected = case.without_words if texts else case.when_empty
    if isinstance(expected, str):
        with pytest.raises(ExplorerError, match=expected):
            corpus.run(name)
        return
    found = tables(corpus.run(name))
    assert {table: len(rows) for table, rows in found.items() if rows} == expected
    for row in (row for rows in found.values() for row in rows):
        assert not any(row.get(count) for count in ("hits", "hapaxes", "total_words"))
        assert all(math.isfinite(value) for value in row.values() if isinstance(value, float))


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
            answer = corpus.run(name, **CASES[name].parameters)
        except Cancelled:
            cancelled += 1 + cancelled // 10
    assert cancelled
    assert tables(answer) == tables(town.run(name, cache=False, **CASES[name].parameters))


def shrink_shards(monkeypatch):
    """Makes the sample many shards, and returns how many each map over shards is then given."""
    counts, whole_map = [], Monitor.map

    def counting_map(monitor, function, shards, message=""):
        counts.append(len(shards))
        return whole_map(monitor, function, shards, message)

    def shrunk(cut):
        return lambda whole, size=TINY_SHARD: cut(whole, min(size, TINY_SHARD))

    monkeypatch.setattr(Monitor, "map", counting_map)
    modules = [module for name, module in sys.modules.items() if name.startswith("explorer.")]
    for cut in (arrays.even_shards, arrays.segment_shards):
        for module in modules:
            if getattr(module, cut.__name__, None) is cut:
                monkeypatch.setattr(module, cut.__name__, shrunk(cut))
    return counts


@every_analysis
def test_the_same_seed_gives_the_same_result_on_any_number_of_cores(town, name, monkeypatch):
    def on(threads):
        corpus = open_corpus(town.ref.folder, monitor=Monitor(threads))
        return tables(corpus.run(name, cache=False, seed=7, **CASES[name].parameters))

    on(1)  # imports all that it uses, so that no module is left with the small shards
    counts = shrink_shards(monkeypatch)
    assert on(1) == on(4)
    assert max(counts) > 4 or name != "frequency"


@every_analysis
def test_every_table_and_chart_exports(town, name, tmp_path, qapp):
    answer = town.run(name, **CASES[name].parameters)
    for table, rows in tables(answer).items():
        answer.export(tmp_path / "table.json", table)
        assert json.loads((tmp_path / "table.json").read_bytes()) == rows != []
    paragraph, _, references = answer.methods.partition("\n\n")
    for year in re.findall(r"[a-zý.] (\d{4})[);]", paragraph):
        assert f"({year})" in references
    data = tmp_path / "drawn.json"
    for chart in chart_names(name):
        answer.export(tmp_path / "chart.svg", chart=chart, title=f"The {chart}", data=data)
        assert f">The {chart}</text>" in (tmp_path / "chart.svg").read_text(encoding="utf-8")
        assert json.loads(data.read_bytes())


@every_analysis
@pytest.mark.parametrize("where", ["subject in (harbour, weather)", "not date < 2022"])
def test_the_copied_command_and_script_give_the_same_tables(town, name, where, capsys):
    request = Request(town.ref, parse_scope(where), analysis_named(name).of(CASES[name].parameters))
    expected = tables(town.run(name, where=where, cache=False, **CASES[name].parameters))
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
        town.ref, parse_scope("date > 2021"), analysis_named(name).of(CASES[name].parameters)
    )
    result = runner.answer(request)
    table_name, table = next(iter(result.tables.items()))
    for measure in {"documents", "types", "hapaxes"} & set(table.names):
        behind = runner.answer(request.evidence(Cell(result, table_name, 0, measure)))
        assert len(next(iter(behind.tables.values()))) == table.value(measure, 0)

import math
from collections import Counter

import conllu
import pytest

from explorer import open_corpus
from explorer.analyses.base import Cell, Request
from explorer.corpus.scope_syntax import parse_scope
from explorer.engine.runner import Runner
from explorer.monitor import Monitor
from explorer.registry import analysis_named
from tests.support import column, counts


def test_a_sketch_equals_a_count_over_the_treebanks_own_file(shared_data):
    path = shared_data / "ud" / "en_ewt-ud-dev.conllu"
    pairs, tags, lemmas = Counter(), Counter(), Counter()
    for sentence in conllu.parse(path.read_text(encoding="utf-8")):
        tokens = {token["id"]: token for token in sentence if isinstance(token["id"], int)}
        tags.update(t["xpos"] for t in tokens.values() if t["form"].lower() == "back")
        lemmas.update(t["lemma"] for t in tokens.values())
        objects = (t for t in tokens.values() if t["deprel"] == "obj")
        pairs.update((tokens[t["head"]]["lemma"], t["lemma"]) for t in objects)
    corpus = open_corpus(path)
    found = Counter()
    for row in corpus.run("word-sketch", word="Back")["tags"].rows():
        found[row["item"]] += row["count"]
    assert found == tags
    rows = [
        r
        for r in corpus.run("word-sketch", word="took")["relations"].rows()
        if r["relation"] == "Objects"
    ]
    assert {r["item"]: r["count"] for r in rows} == {
        o: n for (v, o), n in pairs.items() if v == "take" and o != "_"
    }
    for row in rows:
        totals = sum(n for (verb, _), n in pairs.items() if verb == "take") + lemmas[row["item"]]
        assert row["log_dice"] == pytest.approx(14 + math.log2(2 * row["count"] / totals))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("spans", {}),
        ("spans", {"layer": "chunk"}),
        ("word-sketch", {"word": "wall"}),
        ("word-sketch", {"word": "be", "pos": "AUX"}),
        ("wordnet", {"word": "harbour"}),
    ],
)
def test_each_count_opens_as_many_lines(town, english, nltk_data, name, parameters):
    town.annotate()
    runner, request = (
        Runner(Monitor(), None),
        Request(town.ref, parse_scope("date > 2021"), analysis_named(name).of(parameters)),
    )
    result, total = runner.answer(request), 0
    for table in (n for n, table in result.tables.items() if "count" in table.columns):
        for row in range(min(len(result[table]), 60)):
            lines = runner.answer(request.evidence(Cell(result, table, row, "count")))["lines"]
            assert len(lines) == result[table].value("count", row)
            total += len(lines)
    assert total > 3


def test_a_span_with_quotes_and_pattern_characters_opens_its_line(tmp_path):
    (path := tmp_path / "a.conll").write_text('"" X B-NP\n\\ X I-NP\n(a|b)* X I-NP\n[ X B-NP\n')
    corpus = open_corpus(path)
    runner, request = (
        Runner(Monitor(), None),
        Request(corpus.ref, parse_scope(""), analysis_named("spans")(layer="chunk")),
    )
    result = runner.answer(request)
    found = [runner.answer(request.evidence(Cell(result, "spans", row, "count"))) for row in (0, 1)]
    assert [len(each["lines"]) for each in found] == [1, 1]


def test_the_layers_serve_collocates_keywords_and_clusters(town, english):
    town.annotate()
    assert "ADP" in column(
        town.run("collocates", query="wall", attribute="pos")["collocates"], "item"
    )
    assert "be" in column(
        town.run("keywords", where="subject = market", attribute="lemma")["keywords"], "item"
    )
    assert len(town.run("clusters", attribute="lemma", k=4)["clusters"]) == 4
    assert sum(counts(town, attribute="pos").values()) == town.run("statistics")["summary"].value(
        "tokens", 0
    )


def test_accuracy_confusion_and_baseline_on_a_case_small_enough_to_count(tmp_path, english):
    (path := tmp_path / "a.pos").write_text(
        "The/DT dog/NN barks/VBZ ./.\n" * 9 + "The/DT dog/JJ barks/VBZ ./.\n"
    )
    answer = open_corpus(path).run("annotation-accuracy")
    cells = {(r["gold"], r["model"]): r["count"] for r in answer["confusion"].rows()}
    assert cells["JJ", "NN"] == 1
    right = sum(count for (gold, model), count in cells.items() if gold == model)
    summary = answer["summary"].rows()[0]
    assert (summary["tag"], summary["tag_baseline"], summary["pos"]) == (right / 40, 39 / 40, None)

import numpy as np
import pytest

from explorer import ExplorerError, open_corpus
from explorer.project import work
from explorer.project.settings import Settings, wait_for_writes
from explorer.project.snapshots import snapshot
from explorer.tasks.library import list_library
from tests.support import column


def marks(corpus):
    table = corpus.run("documents")["documents"]
    return list(zip(column(table, "text"), column(table, "mine"), strict=True))


def test_without_ids_work_follows_the_text_through_sorting_and_new_rows(source_of):
    corpus = open_corpus(source_of("fox", "hen", "hen", "owl", name="a.jsonl"))
    corpus.set_field("mine", "yes", where={"id": [1, 3]})
    selection = work.store_selection(corpus.ref, np.array([3]))
    corpus = open_corpus(source_of("owl", "new", "hen", "hen", "fox", name="a.jsonl"))
    assert marks(corpus) == [
        ("owl", None),
        ("new", None),
        ("hen", None),
        ("hen", "yes"),
        ("fox", "yes"),
    ]
    assert column(corpus.run("documents", where=selection)["documents"], "text") == ["owl"]


def test_with_ids_work_follows_the_id_through_an_edit(source_of):
    corpus = open_corpus(source_of("fox", "hen", id=["a", "b"], name="a.jsonl"))
    corpus.set_field("mine", "yes", where="id = a")
    corpus = open_corpus(source_of("hen", "red fox", id=["b", "a"], name="a.jsonl"))
    assert marks(corpus) == [("hen", None), ("red fox", "yes")]


def test_repeated_ids_do_not_swap_work_when_sorted(source_of):
    corpus = open_corpus(source_of("fox", "hen", id=["a", "a"], name="a.jsonl"))
    corpus.set_field("mine", "yes", where="contains fox")
    corpus = open_corpus(source_of("hen", "fox", id=["a", "a"], name="a.jsonl"))
    assert marks(corpus) == [("hen", None), ("fox", "yes")]


def test_work_that_matches_nothing_is_reported_and_kept(source_of):
    open_corpus(source_of("fox", "hen", name="a.jsonl")).set_field("mine", "old")
    shorter = open_corpus(source_of("hen", name="a.jsonl"))
    assert "1 document no longer in the source" in shorter.notes[-1]
    shorter.set_field("mine", "new")
    assert marks(open_corpus(source_of("hen", "fox", name="a.jsonl"))) == [
        ("hen", "new"),
        ("fox", "old"),
    ]


def test_work_outlives_the_cache_and_another_tokenizer(source_of):
    source = source_of("fox")
    open_corpus(source).set_field("mine", "yes")
    list_library(clears_cache=True)
    assert marks(open_corpus(source, tokenizer="whitespace")) == [("fox", "yes")]


def test_a_source_column_cannot_be_overwritten_nor_hide_a_field(source_of):
    corpus = open_corpus(source_of("fox", kind=["a"], name="a.jsonl"))
    with pytest.raises(ExplorerError, match="column of the source"):
        corpus.set_field("Kind", "b")
    corpus.set_field("mine", "yes")
    corpus = open_corpus(source_of("fox", mine=["theirs"], name="a.jsonl"))
    assert corpus.run("documents")["documents"].rows() == [
        {"id": "1", "text": "fox", "mine (2)": "theirs", "mine": "yes"}
    ]


def test_a_job_keeps_its_snapshot(town):
    town.set_field("mine", "before")
    taken = snapshot(town.ref)
    town.set_field("mine", "after")
    assert set(taken.field("mine").values.to_pylist()) == {"before"}


@pytest.mark.parametrize("content", ["", "{", "[1]", '{"theme": 3}'])
def test_damaged_settings_give_the_defaults(tmp_path, content):
    (path := tmp_path / "settings.json").write_text(content)
    settings = Settings(path)
    assert settings.get("theme", "system") == "system"
    settings.set("theme", "dark")
    wait_for_writes()
    assert Settings(path).get("theme", "system") == "dark"


def test_identical_answers_are_told_apart_by_the_rest_of_their_rows(source_of):
    corpus = open_corpus(source_of("Yes", "Yes", "No", who=list("abc"), name="a.jsonl"))
    corpus.set_field("mine", 1, where="who = a")
    corpus = open_corpus(source_of("No", "Yes", "Yes", "Yes", who=list("cbda"), name="a.jsonl"))
    assert marks(corpus) == [("No", None), ("Yes", None), ("Yes", None), ("Yes", "1")]


def test_work_stays_when_an_id_comes_to_repeat_and_can_then_be_changed(source_of):
    corpus = open_corpus(source_of("fox", id=[1], name="a.jsonl"))
    corpus.set_field("mine", "yes")
    work.judge(corpus.ref, "fox", np.array([0]), True)
    corpus = open_corpus(source_of("hen", "fox", id=[1, 1], name="a.jsonl"))
    assert (marks(corpus), corpus.notes) == ([("hen", None), ("fox", "yes")], ())
    assert column(corpus.run("search", query="fox")["results"], "relevant") == [True]
    corpus.set_field("mine", None)
    assert marks(corpus) == [("hen", None), ("fox", None)]

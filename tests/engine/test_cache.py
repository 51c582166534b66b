import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import explorer
from explorer.engine import cache
from explorer.files import RESOURCES
from tests.support import column, counts


def stamp(answer):
    return answer.result.stored_at, answer.result.stored_at.stat().st_ino


def test_a_result_is_dropped_only_when_a_field_that_it_read_is_edited(town):
    town.set_field("mine", "a", where="subject = market")
    grouped, listed = town.run("field-values", field="mine"), town.run("frequency")
    before = stamp(grouped), stamp(listed)
    town.set_field("other", "x")
    assert stamp(town.run("field-values", field="mine")) == before[0]
    town.set_field("mine", "b", where="subject = weather")
    assert column(town.run("field-values", field="mine")["groups"], "group") == ["a", "b", None]
    assert column(grouped["groups"], "group") == ["a", None]
    assert stamp(town.run("frequency")) == before[1]


def test_a_new_field_shows_in_the_documents(town):
    assert "mine" not in town.run("documents")["documents"].names
    town.set_field("mine", "a")
    assert "mine" in town.run("documents")["documents"].names


def test_scopes_follow_the_fields_and_saved_scopes_that_they_name(corpus_of):
    corpus = corpus_of("fox", "hen", "owl")
    for document, word in (("2", "hen"), ("3", "owl")):
        corpus.set_field("mine", None)
        corpus.set_field("mine", "yes", where={"id": document})
        corpus.save_scope("kept", {"id": document})
        assert counts(corpus, where="mine = yes") == {word: 1}
        for against in ("mine = yes", "saved kept"):
            table = corpus.run("compare-frequencies", where="id = 1", against=against)["frequency"]
            assert column(table, "item") == ["fox", word]


@pytest.mark.parametrize("damage", [b"", b"not a result at all"])
def test_a_damaged_entry_is_computed_again(corpus_of, damage):
    corpus = corpus_of("fox")
    path = corpus.run("frequency").result.stored_at
    path.unlink()
    path.write_bytes(damage)
    assert counts(corpus) == {"fox": 1}


def test_results_come_even_if_the_cache_cannot_be_written(corpus_of, home):
    (home / "cache").write_text("a file in the way")
    assert counts(corpus_of("fox")) == {"fox": 1}


def test_the_cache_keeps_to_its_limit(town, home, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 4)
    for limit in range(1, 12):
        town.run("concordance", query="the", limit=limit)
    assert 0 < len(list((home / "cache").iterdir())) <= 5


def test_a_result_with_a_zeroed_middle_is_computed_again(town):
    first = town.run("frequency")
    expected, path = first["frequency"].rows(), first.result.stored_at
    content = path.read_bytes()
    path.unlink()
    path.write_bytes(content[: len(content) // 2] + bytes(400) + content[len(content) // 2 + 400 :])
    assert town.run("frequency")["frequency"].rows() == expected


def test_a_file_replaced_at_the_same_size_and_time_is_read_again(town, tmp_path):
    def nearest(vectors):
        path.write_text(vectors)
        os.utime(path, (1e9, 1e9))
        return town.run("word-vectors", vectors=str(path), word="sea")["neighbours"].value(
            "word", 0
        )

    path = tmp_path / "vectors.txt"
    assert nearest("sea 1 0\nfox 1 0\nhen 0 1\n") == "fox"
    assert nearest("sea 1 0\nfox 0 1\nhen 1 0\n") == "hen"


def test_the_codes_version_covers_readers_languages_and_features_but_no_page(tmp_path):
    shutil.copytree(Path(explorer.__file__).parent, tmp_path / "explorer")
    shutil.copytree(RESOURCES, tmp_path / "resources")
    script = "from explorer.engine.cache import *; print(code_version(), reader_version())"

    def versions():
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()

    before = versions()
    with (tmp_path / "explorer" / "features" / "topics" / "pages.py").open("a") as file:
        file.write("# changed\n")
    assert versions() == before
    with (tmp_path / "explorer" / "formats" / "vector_files.py").open("a") as file:
        file.write("# changed\n")
    assert not set(before) & set(after := versions())
    with (tmp_path / "resources" / "languages" / "names.toml").open("a") as file:
        file.write("# changed\n")
    assert (latest := versions()[0]) != after[0]
    with (tmp_path / "explorer" / "features" / "topics" / "kernels.py").open("a") as file:
        file.write("# changed\n")
    assert versions()[0] != latest

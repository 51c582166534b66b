"""Correcting a run, and applying one to new documents."""

import csv
from random import Random
from zipfile import ZipFile

import pytest

from explorer import ExplorerError, open_corpus
from explorer.cli import main
from tests.support import column, ids

LATER = {"a drum and a flute": "music", "Das Boot: sail, anchor": "sea", "hay in the barn": "farm"}


@pytest.fixture
def corpus(themes):
    corpus = open_corpus(themes, language="en")
    corpus.run("clusters", k=3, algorithm="agglomerative", keep="three")
    return corpus


def clusters_of(corpus, run):
    rows = corpus.run("clusters", clustering=run)["documents"].rows()
    return {row["id"]: row["cluster"] for row in rows}


def test_a_merge_is_split_again_and_the_original_stays(corpus):
    before, names = clusters_of(corpus, "three"), corpus.runs["three"]
    themes = corpus.correct("three")
    themes.merge(2, names[2])
    assert (themes.name, list(themes.clusters)) == ("three, corrected", [1, 2])
    assert corpus.count('"three, corrected" = 2') == 60
    themes.split(2)
    assert ids(corpus, '"three, corrected" = 4') == ids(corpus, "theme = music")
    assert themes.clusters == {1: names[0], 2: names[1], 4: names[2]}
    assert [edit.split()[0] for edit in themes.edits] == ["Merged", "Split"]
    assert f"3 “{names[2]}”" in themes.edits[0]
    assert (list(corpus.runs), clusters_of(corpus, "three")) == (["three", themes.name], before)
    pairs = corpus.run("compare-clusterings", field=["three", themes.name])["pairs"]
    assert column(pairs, "ari") == [1]


def test_random_corrections_agree_with_a_dictionary(corpus):
    corpus.run("clusters", k=8, algorithm="kmeans", keep="eight")
    random, themes = Random(3), corpus.correct("eight", "mine")
    expected, highest = clusters_of(corpus, "eight"), 8
    for action in ["merge", "move", "junk", "new", "move", "merge", "new", "junk"]:
        first, second = random.sample(sorted(set(expected.values()) - {0}), 2)
        some = random.sample(sorted(expected), 9)
        if action == "merge":
            themes.merge(first, second)
            expected = {name: first if n == second else n for name, n in expected.items()}
        elif action == "junk":
            themes.junk(first)
            expected = {name: 0 if n == first else n for name, n in expected.items()}
        else:
            highest += action == "new"
            themes.move({"id": some}, first if action == "move" else None)
            expected |= dict.fromkeys(some, first if action == "move" else highest)
        assert clusters_of(corpus, "mine") == expected
        assert set(themes.clusters) == set(expected.values()) - {0}
        assert len(set(themes.clusters.values())) == len(themes.clusters)
    assert len(themes.edits) == 8
    assert len(corpus.ref.files.latest().catalogue.run_columns) == 3


def test_the_users_names_last_and_junk_has_no_value(corpus):
    corpus.name_cluster("three", 3, "Tunes")
    themes = corpus.correct("three", "mine")
    themes.merge(1, "Tunes")
    themes.move("year < 1905", "Old")
    themes.junk(2)
    themes.rename("Old", "Early")
    assert themes.clusters == {1: "Tunes", 4: "Early"}
    corpus.run_to_field("mine", "kind")
    assert ids(corpus, "kind is missing") == ids(corpus, "theme = farm and year >= 1905")


def test_documents_that_are_away_follow_a_merge(corpus, themes):
    away, text = ids(corpus, "theme = music")[0], themes.read_text()
    themes.write_text("".join(line for line in text.splitlines(True) if f'"{away}"' not in line))
    open_corpus(themes, language="en").correct("three", "mine").merge(1, 3)
    themes.write_text(text)
    assert clusters_of(open_corpus(themes, language="en"), "mine")[away] == 1


def test_topics_and_fields_are_corrected_too(corpus):
    corpus.run("topics", k=3, model="nmf", keep="topics")
    for name in ("topics", "theme"):
        (themes := corpus.correct(name)).merge(2, 3)
        sizes = corpus.run("clusters", clustering=themes.name)["clusters"]
        assert column(sizes, "documents") == [60, 60]
    assert themes.clusters == {1: "sea", 2: "farm"}


@pytest.mark.parametrize(
    ("action", "details", "refusal"),
    [
        ("merge", (1, 1), "two clusters or more"),
        ("merge", (1, 9), "no cluster “9”"),
        ("junk", (), "Name a cluster"),
        ("split", (3, 21), "20 documents cannot be split into 21"),
        ("move", ("year = 1", 1), "nothing to move"),
        ("move", ("theme = sea", 1), "there already"),
        ("move", ("theme = sea", " "), "needs a name"),
    ],
)
def test_a_slip_is_refused_and_keeps_nothing(corpus, action, details, refusal):
    with pytest.raises(ExplorerError, match=refusal):
        getattr(corpus.correct("three"), action)(*details)
    assert list(corpus.runs) == ["three"]


def test_a_shared_run_has_its_edits_without_what_is_removed(corpus, tmp_path):
    themes = corpus.correct("three", "mine")
    themes.rename(3, "Smith's tunes")
    themes.merge(1, 2)
    corpus.share(path := tmp_path / "shared.zip", remove="Smith")
    with ZipFile(path) as archive:
        assert not any(b"Smith" in archive.read(name) for name in archive.namelist())
    again = open_corpus(path).correct("mine")
    assert (list(again.clusters), again.edits[1]) == ([1, 3], themes.edits[1])


def test_added_documents_follow_the_corrections(corpus):
    themes = corpus.correct("three", "mine")
    themes.merge(1, 3)
    themes.junk(2)
    corpus.add([*LATER, "zebra"])
    rows = corpus.run("apply-run", run="mine")["documents"].rows()
    found = {row["opening"]: row["cluster"] for row in rows}
    assert found == dict(zip([*LATER, "zebra"], [1, 1, 0, 0], strict=True))
    corpus.run("apply-run", run="mine", keep="")
    assert (corpus.count("mine = 1"), len(themes.edits)) == (82, 3)
    corpus.run("apply-run", run="three", keep="")
    assert (corpus.count("three = 3"), corpus.count('"three, extended" = 3')) == (20, 21)


@pytest.mark.parametrize("run", ["three", "topics"])
def test_the_command_applies_a_run_to_another_file(corpus, source_of, tmp_path, run):
    corpus.run("topics", k=3, model="nmf", keep="topics")
    later, out = source_of(*LATER, truth=list(LATER.values())), tmp_path / "out.csv"
    options = [f"--run={run}", f"--apply-to={later}", f"--out={out}"]
    assert main(["run", "apply-run", str(corpus.ref.folder), *options]) == 0
    rows = list(csv.DictReader(out.open(encoding="utf-8-sig")))
    assert {row["truth"]: row["cluster"] for row in rows} == {"sea": "1", "farm": "2", "music": "3"}
    answer = corpus.run("apply-run", run=run, apply_to=later)
    assert ("mixtures" in answer.tables) == (run == "topics")

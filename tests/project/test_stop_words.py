"""The user's own stop words: how they combine, last and travel."""

import json
import zipfile

import pytest

from explorer import ExplorerError, open_corpus
from explorer.analyses.kept_runs import recalled_parameters
from explorer.cli import main
from explorer.project.catalogue import Catalogue
from explorer.project.samples import sample_source
from explorer.project.snapshots import snapshot
from explorer.project.stop_words import entries_for, save_stop_list
from tests.support import counts

USUAL = ["auto", "mine"]


def terms(corpus, **parameters):
    return {row["term"] for row in corpus.run("document-matrix", **parameters)["terms"].rows()}


def test_lists_combine_and_each_alone_is_only_itself(corpus_of, tmp_path, capsys):
    corpus = corpus_of("the fox saw hens")
    corpus.add_stop_words("Saw")
    (file := tmp_path / "stops.txt").write_text("fox")
    for names, shown in [
        ([""], "the fox saw hens"),
        (["en"], "fox saw hens"),
        (["mine"], "the fox hens"),
        ([file], "the saw hens"),
        (["en", file], "saw hens"),
        (["auto", "mine", file], "hens"),
        (["en", "+hens", "-the"], "the fox saw"),
    ]:
        assert counts(corpus, stopwords=names).keys() == set(shown.split())
        options = [f"--stopwords={name}" for name in names]
        assert main(["run", "frequency", str(corpus.ref.folder), *options, "--format=json"]) == 0
        rows = json.loads(capsys.readouterr().out)["frequency"]
        assert {row["item"] for row in rows} == set(shown.split())


def test_cached_results_follow_the_words_and_say_so(corpus_of):
    corpus = corpus_of("the fox said not", "hens said so")
    assert terms(corpus) == {"fox", "said", "hen"}
    assert len(corpus.searcher()("said fox")) == 2
    assert not corpus.searcher()("not")
    corpus.add_stop_words(["said"])
    corpus.remove_stop_words("NOT")
    assert terms(corpus) == {"fox", "not", "hen"}
    assert len(corpus.searcher()("said fox")) == len(corpus.searcher()("not")) == 1
    for answer in (corpus.run("document-matrix"), corpus.run("frequency", stopwords=USUAL)):
        assert "Your own stop words are hidden: said." in answer.notes
        assert "Taken off the stop list: not." in answer.notes
    assert terms(corpus, stopwords="en") == {"fox", "said", "hen"}
    corpus.reset_stop_list()
    assert terms(corpus) == {"fox", "said", "hen"}


def test_a_language_without_a_list_has_the_users(corpus_of):
    corpus = corpus_of("ko te whare", options={"language": "mi"})
    corpus.add_stop_words(["ko", "te"])
    assert corpus.stop_words == ["ko", "te"]
    assert terms(corpus) == counts(corpus, stopwords=USUAL).keys() == {"whare"}


def test_they_outlast_a_new_import_and_can_be_restored(source_of):
    corpus = open_corpus(source_of("fox hen", name="a.jsonl"), language="en")
    corpus.add_stop_words("fox")
    corpus = open_corpus(source_of("fox hen", "fox cat", name="a.jsonl"), language="en")
    assert terms(corpus) == {"hen", "cat"}
    corpus.reset_stop_list()
    corpus.restore(next(n for n, *rest in corpus.history() if "Added “fox”" in "".join(rest)))
    assert terms(corpus) == {"hen", "cat"}


def test_work_that_was_stored_without_them_opens():
    assert Catalogue.of({"runs": {}, "rules": []}).stop_words == {}


def test_a_saved_list_gives_the_same_result(town, tmp_path):
    town.add_stop_words(["council", "sea wall"])
    town.remove_stop_words("not")
    save_stop_list(town.ref, path := tmp_path / "stops.txt")
    for n in (1, 2):
        assert counts(town, n=n, stopwords=path) == counts(town, n=n, stopwords=USUAL)
    with pytest.raises(ExplorerError):
        save_stop_list(town.ref, town.ref.folder / "stops.txt")


def test_a_kept_run_keeps_the_words_that_it_was_made_with(town):
    def recalled():
        corpus = snapshot(town.ref)
        return recalled_parameters("a", corpus.run("a"), town.ref.folder, corpus.stop_words())

    town.add_stop_words("council")
    town.run("clusters", k=3, keep="a")
    before = town.run("cluster-stability", field=["a"], repeats=2)["clusters"].rows()
    assert recalled()["stopwords"] == ("auto", "mine")
    town.add_stop_words(list(counts(town, stopwords="en"))[:150])
    assert town.run("cluster-stability", field=["a"], repeats=2)["clusters"].rows() == before
    assert recalled()["stopwords"] == ["auto", "+council"]


def test_a_foreign_run_follows_no_file_among_its_lists(tmp_path):
    theirs = open_corpus(sample_source("town"), language="en", to=tmp_path / "theirs.corpus")
    (file := tmp_path / "stops.txt").write_text("sea")
    theirs.add_stop_words("council")
    theirs.run("clusters", k=2, keep="words")
    theirs.run("cluster-stability", field=["words"], repeats=1)
    theirs.run("clusters", k=2, stopwords=["auto", file], keep="file")
    with pytest.raises(ExplorerError, match="never followed"):
        theirs.run("cluster-stability", field=["file"])
    with pytest.raises(ExplorerError, match="never followed"):
        recalled_parameters("file", snapshot(theirs.ref).run("file"), theirs.ref.folder, {})


def test_they_are_shared_without_what_is_removed(corpus_of, tmp_path):
    corpus = corpus_of("Zoe Quill fed hens", "hens fed", "cats ran", "cats ran far")
    corpus.add_stop_words("quill")
    corpus.run("clusters", k=2, stopwords="mine", keep="one")
    corpus.add_stop_words("far")
    (file := tmp_path / "private" / "stops.txt").parent.mkdir()
    file.write_text("sea")
    corpus.run("clusters", k=2, stopwords=[*USUAL, file], keep="two")
    corpus.share(path := tmp_path / "shared.zip", remove="Zoe Quill")
    about = zipfile.ZipFile(path).read("corpus-explorer.json").decode().lower()
    assert "quill" not in about
    assert "private" not in about
    assert "far" not in counts(open_corpus(path), stopwords="mine")


def test_a_stem_stands_for_its_words_and_an_ngram_for_its_phrases(corpus_of):
    corpus = corpus_of("Governs towns. Governed town. The self-governing cat-towns")
    assert set(entries_for(corpus.ref, ["govern"], "snowball")) == {
        "governs",
        "governed",
        "governing",
    }
    phrases = entries_for(corpus.ref, ["govern town"], "snowball")
    assert set(phrases) == {"governs towns", "governed town"}
    corpus.add_stop_words([*phrases, *entries_for(corpus.ref, ["govern cat"], "snowball")])
    assert terms(corpus, n=2) == {"self govern", "cat town"}
    assert terms(corpus) == {"govern", "town", "self", "cat"}


def test_a_lemma_stands_for_its_forms_unless_they_are_lemmas_too(tmp_path):
    words = [("sees", "see"), ("saw", "see"), ("saws", "saw")]
    rows = (f"{n}\t{w}\t{lemma}\tX\t_\t_\t_\t_\t_\t_\n" for n, (w, lemma) in enumerate(words, 1))
    (path := tmp_path / "a.conllu").write_text("".join(rows) + "\n")
    corpus = open_corpus(path, language="en")
    corpus.add_stop_words(entries_for(corpus.ref, ["see"], "lemma"))
    assert counts(corpus, attribute="lemma", stopwords="mine") == {"saw": 1}
    assert counts(corpus, stopwords="mine").keys() == {"saw", "saws"}

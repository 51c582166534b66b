from random import Random

import pytest

from explorer import ExplorerError, open_corpus
from explorer.cli import main
from explorer.engine.runner import Runner
from explorer.monitor import Monitor
from explorer.tasks.opening import Reopen
from tests.support import counts, ids, layers_of, rows_of, tokens_of, write_files

WORDS = [
    "ant",
    "Ant",
    "bee",
    "Éclair",
    "zebra",
    "don't",
    "42",
    "!",
    "—",
    "你",
    "a-b",
    "yak",
    "Ωmega",
    ".",
]
QUESTIONS = [
    ("frequency", "frequency", {}),
    ("frequency", "frequency", {"n": 2, "attribute": "word", "punctuation": True}),
    ("statistics", "summary", {}),
    ("collocates", "collocates", {"query": "ant", "min_count": 1}),
]


@pytest.mark.parametrize("seed", range(6))
def test_adding_gives_what_importing_all_at_once_does(seed, source_of):
    random, options = (
        Random(seed),
        {"language": "en", "tokenizer": ["default", "whitespace"][seed % 2]},
    )
    waves = [
        [
            " ".join(random.choices(words, k=random.randrange(30)))
            for _ in range(random.randint(1, 8))
        ]
        for words in (["ant", *random.sample(WORDS, 5)] for _ in range(4))
    ]
    grown = open_corpus(source_of(*waves[0]), **options)
    for wave in waves[1:]:
        grown.add(source_of(*wave))
    whole = open_corpus(source_of(*(text for wave in waves for text in wave)), **options)
    assert tokens_of(grown) == tokens_of(whole)
    for ours, theirs in zip(
        grown.ref.open().document_counts, whole.ref.open().document_counts, strict=True
    ):
        assert ours.tolist() == theirs.tolist()
    for name, table, parameters in QUESTIONS:
        assert (
            grown.run(name, **parameters)[table].rows()
            == whole.run(name, **parameters)[table].rows()
        )


def test_tags_of_the_sources_are_added_too(tmp_path):
    files = write_files(
        tmp_path,
        {"a.txt": "A cat.", "b.pos": "The/X dog/Y", "c.conll": "Hens NNS B-NP\nsit VB B-VP\n"},
    )
    grown = open_corpus(files / "a.txt")
    grown.add(files / "b.pos")
    grown.add(files / "c.conll")
    assert layers_of(grown) == layers_of(
        open_corpus(*(files / n for n in ("a.txt", "b.pos", "c.conll")))
    )


def test_fields_are_united_and_typed_over_all_and_come_apart_again(source_of):
    corpus = open_corpus(
        source_of("a", "b", name="one.jsonl", id=[1, 2], Age=[30, 40], v=["3.10", "3.2"])
    )
    before = rows_of(corpus)
    second = source_of(
        "c", "d", name="two.jsonl", id=[2, None], age=["old", 5], v=["3.1", "4"], new=[1, 2]
    )
    corpus.add(second)
    assert [list(row.values()) for row in rows_of(corpus)] == [
        ["1", "a", "30", "3.10", None, "one.jsonl"],
        ["2", "b", "40", "3.2", None, "one.jsonl"],
        ["2 (2)", "c", "old", "3.1", 1, "two.jsonl"],
        ["two.jsonl:2", "d", "5", "4", 2, "two.jsonl"],
    ]
    assert corpus.run("documents")["rows"].names == ["text", "id", "Age", "v", "new", "source"]
    corpus.withdraw(second)
    assert rows_of(corpus) == before


def test_an_addition_outlasts_a_new_reading_and_follows_its_own_file(source_of):
    first, second = (
        source_of("The fox, Ann.", name="a.jsonl"),
        source_of("A hen, Ann.", name="b.jsonl"),
    )
    corpus = open_corpus(first, remove="Ann", language="en")
    corpus.add(second)
    corpus.set_field("mine", "yes", where="contains hen")
    assert "ann" not in counts(corpus)
    source_of("An owl.", "The fox, Ann.", name="a.jsonl")
    source_of("A cow.", "A hen, Ann.", name="b.jsonl")
    reopened = Reopen(corpus.ref.folder).run(Runner(Monitor(), None))
    assert (reopened.documents, str(reopened.changes)) == (4, "2 documents kept, 2 new")
    second.unlink()
    source_of("The fox, Ann.", name="a.jsonl")
    for options in ({"remove": "Ann"}, {"tokenizer": "whitespace"}):
        again = open_corpus(first, language="en", **options)
        assert (len(again), ids(again, "mine = yes")) == (3, ["b.jsonl:2"])


def test_adding_a_file_again_updates_it_and_taking_it_out_keeps_its_work(
    source_of, tmp_path, capsys
):
    folder, second = tmp_path / "a.corpus", source_of("A hen.", name="b.jsonl")
    open_corpus(source_of("The fox."), to=folder)
    other = open_corpus(folder, tokenizer="whitespace")
    command = ["add", str(folder), str(second)]
    assert main(command) == main(command) == 0
    assert capsys.readouterr().err.endswith("nothing new.\n")
    open_corpus(folder).set_field("mine", "yes", where="contains hen")
    source_of("A cow.", "A hen.", name="b.jsonl")
    assert main(command) == 0
    assert len(open_corpus(folder, tokenizer="whitespace")) == 3 != len(other)
    assert main([*command, "--undo"]) == 0
    assert len(open_corpus(folder)) == len(open_corpus(folder, tokenizer="whitespace")) == 1
    assert main(command) == 0
    assert ids(open_corpus(folder), "mine = yes") == ["b.jsonl:2"]


def test_a_file_in_the_sources_folder_is_never_there_twice(tmp_path):
    source = write_files(tmp_path / "in", {"a.txt": "fox"})
    corpus = open_corpus(source, to=tmp_path / "a.corpus")
    with pytest.raises(ExplorerError, match="in this corpus already"):
        corpus.add(source / "a.txt")
    corpus.add(write_files(source, {"b.txt": "hen"}) / "b.txt")
    write_files(source, {"c.txt": "owl"})
    assert counts(open_corpus(source, to=tmp_path / "a.corpus")) == {"fox": 1, "hen": 1, "owl": 1}


def test_a_job_that_reads_the_old_index_is_not_disturbed(source_of):
    corpus = open_corpus(source_of("one two"), language="en")
    held, second = corpus.run("concordance", query="two"), source_of("three")
    corpus.add(second)
    added = corpus.run("concordance", query="three")
    corpus.withdraw(second)
    corpus.add(source_of("fours"))
    assert [each["lines"].value("match", 0) for each in (held, added)] == ["two", "three"]

import itertools
import json
import os
import shutil
from datetime import date

import pytest

from explorer import ExplorerError, open_corpus
from explorer.formats import sources
from explorer.project.samples import sample_source
from explorer.tasks import deliveries
from tests.support import column, counts, ids, write_files


def test_ids_and_fields_of_folders_and_several_sources(tmp_path):
    write_files(tmp_path, {"in/b/deep/x.txt": "x", "in/a.txt": "a", "t.csv": "text\none\ntwo\n"})
    rows = open_corpus(tmp_path / "t.csv", tmp_path / "in").run("documents")["documents"].rows()
    assert [(row["id"], row["folder"], row["source"]) for row in rows] == [
        ("t.csv:1", None, "t.csv"),
        ("t.csv:2", None, "t.csv"),
        ("a.txt", None, "in"),
        ("b/deep/x.txt", "b", "in"),
    ]


def test_ids_that_repeat_are_made_distinct(corpus_of):
    assert ids(corpus_of(*"wxyz", id=["a", "a", "a (2)", None])) == ["a", "a (3)", "a (2)", "4"]


def test_fields_are_typed_and_the_original_rows_kept(tmp_path):
    table = (
        "No;Answer;When;Score;ID\n7;It was fine;31.01.2024;1,50;x\n8; ok then ;01.02.2024;n/a;y\n"
    )
    corpus = open_corpus(write_files(tmp_path, {"a.csv": table}) / "a.csv")
    corpus.set_field("theme", "good", where="id = x")
    result = corpus.run("documents")
    assert corpus.fields == {"No": "number", "When": "date", "Score": "number", "theme": "text"}
    assert [result["documents"].value(n, 0) for n in ("When", "Score")] == [date(2024, 1, 31), 1.5]
    assert result["rows"].names == ["No", "Answer", "When", "Score", "ID", "theme"]
    assert [list(row.values())[2:] for row in result["rows"].rows()] == [
        ["31.01.2024", "1,50", "x", "good"],
        ["01.02.2024", "n/a", "y", None],
    ]


def test_half_a_surrogate_pair_does_not_stop_the_import(corpus_of):
    (row,) = corpus_of("cut \ud83d", note=["\ud83d"]).run("documents")["documents"].rows()
    assert (row["text"], row["note"]) == ("cut \ufffd", "\ufffd")


def test_the_index_is_reused_until_the_source_changes(tmp_path):
    folder = write_files(tmp_path / "in", {"a.txt": "one"})
    first = open_corpus(folder)
    other = open_corpus(folder, tokenizer="whitespace")
    assert open_corpus(folder).ref == first.ref != other.ref
    assert open_corpus(first.ref.folder).ref == first.ref
    assert counts(open_corpus(write_files(folder, {"b.txt": "two"}))) == {"one": 1, "two": 1}


def test_a_corpus_folder_can_be_moved(source_of, tmp_path):
    source = source_of("fox")
    open_corpus(source, to=tmp_path / "a.corpus").set_field("mine", "yes")
    source.unlink()
    shutil.move(tmp_path / "a.corpus", tmp_path / "b.corpus")
    assert counts(open_corpus(tmp_path / "b.corpus"), where="mine = yes") == {"fox": 1}


def test_a_folder_of_other_things_is_never_written_to(source_of, tmp_path):
    write_files(tmp_path, {"mine/notes.txt": "keep"})
    with pytest.raises(ExplorerError, match="not a corpus"):
        open_corpus(source_of("fox"), to=tmp_path / "mine")
    assert [path.name for path in (tmp_path / "mine").iterdir()] == ["notes.txt"]


def test_a_failed_import_leaves_nothing(source_of, home):
    with pytest.raises(ExplorerError, match="not valid"):
        open_corpus(source_of("fox"), tokenizer="regex", token_pattern="(")
    assert list((home / "corpora").iterdir()) == []


def test_a_missing_column_names_the_file_and_the_columns(source_of):
    with pytest.raises(ExplorerError, match=r"a\.jsonl.*“body”.*text, kind"):
        open_corpus(source_of("fox", kind=["a"], name="a.jsonl"), text_column="body")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, r"a\.corpus was made by a newer"),
        (
            {"readings": [{"index": "../x", "options": {}, "fingerprint": ""}]},
            "no index of its own",
        ),
    ],
)
def test_a_foreign_manifest_is_refused(source_of, tmp_path, change, cause):
    manifest = open_corpus(source_of("fox"), to=tmp_path / "a.corpus").ref.folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ExplorerError, match=cause):
        open_corpus(manifest.parent)


def test_a_source_is_read_again_for_its_content_or_our_readers_and_not_for_its_times(
    tmp_path, monkeypatch
):
    folder = write_files(tmp_path / "in", {"a.txt": "one"})
    first, status = open_corpus(folder).ref, (folder / "a.txt").stat()
    (folder / "a.txt").chmod(0o600)
    os.utime(folder / "a.txt", (1e9, 1e9))
    assert open_corpus(folder).ref == first
    monkeypatch.setattr(deliveries, "reader_version", lambda: "another")
    assert open_corpus(folder).was_read
    # On Windows the time of the last change is not kept.
    monkeypatch.setattr(sources, "HAS_CHANGE_TIME", False)
    monkeypatch.setattr(deliveries, "stamp_of", lambda files: str(status.st_size))
    open_corpus(folder)
    assert counts(open_corpus(write_files(folder, {"a.txt": "two"}))) == {"two": 1}


def test_an_import_replaces_another_corpus_only_when_told_to(source_of, tmp_path):
    texts = [f"Answer number {number} says that the bus is late again." for number in range(20)]
    folder, first = tmp_path / "mine.corpus", source_of(*texts)
    open_corpus(first, to=folder).set_field("mine", "yes", where="id = 1")
    for others in (["A text about something else."], texts[:10]):
        with pytest.raises(ExplorerError, match=r"holds another corpus.*--replace"):
            open_corpus(source_of(*others), to=folder)
    assert open_corpus(source_of("One more.", *texts), to=folder).count("mine = yes") == 1
    assert len(open_corpus(source_of("Other."), to=folder, replace=True)) == 1
    assert open_corpus(first, to=folder, replace=True).count("mine = yes") == 1


def test_original_rows_have_the_text_as_the_source_has_it(source_of, tmp_path):
    source = source_of("See www.example.org now, Ann or Bob.", "Plain.")
    options = {"clean": "urls", "remove": ["Ann", "Bob"]}
    result = open_corpus(source, **options).run("documents")
    assert column(result["documents"], "text") == ["See  now,  or .", "Plain."]
    assert column(result["rows"], "text") == ["See www.example.org now, Ann or Bob.", "Plain."]
    movable = open_corpus(source, to=tmp_path / "a.corpus", **options).run("documents")
    assert movable["rows"].value("text", 0) == "See www.example.org now,  or ."


def test_the_samples():
    news, town = (open_corpus(sample_source(name)) for name in ("news", "town"))
    assert (len(news), news.language) == (300, "en")
    assert news.notes == ("HTML was read as its text, without the tags, in 1 document.",)
    assert (len(town), town.fields["date"], town.fields["subject"]) == (48, "date", "text")


def test_western_newswires_with_one_accent_are_read_right_or_flagged(corpora, tmp_path):
    rows = open_corpus(corpora / "reuters8.csv").run("documents")["documents"].rows()[:200]
    extras = itertools.cycle(["café", "£5", "Muñoz", "naïve", "Zürich"])
    texts = [f"{row['text']} {extra}" for row, extra in zip(rows, extras, strict=False)]
    for number, text in enumerate(texts):
        (tmp_path / f"{number:03}.txt").write_bytes(text.encode("cp1252"))
    corpus = open_corpus(tmp_path)
    found = zip(corpus.run("documents")["documents"].rows(), texts, strict=True)
    misread = [row["id"] for row, text in found if row["text"] != text]
    assert len(misread) <= 4
    flagged = " ".join(note for note in corpus.notes if "windows-1252" not in note)
    assert all(name in flagged for name in misread)


def test_subtitles_keep_a_less_than_sign(tmp_path):
    source = write_files(
        tmp_path, {"a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>I</i> <3 you > all\n"}
    )
    assert open_corpus(source).run("documents")["documents"].value("text", 0) == "I <3 you > all"

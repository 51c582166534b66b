"""Damage is mended or named. It never gives a quiet answer that lacks the user's work."""

import shutil

import pytest

from explorer import ExplorerError, open_corpus
from explorer.project import work_files
from explorer.project.pins import read_pins
from tests.support import counts, rows_of

HARMS = {
    "deleted": lambda content: None,
    "cut": lambda content: content[: len(content) // 2],
    "zeroed": lambda c: c[: len(c) // 3] + bytes(len(c) // 3) + c[2 * (len(c) // 3) :],
}
READ = (
    "text.bin",
    "text-bounds.bin",
    "documents.arrow",
    "fields.arrow",
    "written.arrow",
    "index.json",
)


@pytest.fixture
def worked(source_of, tmp_path):
    source = source_of("The fox ran.", "A hen sat.", "An owl hooted.", ward=["a", "b", "c"])
    corpus = open_corpus(source, to=tmp_path / "a.corpus", language="en")
    corpus.set_field("mine", "yes", where="contains hen")
    corpus.exclude("contains owl")
    corpus.edit("ward", "z", where="contains fox")
    corpus.run("documents").pin("documents")
    return source, corpus


def state(corpus):
    return rows_of(corpus), counts(corpus), read_pins(corpus.ref.folder)


def harmed(folder, path, harm, copy):
    shutil.copytree(folder, copy)
    (victim := copy / path.relative_to(folder)).unlink()
    if (content := HARMS[harm](path.read_bytes())) is not None:
        victim.write_bytes(content)
    return copy


@pytest.mark.parametrize("harm", HARMS)
def test_damage_to_any_one_file_loses_nothing(worked, tmp_path, harm):
    source, corpus = worked
    folder, whole = corpus.ref.folder, state(corpus)
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and path.stat().st_size]
    if harm == "zeroed":  # opening an index reads too little of it to tell
        paths = [
            path for path in paths if path.parent.name != corpus.ref.index or "keys" in path.name
        ]
    assert len(paths) > 15
    for number, path in enumerate(paths):
        copy = harmed(folder, path, harm, tmp_path / f"{number}.corpus")
        if path.name in READ:
            with pytest.raises(ExplorerError, match=f"{number}.corpus is damaged"):
                open_corpus(copy)
            open_corpus(source, to=copy, language="en")
        assert state(open_corpus(copy)) == whole, path


def test_a_missing_list_of_work_is_restored_with_a_word(worked):
    _, corpus = worked
    (corpus.ref.folder / "saved" / "work.json").unlink()
    assert (
        "work.json is damaged or missing. Your work of" in open_corpus(corpus.ref.folder).notes[0]
    )
    shutil.rmtree(corpus.ref.folder / "saved")
    assert "open without your work" in open_corpus(corpus.ref.folder).notes[0]


def test_a_field_that_is_lost_twice_is_named_and_an_earlier_version_has_it(worked, tmp_path):
    _, corpus = worked
    corpus.set_field("mine", "later", where="contains fox")
    name = corpus.ref.files.latest().catalogue.fields["mine"]
    shutil.copytree(
        corpus.ref.folder, copy := tmp_path / "b.corpus", ignore=lambda *_: [f"{name}.arrow"]
    )
    corpus = open_corpus(copy)
    assert "the field “mine”" in corpus.notes[0]
    assert (name in corpus.notes[0], len(corpus), corpus.count("ward = z")) == (True, 2, 1)
    corpus.restore(corpus.history()[1][0])
    assert (corpus.count("mine = yes"), corpus.notes) == (1, ())


def test_a_text_that_has_rotted_is_never_indexed_again(worked):
    source, corpus = worked
    path = corpus.ref.folder / corpus.ref.index / "text.bin"
    path.write_bytes(path.read_bytes().replace(b"fox", b"fog"))
    with pytest.raises(ExplorerError, match=r"text\.bin has changed"):
        open_corpus(corpus.ref.folder, tokenizer="whitespace")
    again = open_corpus(source, to=corpus.ref.folder, language="en", tokenizer="whitespace")
    assert (again.count("contains fox"), again.count("mine = yes")) == (1, 1)


def test_any_kept_version_can_be_restored_and_restoring_loses_nothing(worked):
    _, corpus = worked
    whole = state(corpus)
    assert [description for *_, description in corpus.history()] == [
        "Pinned “Documents”",
        "Edited “ward” in 1 document",
        "Excluded 1 document",
        "Set “mine” for 1 document",
        "Before any work",
    ]
    corpus.restore(0)
    assert (len(corpus), corpus.fields) == (3, {"ward": "text"})
    corpus.restore(corpus.history()[1][0])
    assert state(corpus) == whole


def test_old_versions_and_their_files_are_let_go(worked, monkeypatch):
    monkeypatch.setattr(work_files, "_LATEST_KEPT", 12)
    _, corpus = worked
    for number in range(36):
        corpus.set_field("mine", number)
    assert len(corpus.history()) == 12
    assert len(list(corpus.ref.folder.glob("saved/files/*"))) == 12 + 3
    corpus.restore(corpus.history()[-1][0])
    assert corpus.count("mine = 24") == 2

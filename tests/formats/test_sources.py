import bz2
import gzip
import io
import lzma
import os
import tarfile
from types import SimpleNamespace

import pytest

from explorer import open_corpus
from explorer.errors import ExplorerError
from explorer.formats.readers import reader_for
from explorer.formats.sources import digest_of, list_files
from explorer.monitor import Monitor
from tests.formats.making import read, read_source, refusal, text_of, zipped

FRENCH = "L’été dernier, nous étions à Genève où la fête a duré très tard dans la nuit."
FILES = {"b/z.txt": "three", "a b.txt": "two", "a/é.txt": "one", "__MACOSX/x": "", "b/.x": ""}
READ = [("a/é.txt", ["one"]), ("a b.txt", ["two"]), ("b/z.txt", ["three"])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_is_found_and_named(encoding):
    data = FRENCH.encode(encoding)
    contents = read("a.txt", data)
    assert contents.texts == [FRENCH]
    assert FRENCH in data.decode(contents.encoding)


def test_plain_text():
    assert text_of("letter.1802", "a\r\nb\rc") == "a\nb\nc"
    assert text_of("a.TXT", "\x1b[32mgreen\x1b[0m") == "green"
    assert text_of("a.txt", "да".encode("koi8-r"), encoding="koi8-r") == "да"
    assert "binary" in refusal("a.txt", bytes(range(32)) * 9)
    assert ".png" in refusal("a.png", b"x")


def test_a_chosen_kind_overrides_the_name():
    assert reader_for("a.dat", SimpleNamespace(read_as="csv")) is reader_for("a.csv")


def test_a_folder_is_sorted_and_its_hidden_files_passed_over(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    assert read_source(tmp_path / "in") == READ
    before = digest_of(list_files([tmp_path / "in"], Monitor()))
    assert digest_of(list_files([tmp_path / "in"], Monitor())) == before
    (tmp_path / "in" / "a b.txt").write_text("changed")
    assert digest_of(list_files([tmp_path / "in"], Monitor())) != before


def test_a_missing_source_is_named(tmp_path):
    with pytest.raises(ExplorerError, match="gone"):
        list_files([tmp_path / "gone"], Monitor())


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").symlink_to(tmp_path / "private.txt")
    assert read_source(tmp_path / "in") == [("a.txt", "it is a link to a place outside the folder")]


def test_a_zip_behaves_like_a_folder(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped(FILES))
    assert read_source(tmp_path / "a.zip") == READ
    rows = open_corpus(tmp_path / "a.zip").run("documents")["documents"].rows()
    assert [(row["id"], row["folder"]) for row in rows] == [
        ("a/é.txt", "a"),
        ("a b.txt", None),
        ("b/z.txt", "b"),
    ]


@pytest.mark.parametrize("name", ["a.tgz", "a.tar.gz"])
def test_a_tar_behaves_like_a_folder(tmp_path, name):
    with tarfile.open(tmp_path / name, "w:gz") as archive:
        for path, text in FILES.items():
            member = tarfile.TarInfo(f"./{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "../private.txt"
        archive.addfile(link)
    assert read_source(tmp_path / name) == [*READ, ("link.txt", "it is not an ordinary file")]


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_is_read_by_its_inner_name(tmp_path, suffix, library):
    (tmp_path / f"a.csv.{suffix}").write_bytes(library.compress(b"n,text\n1,one\n2,two"))
    assert read_source(tmp_path / f"a.csv.{suffix}") == [("a.csv", ["one", "two"])]


def test_archives_in_a_folder_and_damage_within_them(tmp_path):
    (folder := tmp_path / "in").mkdir()
    inner = {"bad.gz": b"not gzip", "in.zip": zipped({"../x.txt": "one"}), "z.txt": "two"}
    (folder / "a.zip").write_bytes(zipped(inner))
    (folder / "b.zip").write_bytes(b"PK cut short")
    (folder / "c.zip").write_bytes(
        zipped({"a.txt": "spoilt", "b.txt": "ok"}, 0).replace(b"oi", b"xx")
    )
    found = [(name, "damaged" in got or got) for name, got in read_source(folder)]
    assert found == [
        ("a.zip/bad.gz", True),
        ("a.zip/in.zip/x.txt", ["one"]),
        ("a.zip/z.txt", ["two"]),
        ("b.zip", True),
        ("c.zip/a.txt", True),
        ("c.zip/b.txt", ["ok"]),
    ]


def test_files_that_fail_alike_share_one_cause(tmp_path):
    (folder := tmp_path / "old").mkdir()
    for name in "abcd":
        (folder / f"{name}.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(ExplorerError, match=r"a.doc, b.doc, c.doc and 1 more: [^:]+as \.docx\. R"):
        open_corpus(folder)

"""Files made to exhaust memory or to reach outside themselves."""

import gzip
import io
import json
import socket
import struct
import subprocess
import sys
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from explorer.formats import processes
from tests.formats.making import docx, open_document, pdf, read, read_source, refusal, zipped

CAPPED = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
from tests.formats.making import read_source
found = {}
for path in pathlib.Path(sys.argv[1]).iterdir():
    found[path.name] = read_source(path)[0][1]
print(json.dumps(found))
"""
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
LAUGHS = f'<!DOCTYPE p [<!ENTITY e0 "laugh">{LAUGHS}]>'


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def sparse_workbook():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    return saved(book.save)


def nested_zip():
    data = zipped({"a.txt": "words"})
    for _ in range(5):
        data = zipped({"a.zip": data})
    return data


def hostile_files():
    large = zipped({"word/document.xml": bytes(40 * 2**20)})
    understated = bytearray(large)
    struct.pack_into("<I", understated, large.rindex(b"PK\1\2") + 24, 100)
    repeated = pa.DictionaryArray.from_arrays([0] * 10**6, ["word " * 2000])
    cells = (
        '<table:table><table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        'table:number-columns-repeated="16000" office:value-type="string"><text:p>a</text:p>'
        "</table:table-cell></table:table-row></table:table>"
    )
    return {
        **{f"large.{kind}": (large, "unpacks") for kind in ("zip", "docx", "odt", "xlsx", "ods")},
        "understated.docx": (understated, "damaged"),
        "large.txt.gz": (gzip.compress(bytes(2**24)) * 600, "unpacks"),
        "repeated.parquet": (
            saved(lambda f: pq.write_table(pa.table({"text": repeated}), f, store_schema=False)),
            "unpacks",
        ),
        "sparse.xlsx": (sparse_workbook(), "1,048,576 rows and 16,384 columns"),
        "sparse.ods": (open_document("spreadsheet", cells), "1,000,000 rows"),
        "sparse.jsonl": ("".join(f'{{"k{n}": 1}}\n' for n in range(50_000)), "cells spread"),
        "sparse.csv": ("text" + ",a" * 50_000 + "\nword,a" * 50_000, "cells spread"),
        "deep.zip": (nested_zip(), "nested"),
        "deep.xml": ("<a>" * 10**5 + "</a>" * 10**5, "nested"),
        "deep.docx": (docx("<p>" * 10**5 + "</p>" * 10**5), "nested"),
        "deep.html": ("<div>" * 10**6, "nested"),
        "deep.md": (">" * 10**4 + " word", "nested"),
        "deep.markdown": ("---\na: " + "[" * 10**5 + "\n---\n", "nested"),
        "deep.json": ("[" * 10**6, "nested"),
        "deep.jsonl": ('{"a":' * 300 + "1" + "}" * 300, "nested"),
        "laughs.xml": (f"{LAUGHS}<p>&e9;</p>", "entities"),
        "laughs.docx": (docx("<p><t>&e9;</t></p>", LAUGHS), "entities"),
        "wide.xml": (
            f'<!DOCTYPE p [<!ENTITY e "{"a" * 10**5}">]><p>{"&e;" * 10**5}</p>',
            "entities",
        ),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_files_past_a_limit_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    files = hostile_files()
    (folder := tmp_path / "in").mkdir()
    for name, (data, _) in files.items():
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    printed = subprocess.check_output(
        [sys.executable, "-c", CAPPED, folder], cwd=Path(__file__).parents[2], timeout=60
    )
    causes = json.loads(printed)
    assert {name: causes[name] for name in files if files[name][1] not in causes[name]} == {}


def test_a_reader_that_takes_too_much_memory_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "ALWAYS_MEMORY", 2**20)
    (tmp_path / "a.pdf").write_bytes(pdf("Words"))
    assert "of memory, the limit" in read_source(tmp_path / "a.pdf")[0][1]


def test_nesting_within_the_limits_is_read():
    assert read("a.xml", "<a>" * 250 + "word" + "</a>" * 250).texts == ["word"]
    assert read("a.json", '{"a":' * 250 + '"word"' + "}" * 250).texts == ["word"]


def test_front_matter_builds_no_objects_and_follows_no_aliases(tmp_path):
    call = f"---\na: !!python/object/apply:os.mkdir ['{tmp_path / 'made'}']\n---\nBody"
    assert read("a.md", call).texts == ["Body"]
    assert not (tmp_path / "made").exists()
    assert "aliases" in read("a.md", "---\na: &x [1]\nb: [*x, *x]\n---\nBody").notes[0]


@pytest.fixture(params=["file", "loopback"])
def outside(request, tmp_path):
    """The address of something that must not be fetched."""
    if request.param == "file":
        (tmp_path / "private").write_text('<!ENTITY e "private">')
        yield (tmp_path / "private").as_uri()
        return
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/private"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY e SYSTEM "{}">]', 'SYSTEM "{}"', '[<!ENTITY % d SYSTEM "{}"> %d;]'],
)
def test_external_entities_and_dtds_are_not_loaded(outside, doctype):
    prologue = f"<!DOCTYPE p {doctype.format(outside)}>"
    assert "never opened" in refusal("a.xml", f"{prologue}<p>&e;</p>")
    assert "never opened" in refusal("a.docx", docx("<p><t>&e;</t></p>", prologue))


def test_includes_and_frames_are_not_loaded(outside):
    include = f'<include xmlns="http://www.w3.org/2001/XInclude" parse="text" href="{outside}"/>'
    contents = read("a.xml", f'<!DOCTYPE p SYSTEM "{outside}"><p>Words{include}</p>')
    assert contents.texts == ["Words"]
    assert "not opened" in contents.notes[0]
    assert read("a.html", f'Words<iframe src="{outside}"></iframe>').texts == ["Words"]

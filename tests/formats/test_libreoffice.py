"""Documents that LibreOffice saved give the words of their source."""

import os
import shutil
import subprocess

import pytest

from tests.formats.making import OPEN_DOCUMENT, read

pytestmark = pytest.mark.skipif(
    not shutil.which("soffice") and not os.environ.get("CI"), reason="needs LibreOffice"
)

PARAGRAPHS = [
    "The harbour in winter",
    "A well-known pilot said: “It’s the café’s naïve guests who miss the tide.” " * 40,
    "Über die Brücke, żółta łódź, синее море & ελληνικά {in braces}.",
    "Read the timetable first",
    "ebb",
    "flood",
    "The end.",
]
NOTE = "Printed yearly."
ROWS = [("1990", "Première marée, très haute."), ("1991", 'A "quoted" word; and more')]


def flat_document(with_note):
    heading, long, foreign, _, left, right, end = (p.replace("&", "&amp;") for p in PARAGRAPHS)
    note = (
        '<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>'
        f"<text:note-body><text:p>{NOTE}</text:p></text:note-body></text:note>"
    )
    cells = "".join(
        f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in (left, right)
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {OPEN_DOCUMENT} '
        'xmlns:xlink="http://www.w3.org/1999/xlink" office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text>'
        f"<text:h>{heading}</text:h><text:p>{long}</text:p><text:p>{foreign}</text:p>"
        '<text:p>Read the <text:a xlink:href="https://example.org/">timetable</text:a> first'
        f"{note * with_note}</text:p><table:table>"
        '<table:table-column table:number-columns-repeated="2"/>'
        f"<table:table-row>{cells}</table:table-row></table:table><text:p>{end}</text:p>"
        "</office:text></office:body></office:document>"
    )


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"

    def saved_as(name, source, suffix, *settings):
        (folder / name).write_text(source, encoding="utf-8")
        command = ["soffice", profile, "--headless", *settings, "--convert-to", suffix, name]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
        return read(f"a.{suffix}", (folder / name).with_suffix(f".{suffix}").read_bytes())

    return saved_as


@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf", "html", "pdf"])
def test_documents(convert, suffix):
    marks_notes = suffix not in ("html", "pdf")
    contents = convert("document.fodt", flat_document(marks_notes), suffix)
    assert contents.texts[0].split() == " ".join(PARAGRAPHS).split()
    if suffix != "pdf":
        assert contents.texts[0].split("\n\n") == [text.strip() for text in PARAGRAPHS]
    assert contents.columns.get("notes") == ([NOTE] if marks_notes else None)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_spreadsheets(convert, suffix):
    source = "\n".join(map("\t".join, [("year", "story"), *ROWS]))
    contents = convert("table.csv", source, suffix, "--infilter=CSV:9,,76")
    assert contents.texts == [text for _, text in ROWS]
    assert contents.columns == {"year": [1990, 1991]}

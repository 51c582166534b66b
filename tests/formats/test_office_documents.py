import io

import pytest
from docx import Document

from tests.formats.making import docx, open_document, read, refusal, text_of, zipped


def run(text):
    return f"<r><t>{text}</t></r>"


def test_a_document_written_by_python_docx():
    document, saved = Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("Tides")
    document.add_paragraph("High\twa").add_run("ter\ncomes twice.").bold = True
    cells = document.add_table(1, 3).rows[0].cells
    cells[0].merge(cells[1]).text, cells[2].text = "ebb", "flood"
    document.save(saved)
    assert (
        text_of("a.docx", saved.getvalue()) == "Tides\n\nHigh water\ncomes twice.\n\nebb\n\nflood"
    )


@pytest.mark.parametrize(
    ("paragraph", "text"),
    [
        (f"{run('a ')}<del><r><delText>old</delText></r></del><ins>{run('new')}</ins>", "a new"),
        (f"<moveFrom>{run('b ')}</moveFrom>{run('a ')}<moveTo>{run('b')}</moveTo>", "a b"),
        (f"{run('see ')}<hyperlink>{run('this')}</hyperlink>", "see this"),
        (f"<r><instrText>PAGEREF x</instrText></r>{run('four')}", "four"),
        (f"<r><rPr><vanish/></rPr><t>hidden</t></r>{run('shown')}", "shown"),
        ('<r><rPr><vanish w:val="0"/></rPr><t>shown</t></r>', "shown"),
        ("<r><t>x</t><noBreakHyphen/><t>ray pho</t><softHyphen/><t>to</t></r>", "x-ray photo"),
        (f"<pPr><rPr><del/></rPr></pPr>{run('one ')}</p><p>{run('line')}", "one line"),
        (f"<sdt><sdtContent>{run('filled in')}</sdtContent></sdt>", "filled in"),
    ],
)
def test_docx_as_it_reads_with_changes_accepted(paragraph, text):
    assert text_of("a.docx", docx(f"<p>{paragraph}</p>")) == text


def test_a_docx_text_box_is_read_once_after_its_paragraph():
    box = f"<txbxContent><p>{run('Boxed')}</p></txbxContent>"
    twice = f"<AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent>"
    body = f"<p>{run('Be')}<r>{twice}</r>{run('fore')}</p><p>{run('After')}</p>"
    assert text_of("a.docx", docx(body)) == "Before\n\nBoxed\n\nAfter"


def test_odt_keeps_notes_comments_and_deletions_out_of_the_text():
    body = (
        "<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>"
        "<text:h>Tides</text:h><text:p>High<text:s/>wa<text:span>ter</text:span>"
        "<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>At noon.</text:p></text:note-body></text:note>"
        "<draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame>"
        "<office:annotation><text:p>comment</text:p></office:annotation> comes.</text:p>"
    )
    contents = read("a.odt", open_document("text", body))
    assert contents.texts == ["Tides\n\nHigh water comes.\n\nBoxed"]
    assert contents.columns == {"notes": ["At noon."]}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"caf\'e9\par na\u239?ve\line two", "café\n\nnaïve\ntwo"),
        (r"\ansicpg1251 \'e4\'e0", "да"),
        (r"\u-10179?\u-8704?", "😀"),
        (r"one\cell two\cell\row", "one\n\ntwo"),
        (r'{\field{\*\fldinst{HYPERLINK "page.html"}}{\fldrslt{\ul link}}}', "link"),
        (r"a {\deleted old }{\v hidden }new \{b\} c\\par", r"a new {b} c\par"),
        (r"{\listtext\'b7\tab}item", "item"),
        (r"a{\pict\bin2 }{}b", "ab"),
        (r"a{\shp{\*\shpinst{\shptxt boxed}}{\shprslt boxed}}b", "ab\n\nboxed"),
    ],
)
def test_rtf(body, text):
    assert text_of("a.rtf", rf"{{\rtf1\ansi {body}}}") == text


def test_rtf_that_was_cut_short_is_reported():
    contents = read("a.rtf", r"{\rtf1 {\b Tide} tur")
    assert contents.texts == ["Tide tur"]
    assert "cut short" in contents.notes[0]


def test_rtf_footnotes_become_a_field():
    contents = read("a.rtf", r"{\rtf1 Tide{\*\footnote At {\i noon}.} turns}")
    assert (contents.texts, contents.columns) == (["Tide turns"], {"notes": ["At noon."]})


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("a.docx", b"PK\3\4 cut", "damaged"),
        ("a.docx", b"", "empty"),
        ("a.odt", zipped({"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        ("a.odt", open_document("spreadsheet", ""), "not a text document"),
        ("a.rtf", b"plain words", "not in Rich Text Format"),
        ("a.doc", b"old", "Save it as .docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(name, data, cause):
    assert cause in refusal(name, data)

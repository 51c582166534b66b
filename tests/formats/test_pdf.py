import zlib

import pytest

from explorer.formats.hyphens import BREAK, rejoin
from tests.formats.making import pdf, pdf_of_streams, read, refusal, text_of


def test_a_word_broken_at_a_line_end_is_rejoined():
    text = text_of("a.pdf", pdf("The harbour was extra-\nordinarily quiet at the café."))
    assert text == "The harbour was extraordinarily quiet at the café."


def test_a_compound_keeps_its_hyphen_where_the_document_has_it_whole():
    text = text_of("a.pdf", pdf("A well-known pilot met a well-\nknown keeper of lights."))
    assert text.split().count("well-known") == 2


@pytest.mark.parametrize(
    ("broken", "word"),
    [
        ("Anglo|Saxon", "Anglo-Saxon"),
        ("1914|18", "1914-18"),
        ("HAR|BOUR", "HARBOUR"),
        ("un|der|stand", "understand"),
        ("in to in|to", "into"),
        ("co-operate cooperate cooperate co|operate", "cooperate"),
        ("self-made taught self|taught", "self-taught"),
    ],
)
def test_evidence_for_a_hyphen(broken, word):
    assert rejoin(broken.replace("|", BREAK)).split()[-1] == word


def test_a_word_is_rejoined_over_a_page_number():
    contents = read("a.pdf", pdf("The boats came in before the thunder-\n\n7", "storm broke.\n\n8"))
    assert contents.texts == ["The boats came in before the thunderstorm broke."]
    assert contents.notes == ["Its page numbers were left out."]


def test_a_number_that_does_not_count_pages_stays():
    assert text_of("a.pdf", pdf("It was built in\n1902", "and sold in\n1950")).count("19") == 2


def test_paragraphs_and_headings_are_set_apart():
    first = "The tide turned at noon, and the boats of\nCaptain Rowe came in one after another."
    second = "Nobody on the quay had expected them so\nsoon, and the market was still closed."
    text = text_of("a.pdf", pdf(f"Arrival\n{first}\n\n{second}"))
    assert text.split("\n\n") == ["Arrival", first, second]


def test_a_scan_and_pages_without_text_are_reported():
    assert "OCR" in refusal("a.pdf", pdf("", ""))
    assert read("a.pdf", pdf("Words", "", "More")).notes == [
        "No text on 1 page, blank or scanned: 2."
    ]


def test_a_password_is_reported():
    keys = b"/O<%s>/U<%s>" % (b"11" * 32, b"22" * 32)
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -1%s>>/ID[<00><00>]" % keys
    assert "password" in refusal("a.pdf", pdf("Words", trailer=lock))


def test_a_damaged_file_is_reported():
    assert "damaged" in refusal("a.pdf", pdf("Words")[:40])


def set_as_tex_does(*pieces):
    """A piece is text, or a letter with its accent, which is raised over a capital."""
    stream, x = "", 50.0
    for piece in pieces:
        text, accent = (piece, "") if isinstance(piece, str) else piece
        width = sum(WIDTHS[letter] for letter in text) / 100
        if accent:
            y = 702.2 if text.isupper() and accent != "¸" else 700
            stream += f"BT /F 10 Tf {x + (width - 3.33) / 2} {y} Td ({accent}) Tj ET\n"
        stream += f"BT /F 10 Tf {x} 700 Td ({text}) Tj ET\n"
        x += width
    # The letter ð stands in for the dotless i, which the font's usual encoding lacks.
    data = zlib.compress(stream.replace("ı", "ð").encode("cp1252"))
    encoding = b"<</BaseEncoding/WinAnsiEncoding/Differences[240/dotlessi]>>"
    return pdf_of_streams([data], encoding=encoding)


WIDTHS = {" ": 278, "ı": 278, "t": 278, "`": 333, "E": 667, "C": 722, "c": 500, "v": 500}
WIDTHS |= dict.fromkeys("aenou", 556)


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (
            ["un ", ("e", "´"), "t", ("e", "´"), " au ", ("a", "`"), " o", ("u", "`")],
            "un été au à où",
        ),
        (["une ", ("E", "´"), "tat ", ("e", "ˆ"), "t"], "une État êt"),
        (["na", ("ı", "¨"), "ve a", ("n", "˜"), "o"], "naïve año"),
        ([("C", "¸"), "a ", ("c", "¸"), "a"], "Ça ça"),
        (["`une` a`e"], "`une` a`e"),
    ],
)
def test_an_accent_joins_the_letter_that_it_stands_on(pieces, text):
    assert text_of("a.pdf", set_as_tex_does(*pieces)) == text

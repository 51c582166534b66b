import io

import docx as python_docx
import pytest

from explorer import open_corpus
from explorer.formats.headings.levels import chapter_numbers
from tests.formats.making import WORD, docx, open_document, parts_in, pdf, read, zipped
from tests.formats.test_epub import CONTAINER, page

BOOK = [
    (1, "Marées"),
    (2, "Ebb"),
    (0, "Out."),
    (3, "Mud"),
    (0, "Grey."),
    (4, "Worms"),
    (2, "Flood 𝄞"),
    (0, "In."),
]


def as_html():
    return "".join(f"<h{n}>\n{text} </h{n}>" if n else f"<p>{text}</p>" for n, text in BOOK)


def as_word():
    document, saved = python_docx.Document(), io.BytesIO()
    for level, text in BOOK:
        document.add_paragraph(text, f"Heading {level}" if level else None)
    document.save(saved)
    return saved.getvalue()


def as_open_document():
    heading, paragraph = '<text:h text:outline-level="{}">{}</text:h>', "<text:p>{1}</text:p>"
    return open_document(
        "text", "".join((heading if n else paragraph).format(n, t) for n, t in BOOK)
    )


def as_markdown():
    return "\n\n".join(f"{'#' * level} {text}".strip() for level, text in BOOK)


def epub(pages, *, nav="", ncx="", guide=""):
    files = {f"OPS/{name}.xhtml": page(body) for name, body in pages.items()}
    items = "".join(f'<item id="{n}" href="{n}.xhtml" media-type="text/html"/>' for n in pages)
    if nav:
        items += '<item id="nav" href="nav/nav.xhtml" properties="nav"/>'
        files["OPS/nav/nav.xhtml"] = f'<html xmlns:epub="http://www.idpf.org/2007/ops">{nav}</html>'
    if ncx:
        items += '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
        files["OPS/toc.ncx"] = f"<ncx><navMap>{ncx}</navMap></ncx>"
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    package = (
        f"<package><metadata><title>Tides</title></metadata><manifest>{items}</manifest>"
        f"<spine>{spine}</spine><guide>{guide}</guide></package>"
    )
    return zipped(files | {"META-INF/container.xml": CONTAINER, "OPS/book.opf": package})


SAVED = {
    "a.html": as_html,
    "utf-16.HTM": lambda: as_html().replace("\n", "\r\n").encode("utf-16"),
    "a.docx": as_word,
    "a.odt": as_open_document,
    "a.md": as_markdown,
    "crlf.MD": lambda: as_markdown().replace("\n", "\r\n").encode("utf-8-sig"),
    "no contents.epub": lambda: epub({"a": as_html()}),
    "broken contents.epub": lambda: epub({"a": as_html()}, nav="<nav>"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_lone_title_is_no_chapter(name):
    book = read(name, SAVED[name]())
    assert parts_in(book, "chapter", "number", "title") == [
        ("Ebb\n\nOut.\n\nMud\n\nGrey.\n\nWorms", "1", "Ebb"),
        ("Flood 𝄞\n\nIn.", "2", "Flood 𝄞"),
    ]
    assert parts_in(book, "section", "level") == [("Mud\n\nGrey.", "1"), ("Worms", "2")]


def test_chapters_that_say_so_outrank_the_volumes():
    book = read("a.md", "# One\n## Chapter 1\na\n## Chapter 2\nb\n# Two\n## Chapter 1\nc")
    assert parts_in(book, "chapter", "number") == [
        ("Chapter 1\n\na", "1"),
        ("Chapter 2\n\nb", "2"),
        ("Chapter 1\n\nc", "3"),
    ]


@pytest.mark.parametrize(
    ("titles", "numbers"),
    [
        ("Note|Chapter XIV. Ice|CHAPTER xix|Epilogue", ["", "14", "19", ""]),
        ("Vorwort|3. Kapitel|4. Kapitel", ["", "3", "4"]),
        ("Contents|Chapter Nine|Zehntes Kapitel", ["", "9", "10"]),
        ("Prologue|I Go Home|1914 and After|Civil War", ["", "1", "2", "3"]),
        ("IV --- Ice|5) Thaw|6 Mud|2.1 Worms", ["4", "5", "6", ""]),
        ("Introduction|Method", ["1", "2"]),
    ],
)
def test_chapters_have_the_books_numbers(titles, numbers):
    assert chapter_numbers(titles.split("|")) == numbers


def test_a_plays_headings_give_acts_and_scenes(tmp_path):
    scenes = "".join(f"## Scene {n}\n\n{'The tide is out. ' * 30}\n\n" for n in (1, 2))
    (tmp_path / "a.md").write_text(f"# Act I\n\n{scenes}# Act II\n\n{scenes}", encoding="utf-8")
    play = open_corpus(tmp_path / "a.md")
    assert "chapter" not in play.parts
    assert len(play.run("documents", per="scene")["documents"]) == 4


def test_words_levels_come_from_styles_in_any_language():
    def paragraph(text, setting):
        return f"<p><pPr>{setting}</pPr><r><t>{text}</t></r></p>"

    body = (
        paragraph("Inhalt", '<pStyle w:val="Verzeichnis"/>')
        + paragraph("Eins", '<pStyle w:val="berschrift1"/>')
        + paragraph("", '<pStyle w:val="berschrift1"/>')
        + paragraph("Zwei", '<pStyle w:val="Eigen"/>')
        + paragraph("Kreis", '<pStyle w:val="Kreis"/>')
        + paragraph("Drei", '<outlineLvl w:val="0"/>')
    )
    styles = (
        '<style w:styleId="berschrift1"><name w:val="heading 1"/></style>'
        '<style w:styleId="Eigen"><basedOn w:val="berschrift1"/></style>'
        '<style w:styleId="Kreis"><basedOn w:val="Kreis"/></style>'
        '<style w:styleId="Verzeichnis"><basedOn w:val="berschrift1"/>'
        '<pPr><outlineLvl w:val="9"/></pPr></style>'
    )
    spaces = f'xmlns="{WORD}" xmlns:w="{WORD}"'
    files = {
        "word/document.xml": f"<document {spaces}><body>{body}</body></document>",
        "word/styles.xml": f"<styles {spaces}>{styles}</styles>",
        "word/_rels/document.xml.rels": '<R><R Type="x/styles" Target="styles.xml"/></R>',
    }
    assert parts_in(read("a.docx", zipped(files)), "chapter") == ["Eins", "Zwei\n\nKreis", "Drei"]
    bare = docx(paragraph("A", '<pStyle w:val="Heading2"/>') * 2)
    assert parts_in(read("a.docx", bare), "chapter") == ["A", "A"]


@pytest.mark.parametrize("whole_page", [False, True])
def test_a_menus_headings_start_no_chapter(whole_page):
    prose = "The tide came in over the flats, and the boats swung round. " * 6
    source = (
        '<nav><h2>Menu</h2><a href="/">Home</a></nav><article><h1>Tides</h1>'
        f"<h2>Ebb</h2><p>{prose}</p><h2><div>High</div> water</h2><p>{prose}!</p></article>"
    )
    chapters = parts_in(read("a.html", source, whole_page=whole_page), "chapter", "title")
    assert chapters == [
        (f"Ebb\n\n{prose.strip()}", "Ebb"),
        (f"High\n\nwater\n\n{prose}!", "High water"),
    ]


PAGES = {
    "cover": '<img src="a.png"/>',
    "title": "<p>Tides</p>",
    "thanks": "<p>For Ida</p>",
    "one": '<p>Out.</p><p><a id="é"/>Mud.</p><p id="two">In.</p>',
    "more": '<p>Still in.</p><div id="pg-footer">Terms of use</div>',
    "rights": '<section epub:type="copyright-page">Ours</section>',
}
ENTRIES = [
    ("cover", "Start", ""),
    ("title", "Tides", ""),
    ("thanks", "To a friend", ""),
    ("ONE", "Chapter 7", "one.xhtml#%C3%A9"),
    ("one.xhtml#two", "Chapter 8", ""),
    ("rights", "Legal", ""),
    ("lost", "Lost", ""),
]


@pytest.mark.parametrize("version", [2, 3])
def test_an_epubs_chapters_are_those_of_its_contents(version):
    def entry(address, title, inner=""):
        address = address if "#" in address else f"{address}.xhtml"
        inner = inner and entry(inner, "Mud")
        if version == 3:
            return f'<li><a href="../{address}">{title}</a><ol>{inner}</ol></li>'
        label = f"<navLabel><text>{title}</text></navLabel>"
        return f'<navPoint>{label}<content src="{address}"/>{inner}</navPoint>'

    entries = "".join(entry(*each) for each in ENTRIES)
    table = (
        {"nav": f'<nav epub:type="toc"><ol>{entries}</ol></nav>'}
        if version == 3
        else {"ncx": entries}
    )
    guide = '<reference type="cover" href="cover.xhtml"/>'
    guide += '<reference type="dedication" href="thanks.xhtml"/>'
    book = read("a.epub", epub(PAGES, guide=guide, **table))
    assert parts_in(book, "chapter", "number", "title") == [
        ("Out.\n\nMud.", "7", "Chapter 7"),
        ("In.\n\nStill in.", "8", "Chapter 8"),
    ]
    assert parts_in(book, "section", "title") == [("Mud.", "Mud")]


def test_a_story_may_share_the_books_title():
    links = '<li><a href="../a.xhtml">Tides</a></li><li><a href="../b.xhtml">Mud</a></li>'
    pages = {"a": "It rose and fell. " * 200, "b": "Grey."}
    book = read("a.epub", epub(pages, nav=f'<nav epub:type="toc"><ol>{links}</ol></nav>'))
    assert [title for _, title in parts_in(book, "chapter", "title")] == ["Tides", "Mud"]


def test_a_pdfs_pages_have_their_printed_numbers():
    book = read(
        "a.pdf", pdf("Title", "a well-known har-\n11", "bour at dusk\n12", "", "The end\n14")
    )
    assert parts_in(book, "page", "label") == [
        ("Title", "10"),
        ("a well-known har", "11"),
        ("bour at dusk", "12"),
        ("", "13"),
        ("The end", "14"),
    ]


def test_a_pdfs_own_labels_come_first():
    labels = b"/Catalog/PageLabels<</Nums[0<</S/r>>2<</S/D/St 5>>]>>"
    book = read("a.pdf", pdf("Title", "Preface", "Text").replace(b"/Catalog", labels))
    assert parts_in(book, "page", "label") == [("Title", "i"), ("Preface", "ii"), ("Text", "5")]

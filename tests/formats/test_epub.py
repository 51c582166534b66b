import pytest

from tests.formats.making import read, read_source, refusal, text_of, zipped

CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="OPS/book.opf"/></rootfiles></container>'
)
CONTENTS = '<h1>Contents</h1><ol><li><a href="z.xhtml">The first chapter</a></li></ol>'
TEXT = "Début\n\nSee the map\n\nThe end"


def page(body):
    head = '<head><title/><script src="a.js"/></head>'
    return f'<html xmlns="http://www.w3.org/1999/xhtml">{head}<body>{body}</body></html>'


def book(version=3, metadata="", spine="toc first last first"):
    nav = 'properties="nav"' if version == 3 else ""
    guide = '<guide><reference type="toc" href="toc.xhtml#top"/></guide>' if version == 2 else ""
    kind = 'media-type="application/xhtml+xml"'
    references = "".join(f'<itemref idref="{name}"/>' for name in spine.split())
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": CONTAINER,
        "OPS/book.opf": '<package xmlns="http://www.idpf.org/2007/opf" '
        'xmlns:opf="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<metadata><dc:title>Marées</dc:title>{metadata}</metadata><manifest>"
        f'<item id="last" href="../Text/a%20%C3%A9.xhtml" {kind}/>'
        f'<item id="first" href="z.xhtml" {kind}/><item id="toc" href="toc.xhtml" {kind} {nav}/>'
        '<item id="plate" href="plate.png" media-type="image/png"/>'
        f"</manifest><spine>{references}</spine>{guide}</package>",
        "OPS/toc.xhtml": page(CONTENTS),
        "OPS/plate.png": "",
        "OPS/z.xhtml": page(
            '<h1><a id="one"/>Début</h1><aside><a href="m">See the map</a></aside>'
        ),
        "Text/a é.xhtml": page("<p>The end</p>"),
    }


@pytest.mark.parametrize("version", [2, 3])
def test_the_spine_is_read_untrimmed_and_without_the_contents(version):
    contents = read("a.epub", zipped(book(version)))
    assert (contents.texts, contents.notes) == ([TEXT], ["Its table of contents was left out."])


def test_a_page_of_contents_that_also_has_the_text_is_kept():
    files = book(2) | {"OPS/toc.xhtml": page(f"{CONTENTS}<p>{'It rained all day. ' * 9}</p>")}
    assert "It rained" in text_of("a.epub", zipped(files))


@pytest.mark.parametrize(
    "saved",
    [
        lambda name, text: (name.upper(), text),
        lambda name, text: (f"Book/{name}", text),
        lambda name, text: (name.replace("é", "e\u0301"), text),
        lambda name, text: (name, text.encode("utf-16")),
        lambda name, text: (name, "\ufeff" + text.replace("><", ">\r\n<") + "\r\n"),
    ],
)
def test_it_reads_the_same_however_it_was_saved(saved):
    contents = read("A.EPUB", zipped(dict(saved(*each) for each in book().items())))
    assert (contents.texts, contents.columns) == ([TEXT], {"title": ["Marées"]})


def test_inside_an_archive(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"shelf/a.epub": zipped(book())}))
    assert read_source(tmp_path / "a.zip") == [("shelf/a.epub", [TEXT])]


@pytest.mark.parametrize(
    "metadata",
    [
        '<dc:creator opf:role="ill">C</dc:creator><dc:creator opf:role="aut">A</dc:creator>'
        '<dc:date opf:event="modification">2020</dc:date><dc:date>1851</dc:date>',
        '<dc:creator id="c">C</dc:creator><meta refines="#c" property="role">ill</meta>'
        "<dc:creator>A</dc:creator><dc:date>1851</dc:date>",
    ],
)
def test_metadata_becomes_fields(metadata):
    more = "<dc:creator>B</dc:creator><dc:language>fr</dc:language><dc:subject>Sea</dc:subject>"
    assert read("a.epub", zipped(book(metadata=metadata + more))).columns == {
        "title": ["Marées"],
        "author": [["A", "B"]],
        "date": ["1851"],
        "language": ["fr"],
        "keywords": ["Sea"],
    }


def locking(path):
    reference = f'<CipherReference xmlns="http://www.w3.org/2001/04/xmlenc#" URI="{path}"/>'
    return {"META-INF/encryption.xml": f"<encryption>{reference}</encryption>"}


@pytest.mark.parametrize(
    ("licence", "scheme"),
    [("rights.xml", "Adobe"), ("license.lcpl", "Readium LCP"), ("sinf.xml", "Apple"), ("x", "DRM")],
)
def test_drm_is_refused_by_name(licence, scheme):
    files = book() | locking("OPS/z.xhtml") | {f"META-INF/{licence}": ""}
    assert scheme in refusal("a.epub", zipped(files))


def test_a_scrambled_font_is_no_drm():
    assert text_of("a.epub", zipped(book() | locking("OPS/font.otf"))) == TEXT


def test_pages_that_give_no_text_are_reported():
    contents = read("a.epub", zipped(book(spine="first plate lost last")))
    assert (contents.texts, contents.has_skipped) == ([TEXT], True)
    assert ["1 page" in contents.notes[0], "lost" in contents.notes[1]] == [True, True]
    assert "pictures" in refusal("a.epub", zipped(book(spine="plate")))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"OPS/z.xhtml": " " * 2**26}, "unpacks to more than"),
        ({"OPS/z.xhtml": "<div>" * 6000}, "nested past the limit"),
        ({"META-INF/container.xml": CONTAINER.replace("book", "other")}, "other.opf is missing"),
    ],
)
def test_limits_and_damage(files, cause):
    assert cause in refusal("a.epub", zipped(book() | files))
    assert "not an EPUB" in refusal("a.epub", zipped({"a.txt": "owl"}))

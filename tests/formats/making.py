"""Writing small files of each format, and reading them back."""

import io
import zipfile
import zlib

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.readers import read_file
from explorer.formats.reading import read_files
from explorer.formats.sources import list_files
from explorer.monitor import Monitor

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{uri}:1.0"'
    for name, uri in {
        "office": "office",
        "text": "text",
        "table": "table",
        "draw": "drawing",
    }.items()
)


def _outcome(name, data, options):
    return read_file(name, data.encode() if isinstance(data, str) else data, ReadOptions(**options))


def read(name, data, **options):
    outcome = _outcome(name, data, options)
    assert isinstance(outcome, Contents), outcome
    return outcome


def text_of(name, data, **options):
    (text,) = read(name, data, **options).texts
    return text


def parts_in(contents, kind, *names, document=0):
    """The text of each part of a kind, with the named attributes."""
    text, found = contents.texts[document], []
    for part in (part for part in contents.parts[document] if part.kind == kind):
        values = [part.attributes.get(name) or None for name in names]
        own = text[part.start : part.end]
        found.append((own, *values) if names else own)
    return found


def refusal(name, data, **options):
    outcome = _outcome(name, data, options)
    assert isinstance(outcome, Unreadable), outcome
    return str(outcome)


def read_source(source, monitor=None):
    """Each file's name, with its texts or the cause of its refusal."""
    monitor = monitor or Monitor()
    return [
        (file.name, outcome.texts if isinstance(outcome, Contents) else str(outcome))
        for file, outcome in read_files(list_files([source], monitor), ReadOptions(), monitor)
    ]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def docx(body, prologue=""):
    xml = f'{prologue}<document xmlns="{WORD}" xmlns:w="{WORD}"><body>{body}</body></document>'
    return zipped({"word/document.xml": xml})


def open_document(kind, body):
    xml = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    xml = f"<office:document-content {OPEN_DOCUMENT}>{xml}</office:document-content>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": xml,
        }
    )


def pdf_of_streams(streams, trailer=b"", encoding=b"/WinAnsiEncoding"):
    """A page for each content stream, which is given compressed."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding%s>>" % encoding
    kids = b" ".join(b"%d 0 R" % (3 + 2 * place) for place in range(len(streams)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(streams)),
    ]
    for stream in streams:
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F %s>>>>"
            b"/Contents %d 0 R>>" % (font, len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream),
        ]
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    ending = b"trailer<</Size %d/Root 1 0 R%s>>\n" % (len(objects) + 1, trailer)
    return data + table + ending + b"startxref\n%d\n%%%%EOF\n" % len(data)


def pdf(*pages, trailer=b""):
    """Each page is a text, with its lines as they are to be set."""
    streams = (
        "BT /F 11 Tf 14 TL 50 740 Td " + "".join(f"({line}) ' " for line in page.split("\n")) + "ET"
        for page in pages
    )
    return pdf_of_streams([zlib.compress(stream.encode("cp1252")) for stream in streams], trailer)

import pytest

from explorer import open_corpus
from tests.formats.making import read, text_of
from tests.support import rows_of

PROSE = [
    f"On day {n} the ferry left the north pier late, because the tide had not yet turned and "
    "the crew would not risk the bar at the mouth of the river with so many people on board."
    for n in range(12)
]
CONTENT = {
    "article": "<article><h1>Ferry</h1>" + "".join(f"<p>{p}</p>" for p in PROSE) + "</article>",
    "short": "<h1>Notice</h1><p>Closed today.</p>",
    "book": "".join(f"<div><h2>Chapter {n}</h2><p>{p}<p>“No.”</div>" for n, p in enumerate(PROSE)),
    "poem": "<div>Grey sea,<br>cold wall,</div><div>one gull,<br>no sail.</div>",
    "list": f"<p>{PROSE[0]}<ul>" + "".join(f"<li>item {n}" for n in range(40)) + "</ul>",
    "table": f"<p>{PROSE[0]}<table>" + "<tr><td>pier<td>12" * 30 + "</table>",
    "thread": "".join(f'<div class="comment reply"><div>{p}</div></div>' for p in PROSE),
    "japanese": "<h1>港</h1>" + "<p><ruby>船<rt>ふね</rt></ruby>は朝に港を出た。</p>" * 9,
    "unclosed": "".join(f"<font><div>{p}" for p in PROSE * 50),
}


def page(content):
    return (
        '<html><head><title>Pier</title></head><body><ul class="menu"><li><a href="/">Home</a></li>'
        f'<li><a href="/f">Tickets</a></li></ul>{content}<aside><p>Read next</p></aside>'
        '<footer><p>All rights reserved</p><a href="/i">Imprint</a></footer></body></html>'
    )


@pytest.mark.parametrize("kind", CONTENT)
def test_the_content_is_kept_whole_and_what_is_around_it_is_reported(kind):
    contents = read("a.html", page(CONTENT[kind]))
    assert contents.texts == [text_of("a.html", CONTENT[kind], whole_page=True)]
    assert contents.columns == {"title": ["Pier"]}
    assert "were left out" in contents.notes[0]


def test_the_note_says_how_much_was_left_out():
    assert "under 10%" in read("a.html", page(CONTENT["article"])).notes[0]
    assert "70 to 80%" in read("a.html", page(CONTENT["short"])).notes[0]
    assert read("a.html", CONTENT["article"]).notes == []


def test_a_page_of_nothing_but_links_keeps_them():
    assert text_of("a.html", '<p><a href="a">Owl</a><p><a href="b">Hen</a>') == "Owl\n\nHen"


@pytest.mark.parametrize("name", ["a.HTM", "a.xhtml", "a.xml"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_whole_page_is_a_choice(tmp_path, name, encoding):
    (tmp_path / name).write_text(page(CONTENT["short"]), encoding=encoding)
    main, whole = (rows_of(open_corpus(tmp_path / name, whole_page=on)) for on in (False, True))
    assert main[0]["text"] == "Notice\n\nClosed today."
    assert whole[0]["text"].split("\n\n")[:3] == ["Home", "Tickets", "Notice"]

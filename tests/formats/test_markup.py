import pytest

from tests.formats.making import read, refusal, text_of


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<style>p{}</style><script>a<b</script><p>fi<b>sh</b><p>caf&eacute;", "fish\n\ncafé"),
        ("one\n two<br>three<br> <br>four", "one two\nthree\n\nfour"),
        ("<table><tr><td>a<td>b</table><ul><li>c<li>d</ul>", "a\n\nb\n\nc\n\nd"),
        ('<p hidden>a</p><div style="display: none"><p>b</div><!-- c --><del>e</del>d', "d"),
        ("<pre>a\nb</pre>hy&shy;phen", "a\nb\n\nhyphen"),
        ("<html><body>a</body></html><p>b", "a\n\nb"),
        ("<font>word " * 1000, " ".join(["word"] * 1000)),
        ("<!-- nothing -->", ""),
    ],
    ids=range(8),
)
def test_html_gives_what_a_browser_shows(page, text):
    assert text_of("a.html", page) == text


def test_html_declares_its_encoding_and_title():
    page = '<meta charset="koi8-r"><title>Море</title><p>да'
    contents = read("a.htm", page.encode("koi8-r"))
    assert (contents.texts, contents.columns) == (["да"], {"title": ["Море"]})
    assert contents.encoding == "koi8-r"


def test_markdown_loses_its_syntax():
    source = "# Tides\n\nA *high* [tide](page.html) ![x](x.png)\n\n- one\n\n|a|b|\n|-|-|\n|c|d|\n"
    assert text_of("a.md", source).split("\n\n") == ["Tides", "A high tide", "one", *"abcd"]


@pytest.mark.parametrize(
    "head", ["---\nlang: no\ntags: [a, b]\n---", '+++\nlang = "no"\ntags = ["a", "b"]\n+++']
)
def test_front_matter_becomes_fields(head):
    contents = read("a.md", f"{head}\nBody".replace("\n", "\r\n"))
    assert (contents.texts, contents.columns) == (["Body"], {"lang": ["no"], "tags": [["a", "b"]]})


def test_text_between_rules_is_not_front_matter():
    assert text_of("a.md", "---\nJust words\n\n---\nBody").split() == ["Just", "words", "Body"]
    assert "front matter" in read("a.md", "---\na: [\n---\nBody").notes[0]


def tei(body, title="Tides", attributes="", front=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0" {attributes}><teiHeader><fileDesc><titleStmt>'
        f"<title>{title}</title><author><forename>A</forename><surname>B</surname></author>"
        "</titleStmt><publicationStmt><date>2020</date></publicationStmt><sourceDesc><bibl>"
        '<date when="1851">MDCCCLI</date></bibl></sourceDesc></fileDesc></teiHeader>'
        f"<text>{front}<body>{body}</body></text></TEI>"
    )


def test_tei_header_and_notes_become_fields():
    body = "<lg><l>grey<note>gloss</note> sea</l><l>cold</l></lg><p>Then</p>"
    contents = read("a.xml", tei(body, front="<front><p>Preface</p></front>"))
    assert (contents.texts, contents.rows) == (["grey sea\ncold\n\nThen"], None)
    fields = {"title": ["Tides"], "author": ["A B"], "date": ["1851"], "notes": ["gloss"]}
    assert contents.columns == fields
    assert "front and back matter" in contents.notes[0]


@pytest.mark.parametrize(
    ("source", "field"), [("<title>Tides</title>", "file_date"), ("Born digital", "date")]
)
def test_a_transcriptions_own_date_is_not_that_of_the_work(source, field):
    markup = tei("<p>sea</p>").replace('<date when="1851">MDCCCLI</date>', source)
    assert read("a.xml", markup).columns == {"title": ["Tides"], "author": ["A B"], field: ["2020"]}


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<choice><sic>teh</sic><corr>the</corr></choice> sea", "the sea"),
        ("<app><rdg>grey</rdg><rdg>gray</rdg></app>", "grey"),
        ('har\n <lb break="no"/>bour<lb/>wall<fw>12</fw>', "harbour\nwall"),
        ("<del>old</del><add>new</add> <hi>S</hi>ea", "new Sea"),
        ("<s><w>a</w><w>sea</w><pc>.</pc></s>", "a sea."),
    ],
)
def test_tei_gives_one_reading(markup, text):
    assert text_of("a.xml", tei(f"<p>{markup}</p>")) == text


def test_a_tei_corpus_has_a_document_per_text():
    texts = tei("<p>one</p>", "First", 'xml:id="a"') + tei("<p>two</p>", "Second", 'xml:id="b"')
    contents = read("a.xml", f"<teiCorpus><teiHeader/>{texts}</teiCorpus>")
    assert (contents.texts, contents.rows) == (["one", "two"], [1, 2])
    assert (contents.columns["id"], contents.columns["title"]) == (["a", "b"], ["First", "Second"])


@pytest.mark.parametrize(
    "xml",
    [
        '<all><r year="1990"><story>The first one</story></r><r year="1991"><story>The '
        "<i>sec</i>ond</story></r></all>",
        '<rss><channel><item year="1990">&lt;p>The first one</item>'
        '<item year="1991">The second</item></channel></rss>',
        '<all><r year="1990" says="The first one"/><r year="1991" says="The second"/></all>',
        '<doc year="1990"><p>The first one</p></doc>\n<doc year="1991"><p>The second</p></doc>',
    ],
)
def test_records_in_xml_are_a_table(xml):
    contents = read("a.xml", xml)
    assert contents.texts == ["The first one", "The second"]
    assert contents.columns == {"year": ["1990", "1991"]}


def test_text_outside_the_records_is_reported():
    xml = "<all><about>Notice</about><r>The first one</r><r>The second one</r></all>"
    assert "left out" in read("a.xml", xml).notes[0]


def test_other_xml_is_one_document():
    xml = "<article><title>Tides</title><para>A <term>neap</term>s</para><para>Ebb</para></article>"
    assert text_of("a.xml", xml) == "Tides\n\nA neaps\n\nEbb"
    contents = read("a.xml", "<letter><year>1990</year><body>Dear friend</body></letter>")
    assert (contents.texts, contents.columns) == (["Dear friend"], {"year": ["1990"]})


def test_entities_of_the_file_and_of_html_are_written_out():
    xml = '<!DOCTYPE p [<!ENTITY s "sea">]><p>&s; caf&eacute; &lt; <![CDATA[&amp;]]></p>'
    assert text_of("a.xml", xml) == "sea café < &amp;"


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-2"])
def test_xml_in_its_declared_encoding(encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?><p>łódź</p>'
    assert text_of("a.xml", xml.encode(encoding)) == "łódź"


def test_an_xml_id_may_repeat():
    assert text_of("a.xml", tei('<p xml:id="1">a</p><p xml:id="1">b</p>')) == "a\n\nb"


def test_broken_xml_names_the_line():
    assert "line 3" in refusal("a.xml", '<?xml version="1.0"?>\n<a>\n<b></a>')

from collections import Counter

import pytest

from explorer import open_corpus
from explorer.corpus.parts.stored import SEVERAL
from tests.formats.making import parts_in, read, zipped
from tests.formats.test_tei import tei
from tests.support import layers_of, tokens_of

CAST = """<particDesc><listPerson>
<person xml:id="w" sex="FEMALE"><persName>Wächterin</persName></person>
<person xml:id="b1" sex="MALE"><persName>Bote</persName></person>
<person xml:id="b2" sex="MALE"><persName>Bote</persName><age value="40"/></person>
</listPerson></particDesc>"""
PLAY = """<castList><castItem><role xml:id="k">Koch</role>, alt</castItem></castList>
<div type="act"><head>Erster Akt</head><stage>Ein Tor.</stage>
<div type="scene"><head>Erste Szene</head>
<sp who="#w"><speaker>WÄCHTERIN.</speaker><p>Wer da? <stage>Sie lauscht.</stage> Niemand.</p></sp>
<sp who="#b1"><speaker>BOTE.</speaker><lg><l n="1">Ich bin es,</l> <l n="2">müde</l></lg></sp></div>
<div type="scene"><head>Zweite Szene</head>
<sp who="#b2"><speaker>BOTE.</speaker><stage>nickt</stage></sp>
<sp who="#w #b2"><speaker>BEIDE.</speaker><p>Herein</p></sp>
<sp who="#k"><p>Suppe</p></sp>
<sp><speaker>KOCH:</speaker><p>Brot</p></sp>
<sp><speaker>Stimme.</speaker><p>Halt</p></sp></div></div>"""


def words_of(corpus):
    return [word for document in tokens_of(corpus) for each in document for word in each]


def speeches_of(corpus, *names):
    rows = corpus.run("documents", per="speech")["documents"].rows()
    return [tuple(row[f"speech.{name}"] for name in names) for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_plays_speakers_come_from_its_cast(encoding, line_end):
    source = f'<?xml version="1.0" encoding="{encoding[:6].strip("-")}"?>' + tei(PLAY, CAST)
    play = read("a.XML", source.replace("\n", line_end).encode(encoding))
    assert parts_in(play, "speech", "speaker", "sex", "age") == [
        ("WÄCHTERIN.\n\nWer da? Sie lauscht. Niemand.", "Wächterin", "FEMALE", None),
        ("BOTE.\n\nIch bin es,\nmüde", "Bote", "MALE", None),
        ("BOTE.\n\nnickt", "Bote (2)", "MALE", "40"),
        ("BEIDE.\n\nHerein", f"Wächterin{SEVERAL}Bote (2)", f"FEMALE{SEVERAL}MALE", "40"),
        ("Suppe", "Koch", None, None),
        ("KOCH:\n\nBrot", "Koch", None, None),
        ("Stimme.\n\nHalt", "Stimme", None, None),
    ]
    assert [title for _, title in parts_in(play, "scene", "title")] == [
        "Erste Szene",
        "Zweite Szene",
    ]
    assert parts_in(play, "line", "label") == [("Ich bin es,", "1"), ("müde", "2")]


def test_only_what_is_spoken_is_counted(tmp_path):
    (tmp_path / "a.xml").write_text(tei(PLAY, CAST), encoding="utf-8")
    spoken = "Wer da ? Niemand . Ich bin es , müde Herein Suppe Brot Halt"
    assert " ".join(words_of(open_corpus(tmp_path / "a.xml"))) == spoken


def test_a_tokenised_plays_labels_lose_their_tokens(tmp_path):
    body = """<sp who="#w"><speaker><w lemma="x">WÄCHTERIN</w></speaker><p><s><w lemma="wer">Wer</w>
    <stage><w lemma="x">laut</w></stage> <w lemma="da">da</w></s></p></sp><stage>Ab.</stage>"""
    (tmp_path / "a.xml").write_text(tei(body, CAST), encoding="utf-8")
    corpus = open_corpus(tmp_path / "a.xml")
    assert (tokens_of(corpus), layers_of(corpus)) == ([[["Wer", "da"]]], {"lemma": ["wer", "da"]})
    contents = read("a.xml", tei(body, CAST))
    assert parts_in(contents, "aside") == ["WÄCHTERIN", "laut", "Ab."]
    assert parts_in(contents, "speech") == ["WÄCHTERIN\n\nWer laut da"]


def test_speeches_agree_with_dracors_figures(shared_data):
    play = read("a.xml", (shared_data / "tei" / "emilia-galotti.xml").read_bytes())
    counts = Counter(name for _, name in parts_in(play, "speech", "speaker"))
    assert (counts["Der Prinz"], counts["Odoardo"], counts["Orsina"], len(counts)) == (
        157,
        108,
        64,
        13,
    )


def test_talk_has_its_times_and_shows_its_events():
    talk = read("a.xml", tei(
        """<u who="#A" start="#t1">so <vocal><desc>sighs</desc></vocal> yes<gap reason="noise"/></u>
        <annotationBlock who="#B" start="#t2"><u>no <note>to A</note></u>
        <spanGrp><span>nein</span></spanGrp></annotationBlock><u who="A"><pause/></u>""",
        outside='<standOff/><text><timeline unit="ms"><when xml:id="t0"/>'
        '<when xml:id="t1" interval="1500" since="#t0"/>'
        '<when xml:id="t2" interval="60000" since="#t1"/></timeline></text>',
    ))  # fmt: skip
    assert parts_in(talk, "speech", "speaker", "time", "seconds") == [
        ("so [sighs] yes [noise]", "A", "00:00:01", "1.5"),
        ("no [to A]", "B", "00:01:01", "61.5"),
        ("", "A", None, None),
    ]
    assert parts_in(talk, "aside") == ["[sighs]", "[noise]", "[to A]", "nein"]


def test_the_british_national_corpus_describes_speakers_in_attributes():
    talk = read(
        "a.xml",
        '<bncDoc><teiHeader><person xml:id="PS1" sex="f" ageGroup="Ag2"><age>29</age><persName>Una'
        "</persName><occupation>nurse</occupation></person></teiHeader><stext>"
        '<u who="PS1"><s><w>Oh </w><vocal desc="laugh"/><w>no</w></s></u></stext></bncDoc>',
    )
    assert parts_in(talk, "speech", "speaker", "sex", "age", "ageGroup", "occupation") == [
        ("Oh [laugh] no", "Una", "f", "29", "Ag2", "nurse")
    ]
    assert len(talk.annotations[0].starts) == 2


TEI = 'xmlns="http://www.tei-c.org/ns/1.0"'
PERSONS = f"""<listPerson {TEI}><person xml:id="VaneIda"><persName><surname>Vane</surname>
<forename>Ida</forename></persName><sex value="F"/><birth when="1970-06-01"/>
<affiliation role="member" ref="#house"/>
<affiliation role="member" ref="#o1" from="2010" to="2018-12-31"/>
<affiliation role="member" ref="#o2" from="2019-01-01"/></person></listPerson>"""
PARTIES = f"""<listOrg {TEI}><org xml:id="house" role="parliament"/>
<org xml:id="o1" role="politicalParty"><orgName full="yes">Hill Party</orgName>
<orgName full="abb">HP</orgName></org>
<org xml:id="o2" role="politicalParty"><orgName>Shore</orgName></org></listOrg>"""


def sitting(date):
    body = (
        '<u who="#VaneIda" ana="#chair"><seg>Order.</seg> <seg>Next.</seg></u><u who="#X">Aye</u>'
    )
    return tei(body, f'<setting><date when="{date}"/></setting>')


@pytest.mark.parametrize("layout", ["lists", "root", "zip", "one file"])
def test_a_parliaments_members_have_the_party_of_the_day(tmp_path, layout):
    files = {"2018.xml": sitting("2018-05-31"), "2020.xml": sitting("2020-06-01")}
    root = f"<teiCorpus {TEI}><teiHeader>{PARTIES}{PERSONS}</teiHeader>{{}}</teiCorpus>"
    if layout == "one file":
        files = {"all.xml": root.format("".join(files.values()))}
    elif layout == "root":
        files["corpus.xml"] = root.format("")
    else:
        files |= {"x-listPerson.XML": PERSONS, "x-listOrg.xml": PARTIES}
    (source := tmp_path / "source").mkdir()
    for name, text in ({"all.zip": zipped(files)} if layout == "zip" else files).items():
        (source / name).write_bytes(text if layout == "zip" else text.encode("utf-16"))
    corpus = open_corpus(source)
    assert len(tokens_of(corpus)) == 2
    assert speeches_of(corpus, "speaker", "sex", "party", "age", "role") == [
        ("Ida Vane", "F", "HP", 47, "chair"),
        ("X", None, None, None, None),
        ("Ida Vane", "F", "Shore", 50, "chair"),
        ("X", None, None, None, None),
    ]


def test_segments_are_paragraphs():
    assert parts_in(read("a.xml", sitting("2020")), "paragraph") == ["Order.", "Next.", "Aye"]


def test_a_novels_divisions():
    novel = read("a.xml", tei(
        """<div type="preface"><p>Why.</p></div><div type="group"><head>Book One</head>
        <div type="chapter"><head>IV. <hi>Ice</hi><note>sic</note></head><p>a</p>
        <div><head>Thaw</head><p>b</p><div><p>c</p></div></div></div>
        <div type="chapter"><head>V.</head><p>d</p></div></div>"""
    ))  # fmt: skip
    assert parts_in(novel, "chapter", "number", "title") == [
        ("IV. Ice\n\na\n\nThaw\n\nb\n\nc", "4", "IV. Ice"),
        ("V.\n\nd", "5", "V."),
    ]
    assert parts_in(novel, "section") == ["Why.", "Thaw\n\nb", "c"]
    assert [title for _, title in parts_in(novel, "division", "title")] == ["Book One"]
    assert parts_in(novel, "aside") == []


def test_divisions_without_a_type():
    novel = read(
        "a.xml", tei('<div n="1"><div n="2"><p>a</p></div><div n="2"><p>b</p></div></div>')
    )
    assert parts_in(novel, "chapter", "number") == [("a", "1"), ("b", "2")]
    scene = "<div2><sp><p>{}</p></sp></div2>"
    play = read("a.xml", tei(f"<div1>{scene.format('a')}{scene.format('b')}</div1>"))
    assert (parts_in(play, "act"), parts_in(play, "scene")) == (["a\n\nb"], ["a", "b"])


@pytest.mark.parametrize(
    ("body", "pages"),
    [
        ('<p>a har-<pb n="2" break="no"/>bour</p><pb n="3"/><p>b</p>', ["a har", "bour", "b"]),
        ('<p>Anglo-<pb n="2" break="no"/>Saxon <pb n="3"/>-x</p>', ["Anglo-", "Saxon", "-x"]),
        ('<w>a</w> <w>har<pb n="2" break="no"/>bour</w><pb n="3"/>', ["a", "harbour", ""]),
    ],
)
def test_pages_start_in_the_front_matter_and_inside_words(body, pages):
    source = tei(body).replace("<body>", '<front><pb n="i"/><pb n="1"/>Title</front><body>')
    assert parts_in(read("a.xml", source), "page", "label") == list(zip(pages, "123", strict=True))


def test_marked_quotations_have_speakers():
    novel = read("a.xml", tei('<p><said who="#w">“Go,”</said> she said. <q>Now</q>.</p>', CAST))
    assert parts_in(novel, "quotation", "speaker") == [("“Go,”", "Wächterin"), ("Now", None)]


def test_a_marked_motto_does_not_hide_the_dialogue(tmp_path):
    body = "<quote>Time flies.</quote><p>“Go,” she said.</p><p>“No,” he said.</p>"
    (tmp_path / "a.xml").write_text(tei(body), encoding="utf-8")
    corpus = open_corpus(tmp_path / "a.xml")
    assert len(corpus.run("documents", per="quotation")["documents"]) == 2
    assert len(corpus.run("documents", per="citation")["documents"]) == 1

"""Bibliographies, news, IRaMuTeQ corpora and tweets. The inputs are invented."""

import gzip
import json
import time
from datetime import date

import pytest

from explorer import open_corpus
from tests.formats.making import docx, read, refusal, text_of, zipped
from tests.support import rows_of

ONE, TWO = "The café should stay open later.", "Parking costs far too much."
RIS = f"""TY  - JOUR
TI  - Hours
AU  - Roe, A
AU  - Doe, B
AB  - The café should
stay open later. [ABSTRACT FROM AUTHOR]
AB  - Copyright of a journal is its owner's.
PY  - 2020/03/01/
ID  - 7
ER  -

2.
TY  - JOUR
T1  - Costs
A1  - Poe, C
N2  - {TWO}
Y1  - 2021//
"""
MEDLINE = f"""
PMID- 11
OWN - NLM
DP  - 2020 Mar
TI  - Hours
LID - 10.1/a [doi]
AB  - The café should
      stay open later.
FAU - Roe, A
AU  - Roe A
FAU - Doe, B
AU  - Doe B

PMID- 12
OWN - NLM
DP  - 2021
TI  - Costs
AB  - {TWO}
FAU - Poe, C
"""
WOS = f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Roe, A
   Doe, B
TI Hours
AB The café should
   stay open later.
ID OPENING; CLOSING
   TIMES
PY 2020
ER

EF
\ufeffFN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Poe, C
TI Costs
AB {TWO}
PY 2021
ER

EF"""
WOS_TABS = f"PT\tAU\tTI\tAB\tPY\nJ\tRoe, A; Doe, B\tHours\t{ONE}\t2020\t\n"
WOS_TABS += f"J\tPoe, C\tCosts\t{TWO}\t2021\t\n"
NEXIS = f"""Download Request: Selected Items: 1-2

                    1 of 2 DOCUMENTS

                      Harbour Post

                 March 2, 2020 Monday
                     Late Edition

Hours

BYLINE: A Roe

LENGTH: 1,200 words

DATELINE: Quay

{ONE}

GRAPHIC: A door.

A second picture.

LOAD-DATE: March 3, 2020

LANGUAGE: ENGLISH

                Copyright 2020 Harbour Post

                    Dokument 2 von 2

                      Hafenblatt

                 Montag 1. März 2021

Costs

RUBRIK: LOKALES

LÄNGE: 5 Wörter

{TWO}

UPDATE: 2. März 2021

SPRACHE: GERMAN
"""
UNI = [
    *("Date and Time: Friday, May 7, 2021", "Documents (2)", "1. Hours", "Client/Matter: -None-"),
    *("Hours", "Harbour Post", "March 2, 2020 Monday 9:20 AM GMT", "Copyright 2020 Harbour Post"),
    *("Length:\xa01200 words", "Byline:\xa0A Roe", "Body", ONE, "Graphic", "A door."),
    *("Classification", "Language:\xa0ENGLISH", "Subject:\xa0CAFES (90%); HOURS (70%)"),
    *("Load-Date:\xa0March 3, 2020", "End of Document"),
    *(
        "Costs",
        "Le Port",
        "lundi 1 mars 2021",
        "Length:\xa05 words",
        "Body",
        TWO,
        "End of Document",
    ),
]
IRAMUTEQ = (
    f"**** *ward_north_east *age_30 *new\n-*hours\n{ONE}\n\n0002 *ward_south *age_40\n{TWO}\n"
)
TWEETS = "".join(
    json.dumps({"id_str": str(n), "text": text}, ensure_ascii=False) + "\n"
    for n, text in enumerate([ONE, TWO])
)
EXPORTS = {
    "ris": RIS,
    "medline": MEDLINE,
    "wos": WOS,
    "ciw": WOS_TABS,
    "nexis": NEXIS,
    "iramuteq": IRAMUTEQ,
    "tweets": TWEETS,
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: (text + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("kind", EXPORTS)
def test_each_record_is_a_document_however_the_file_is_saved_or_named(kind, way):
    data = SAVED[way](EXPORTS[kind])
    found = read("EXPORT.TXT", data)
    assert found.texts == [ONE, TWO]
    assert found.notes[0].startswith("Read as")
    assert read("a.dat", data, read_as=kind).columns == found.columns
    assert ONE[:15] in text_of("a.txt", data, read_as="txt")


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.RIS", RIS), ("a.nbib", MEDLINE), ("a.ciw", WOS), ("a", WOS_TABS), ("a.ris", MEDLINE)],
)
def test_bibliographies_have_the_same_fields(name, text):
    fields = read(name, text.replace("\ufeff", "").encode("cp1252"), encoding="cp1252").columns
    assert (fields["title"], fields["year"]) == (["Hours", "Costs"], ["2020", "2021"])
    assert fields["authors"] == [["Roe, A", "Doe, B"], ["Poe, C"]]


def test_a_tag_means_what_its_format_says():
    assert read("a.txt", WOS).columns["keywords plus"][0] == ["OPENING", "CLOSING TIMES"]
    assert "id" not in read("a.ris", RIS).columns
    pubmed = read("a.nbib", MEDLINE).columns
    assert (pubmed["id"], pubmed["doi"], pubmed["OWN"][0]) == (
        ["11", "12"],
        ["10.1/a", None],
        "NLM",
    )


def test_records_without_an_abstract_stay_and_are_counted():
    contents = read("a.ris", RIS.replace(TWO, "[No abstract available]"))
    assert contents.texts == [ONE, ""]
    assert "No abstract in 1 record" in contents.notes[1]
    assert read("a.ris", RIS, text_column=("title", "abstract")).texts[1] == f"Costs\n\n{TWO}"
    titles = read("a.ris", "TY  - BOOK\nTI  - Hours\nER  - \n")
    assert (titles.texts, "titles are the text" in titles.notes[-1]) == (["Hours"], True)


def uni_files():
    escaped = ("".join(c if c.isascii() else f"\\'{ord(c):x}" for c in line) for line in UNI)
    return {
        "a.DOCX": docx("".join(f"<p><r><t>{line}</t></r></p>" for line in UNI)),
        "a.rtf": "{\\rtf1\\ansi " + "\\par ".join(escaped) + "}",
        "a.txt": "\r\n".join(UNI),
    }


@pytest.mark.parametrize(("name", "data"), [*uni_files().items(), ("old.txt", NEXIS)])
def test_nexis_articles(name, data):
    contents = read(name, data)
    fields = contents.columns
    assert (contents.texts, fields["title"]) == ([ONE, TWO], ["Hours", "Costs"])
    assert fields["date"] == [date(2020, 3, 2), date(2021, 3, 1)]
    assert (fields["publication"][0], fields["byline"][0]) == ("Harbour Post", "A Roe")
    assert (fields["length"], fields["graphic"][0][:7]) == (["1200", "5"], "A door.")
    assert read("download", data, read_as="nexis").texts == [ONE, TWO]
    assert "Load-Date".lower() in text_of(name, data, read_as=name.split(".")[1]).lower()


def test_speakers_and_updates_in_an_article_are_its_text():
    body = "HOST: Good evening.\n\nUPDATE: The door is open.\n\nGUEST: Good night."
    assert read("a.txt", NEXIS.replace(ONE, body)).texts[0] == body


def test_iramuteq_variables():
    assert read("a.txt", IRAMUTEQ).columns == {
        "ward": ["north_east", "south"],
        "age": ["30", "40"],
        "tags": [["new"], None],
        "themes": [["hours"], None],
    }


@pytest.mark.parametrize(
    "text",
    [
        "****\nA story.\n****\nAnother.",
        "**** *Read this* ****\nA story.",
        "1990 *was* a year.\nSo was 1991.",
        "TY - thank you\nAnd good night.",
        "AB  - one\nCD  - two\nEF  - three\nGH  - four\n",
        "PT Barnum ran a circus.\nHe did well.",
        "An export has lines such as\n\nTY  - JOUR\nTI  - Hours\nER  - \n",
        "A contract.\n\nEnd of Document\n",
        "We found\n1 of 2 DOCUMENTS\nin the attic.",
        '{"a": 1} is an object.',
    ],
)
def test_ordinary_text_stays_one_document(text):
    contents = read("a.txt", text)
    assert (contents.texts, contents.notes) == ([text], [])


@pytest.mark.parametrize("kind", ["ris", "medline", "wos", "nexis", "iramuteq", "tweets"])
def test_a_file_of_another_kind_is_refused_with_the_cause(kind):
    assert "damaged" not in refusal("a.txt", "Just a few words.\n", read_as=kind)


def test_variables_that_differ_in_every_text_meet_the_limit():
    assert "past the limit" in refusal("a.txt", "".join(f"**** *v{n}_1\na\n" for n in range(6000)))


@pytest.mark.parametrize("start", ["", "TY  - JOUR\nAB  - a\n", "**** *a_b\n", NEXIS])
@pytest.mark.parametrize("filler", ["\n", " ", "a: b\n", "GRAPHIC: a\n\n"])
def test_time_is_linear(start, filler):
    began = time.perf_counter()
    read("a.txt", start + filler * 100_000 + "end")
    assert time.perf_counter() - began < 10


def test_exports_in_an_archive_are_one_corpus(tmp_path):
    files = {"a.ris": RIS, "b.txt.gz": gzip.compress(MEDLINE.encode())}
    (path := tmp_path / "found.zip").write_bytes(zipped(files))
    rows = rows_of(open_corpus(path, language="en"))
    assert [(row["id"], row["year"]) for row in rows] == [
        *(("a.ris:1", 2020), ("a.ris:2", 2021), ("11", 2020), ("12", 2021))
    ]


LONG = "The library should stay open later on weekdays, " * 4 + "and on Sundays."
CUT, RETWEET = LONG[:139] + "…", f"RT @roe: {LONG}"
BASE = {"id": 1.0e18, "id_str": "1000000000000000001", "user": {"screen_name": "doe"}}
BASE |= {"created_at": "Wed Oct 10 20:19:24 +0000 2018"}
EXTENDED = {"text": CUT, "truncated": True, "extended_tweet": {"full_text": LONG}}
V2 = {"id": BASE["id_str"], "author_id": "9", "created_at": "2018-10-10T20:19:24.000Z"}
V2_RETWEET = V2 | {"text": RETWEET[:139] + "…"}
USERS, ORIGINAL = [{"id": "9", "username": "doe"}], {"id": "5", "text": LONG}
REFERENCE = {"type": "retweeted", "id": "5"}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    ("value", "text"),
    [
        (BASE | EXTENDED, LONG),
        ([BASE | {"full_text": LONG}], LONG),
        ({"statuses": [BASE | {"full_text": LONG}], "search_metadata": {}}, LONG),
        (BASE | {"text": V2_RETWEET["text"], "retweeted_status": EXTENDED}, RETWEET),
        (BASE | {"full_text": LONG, "quoted_status": {"full_text": "Another's words"}}, LONG),
        (
            {
                "data": V2 | {"text": CUT, "note_tweet": {"text": LONG}},
                "includes": {"users": USERS},
            },
            LONG,
        ),
        (
            {
                "data": [V2_RETWEET | {"referenced_tweets": [REFERENCE]}],
                "includes": {"users": USERS, "tweets": [ORIGINAL]},
            },
            RETWEET,
        ),
        (V2_RETWEET | {"referenced_tweets": [REFERENCE | ORIGINAL], "author": USERS[0]}, RETWEET),
    ],
)
def test_tweets_have_their_full_text(name, value, text):
    contents = read(name, json.dumps(value))
    assert (contents.texts, len(contents.notes)) == ([text], 1)
    fields = [contents.columns[field][0] for field in ("id", "username", "date")]
    assert fields == [BASE["id_str"], "doe", "2018-10-10"]
    assert (contents.columns["tweet_type"] == ["retweet"]) == (text == RETWEET)


def test_an_archive_of_tweets_and_what_it_lacks():
    tweets = [{"tweet": BASE | {"full_text": text}} for text in (LONG, V2_RETWEET["text"])]
    contents = read("tweets.js", "window.YTD.tweets.part0 = " + json.dumps(tweets, indent=2))
    assert contents.texts[0] == LONG
    assert "only the start of 1 tweet" in contents.notes[1]
    assert "holds no tweets" in refusal("block.js", 'window.YTD.block.part0 = [{"blocking": {}}]')


def test_notices_in_a_stream_are_counted_and_other_records_are_no_tweets():
    lines = [{"delete": {"status": {"id_str": "3"}}}, BASE | EXTENDED, {"limit": {"track": 4}}]
    contents = read("a.jsonl", "\n".join(map(json.dumps, lines)))
    assert (contents.texts, "2 records with no tweet" in contents.notes[1]) == ([LONG], True)
    assert not read("a.jsonl", '{"id": 1, "text": "Hello", "author_id": 2}').notes


@pytest.mark.parametrize("name", ["out.jsonl", "out"])
def test_exported_tweets_and_texts_that_look_like_exports_read_back(tmp_path, name):
    tweets = [BASE | EXTENDED, BASE | {"id_str": "2", "text": IRAMUTEQ}]
    (path := tmp_path / "a.json").write_text(json.dumps(tweets))
    open_corpus(path, language="en").export(tmp_path / name)
    again = rows_of(open_corpus(tmp_path / name, language="en"))
    assert [(row["id"], row["text"]) for row in again] == [(BASE["id_str"], LONG), ("2", IRAMUTEQ)]

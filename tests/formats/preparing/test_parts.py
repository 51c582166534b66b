import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.corpus.options import ImportOptions
from explorer.corpus.parts.stored import Part
from explorer.formats.preparing.batch import Batch
from explorer.formats.preparing.cleaning import CLEANING, Removal, cleaned
from explorer.formats.preparing.editing import parts_rewritten
from explorer.formats.preparing.markup import without_markup
from explorer.formats.preparing.splitting import Splitter
from explorer.formats.sources import SourceFile
from tests.formats.making import read
from tests.formats.talk.marking import document, imported

VTT = (
    "WEBVTT\n\n00:01.000 --> 00:02.000\nAnn Lee: Voilà www.a.example le bus. Is it late, Bo?\n\n"
    "00:02.000 --> 00:03.000\nBo: It is [sighs] late.\n\n00:03.000 --> 00:04.000\nAnn Lee: Oh.\n"
)


def test_cleaning_and_removal_move_parts(tmp_path):
    found = document(tmp_path / "a.vtt", VTT, clean=("urls",), remove=("Voilà", " Lee"))
    assert found.said == [("Ann", "le bus Is it late Bo"), ("Bo", "It is late"), ("Ann", "Oh")]


def test_speakers_who_lose_their_names_stay_apart(tmp_path):
    found = document(tmp_path / "a.vtt", VTT, remove=("Ann Lee|Bo",))
    assert found.values("speech", "speaker") == ["Speaker 1", "Speaker 2", "Speaker 1"]
    assert not re.search("Ann|Bo", repr(found))


@pytest.mark.parametrize(
    "options",
    [
        {"split": "sentence"},
        {"split": "paragraph"},
        {"split": "length", "split_length": 1},
        {"split": "length", "split_length": 4},
        {"split": "pattern", "split_pattern": "at|gh"},
    ],
)
def test_parts_are_clipped_to_pieces(tmp_path, options):
    def letters(documents):
        return [
            (speaker, number, letter)
            for each in documents
            for (speaker, words), number in zip(
                each.said, each.values("speech", "number"), strict=True
            )
            for letter in words.replace(" ", "")
        ]

    pieces, _ = imported(tmp_path / "a.vtt", VTT, remove=("bus",), **options)
    expected = [
        ("Ann Lee", "1", "VoilàwwwaexampleleIsitlateBo"),
        ("Bo", "2", "Itislate"),
        ("Ann Lee", "3", "Oh"),
    ]
    assert len(pieces) > 2
    assert letters(pieces) == [(who, n, letter) for who, n, text in expected for letter in text]


def test_an_annotated_documents_parts_are_clipped_to_its_sentences():
    contents = read("a.pos", "déjà/R vu/V\nété/N\nhiver/N\n")
    start = contents.texts[0].index("vu")
    contents.parts = [[Part("turn", start, contents.texts[0].index("été") + 3)]]
    batch = Batch.of(SourceFile("a", "a", "a"), contents)
    Splitter(ImportOptions(split="sentence")).split(batch)
    pieces = zip(batch.texts, batch.parts, strict=True)
    assert [[text[p.start : p.end] for p in parts] for text, parts in pieces] == [
        ["vu"],
        ["été"],
        [],
    ]


def words_as_parts(text):
    return [Part("word", *found.span(), {"was": found[0]}) for found in re.finditer(r"w\d+", text)]


PIECES = [
    "W ",
    "\n",
    "\r\n",
    "\n> W\n",
    " http://a.example/W ",
    "É wrote:\n",
    "From: W\nTo: W\n",
    " ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(list(CLEANING)))
def test_every_word_that_is_left_keeps_its_part(pieces, name):
    numbers = iter(range(99))
    text = re.sub("W", lambda _: f"w{next(numbers)}", "".join(pieces))
    text, parts = Removal([r"w1\b"]).applied_with(
        *cleaned(text, words_as_parts(text), CLEANING[name])
    )
    assert list(parts) == words_as_parts(text)


@pytest.mark.parametrize(
    "text",
    ["w1 &amp;amp; w2&eacute; w3", "<p> w1  <b>w2</b></p>\n<p>w3 &lt; <a href='w4'>w5</a></p>"],
)
def test_parts_follow_the_removal_of_markup(text):
    def plain(text):
        return without_markup(text, "html")[0]

    assert parts_rewritten(words_as_parts(text), text, plain) == words_as_parts(plain(text))


def test_the_report_and_turning_a_kind_off(tmp_path):
    _, notes = imported(tmp_path / "a.vtt", VTT)
    assert notes[0] == "Found 3 speeches by 2 speakers in 1 document."
    assert notes[1].startswith("Labels and notes are shown but not counted: 6 words, or 33.3% of")
    (found,), notes = imported(tmp_path / "a.vtt", VTT, without_parts=("Speech", "speach"))
    assert (found.parts, notes) == ([], ["There are no parts called “speach” to turn off."])

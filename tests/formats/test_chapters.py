import json
import zipfile

import pytest

from tests.formats.talk.marking import SAVED, document

BODY = "The owl sat on the gate, and the hen went home\nbefore the rain came down on the town.\n\n"


def book(headings, paragraphs=3):
    return "THE GATE\n\n\n" + "".join(f"{heading}\n\n{BODY * paragraphs}" for heading in headings)


@pytest.mark.parametrize(
    "headings",
    [
        "CHAPTER XIX|CHAPTER XX.|CHAPTER XXI",
        "Chapter 19|Chapter 20|Chapter 21",
        "Chapter Nineteen|Chapter Twenty|Chapter Twenty-One",
        "CHAPTER THE NINETEENTH|CHAPTER THE TWENTIETH|CHAPTER THE LAST",
        "Neunzehntes Kapitel|Zwanzigstes Kapitel|Einundzwanzigstes Kapitel",
        "19. Kapitel|20. Kapitel|21. Kapitel",
        "Chapitre dix-neuvième|Chapitre vingtième|Chapitre vingt et unième",
        "Capítulo diecinueve|Capítulo veinte|Capítulo veintiuno",
        "Глава девятнадцатая|Глава двадцатая|Глава двадцать первая",
        "第十九章|第二十章|第二十一章",
    ],
)
def test_chapters_have_the_books_numbers(tmp_path, headings):
    found = document(tmp_path / "a.txt", book(headings.split("|")))
    assert found.values("chapter", "number") == ["19", "20", "21"]
    assert found.values("chapter", "title") == [None] * 3


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    "shape", ["CHAPTER {}. {}", "Chapter {}\n{}", "  CHAPTER {}.\n\n{}", "{}. {}", "{}\n\n{}"]
)
def test_titles_and_a_table_of_contents(tmp_path, shape, saved):
    titles = ["The Owl", "A Wet Hen", "Home Again"]
    headings = list(map(shape.format, ["I", "II", "III"], titles))
    text = (
        "CONTENTS\n\n" + "\n\n".join(headings) + "\n\nPREFACE\n\n" + BODY * 9 + book(headings, 90)
    )
    found = document(tmp_path / "a.txt", SAVED[saved](text))
    assert found.values("chapter", "title") == titles
    assert found.of_kind("chapter")[0].start > found.text.index("THE GATE")


def test_volumes_an_epilogue_and_the_licence(tmp_path):
    headings = [
        "VOLUME I\n\nChapter 1",
        "Chapter 2",
        "VOLUME II\n\nChapter 1",
        "Chapter 2",
        "Epilogue",
    ]
    text = book(headings) + "*** END OF THE PROJECT GUTENBERG EBOOK THE GATE ***\n\nTerms."
    found = document(tmp_path / "a.txt", text)
    assert found.values("chapter", "number") == ["1", "2", "1", "2", None]
    assert found.values("chapter", "volume") == ["1", "1", "2", "2", "2"]
    assert all(found.text[: part.end].endswith("town.") for part in found.of_kind("chapter"))


def test_a_cell_with_windows_line_ends(tmp_path):
    text = book(["I.", "II.", "III.", "Epilogue"], 90).replace("\n", "\r\n")
    found = document(tmp_path / "a.jsonl", json.dumps({"text": text}))
    assert found.values("chapter", "number") == ["1", "2", "3", None]


def test_mentions_and_running_heads_start_no_chapter(tmp_path):
    headings = ["Chapter 1", "Chapter 3 tells of the hen.", "Chapter 2", "Chapter 2", "Chapter 3"]
    assert document(tmp_path / "a.txt", book(headings)).values("chapter", "number") == [
        "1",
        "2",
        "3",
    ]


@pytest.mark.parametrize(
    "text",
    [
        book(["1.", "2.", "3.", "4."]),
        book(["Chapter 4"]),
        book(["Chapter 11", "Chapter 7"]),
        "".join(f"{BODY * 40}and then the\n\n{page}\n\n" for page in range(1, 9)),
    ],
    ids=["list", "one", "law", "pages"],
)
def test_what_has_no_chapters(tmp_path, text):
    assert not document(tmp_path / "a.txt", text).parts


@pytest.mark.parametrize("label", ["{}.\n", "{}: ", "{}.  "])
def test_a_play(tmp_path, label):
    owl, hen = ("OWL", "HEN") if "\n" in label else ("Owl", "Mrs. Hen")
    talk = f"{label.format(owl)}Is it late? [Aside.]\n\n{label.format(hen)}I think so.\n\n" * 2
    talk += "Exeunt.\n\nEnter Owl and Hen.\n\n"
    headings = ["ACT I\n\nSCENE I. A gate.", "SCENE II. A barn.", "ACT II, SCENE 1"]
    found = document(tmp_path / "a.txt", "".join(f"{each}\n\n{talk}" for each in headings))
    assert found.values("act", "number") == ["1", "2"]
    assert found.values("scene", "number") == ["1", "2", "1"]
    assert found.values("scene", "title") == ["A gate", "A barn", None]
    assert found.said == [(owl, "Is it late"), (hen, "I think so")] * 6


@pytest.mark.parametrize(
    ("name", "chapters"),
    [("austen-emma", 55), ("carroll-alice", 12), ("melville-moby_dick", 136), ("bible-kjv", 0)],
)
def test_real_books(tmp_path, shared_data, name, chapters):
    with zipfile.ZipFile(shared_data / "nltk_data/corpora/gutenberg.zip") as books:
        found = document(tmp_path / "a.txt", books.read(f"gutenberg/{name}.txt"))
    assert [part.kind for part in found.parts] == ["chapter"] * chapters

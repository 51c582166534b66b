import pytest

from tests.formats.making import zipped
from tests.formats.talk.marking import SAVED, document, imported

HEADERS = [
    "14/03/2024, 21:05 - ",
    "3/14/24, 9:05\u202fPM - ",
    "14/3/24, 9:05 p.\xa0m. - ",
    "14.03.24, 21:05 - ",
    "14.03.24, 9:05 abends - ",
    "14-03-2024 21:05 - ",
    "14.3.2024 klo 21.05 - ",
    "14/03/2024 à 21:05 - ",
    "2024-03-14 21:05 - ",
    "2024/3/14 晚上9:05 - ",
    "2024. 3. 14. 오후 9:05 - ",
    "14/3/67 21:05 - ",
    "١٤\u200f/٣\u200f/٢٠٢٤، ٩:٠٥ م - ",
    "[14/03/2024, 21:05:00] ",
    "[3/14/24, 9:05:00\u202fPM] ",
    "[14.03.24, 21:05:00] ",
    "[2024-03-14, 21:05:00] ",
    "[21:05, 14/03/2024] ",
]


@pytest.mark.parametrize("saved", ["plain", "windows", "utf-16"])
@pytest.mark.parametrize("header", HEADERS)
def test_locales(tmp_path, header, saved):
    lines = ["Ann added Bo", "Ann: Is it late?", "Bo 🦉: Yes: it is\n\nlate", "Ann: Oh."]
    found = document(tmp_path / "a.txt", SAVED[saved]("".join(f"{header}{x}\n" for x in lines)))
    assert found.said == [("Ann", "Is it late"), ("Bo 🦉", "Yes it is late"), ("Ann", "Oh")]
    assert found.words() == "Is it late Yes it is late Oh"
    assert set(found.values("speech", "date")) == {"2024-03-14"}
    assert set(found.values("speech", "time")) == {"21:05:00"}


def test_what_android_writes_is_not_counted(tmp_path):
    lines = [
        'Ann changed the subject from "Bus: late" to "Train"',
        "Ann: <Medien ausgeschlossen>",
        "Bo: This message was deleted",
        "Bo: IMG-20240314-WA0001.jpg (tiedosto liitetty)\nour gate",
        "\u202a+44 7700 900123\u202c: late <This message was edited>",
        "Ann: I <3 it, 2 > 1",
    ]
    found = document(tmp_path / "a.txt", "".join(f"{HEADERS[0]}{line}\n" for line in lines))
    assert found.said == [
        ("Ann", ""),
        ("Bo", ""),
        ("Bo", "our gate"),
        ("+44 7700 900123", "late"),
        ("Ann", "I 3 it 2 1"),
    ]


def test_an_iphones_zip(tmp_path):
    at = "[14/03/2024, 00:05:09] "
    chat = (
        f"{at}Street: \u200eZprávy a hovory jsou šifrovány\r\n"
        f"{at}Bo: \u200eAnn přidala kontakt Bo\r\n"
        f"\u200e{at}~\u202fAnn: \u200eobrázek vynechán\r\n"
        f"\u200e{at}Bo: gate \u200eobrázek vynechán\r\n"
        f"\u200e{at}Bo: plan.pdf • \u200e3 strany \u200edokument vynechán\r\n{at}Bo: late\r\n"
    )
    found = document(tmp_path / "chat.zip", zipped({"_chat.txt": chat.encode()}))
    assert found.said == [("Ann", ""), ("Bo", "gate"), ("Bo", ""), ("Bo", "late")]
    assert found.words() == "gate late"


@pytest.mark.parametrize(
    ("days", "first", "is_noted"),
    [
        (["01/02/24", "01/13/24"], "2024-01-02", False),
        (["01/02/24", "13/02/24"], "2024-02-01", False),
        (["01/05/24", "02/01/24"], "2024-01-05", False),
        (["01/02/24", "02/02/24"], "2024-02-01", True),
    ],
)
def test_the_order_of_dates(tmp_path, days, first, is_noted):
    chat = "".join(f"{day}, 12:05 am - Ann: late\n" for day in days)
    (found,), notes = imported(tmp_path / "a.txt", chat)
    assert (found.values("speech", "date")[0], found.values("speech", "time")[0]) == (
        first,
        "00:05:00",
    )
    assert any("day or the month" in note for note in notes) == is_noted

import pytest

from tests.formats.making import read, refusal
from tests.formats.talk.marking import SAVED, document

CHAT = """@UTF8
@Begin
@Languages:\teng
@Participants:\tCHI Ann_Lee Target_Child,
\tMOT Mother
@ID:\teng|town|CHI|2;03.10|female|||Target_Child|||
@ID:\teng|town|MOT|||||Mother|||
@Date:\t14-MAR-2024
*CHI:\t&-um <the bus> [/] the bus 0is (.) la:te@c xxx
\t(be)cause &=laughs +... \x151500_2500\x15
%mor:\tdet|the n|bus
*CHI:\tgonna [: going to] walk . [+ IMIT] \x152500_3000\x15
@Comment:\ta door shuts
*MOT:\t+< oh_dear ! \x1563000_64000\x15
@End
"""


@pytest.mark.parametrize("saved", SAVED)
def test_chat(tmp_path, saved):
    found = document(tmp_path / "a.cha", SAVED[saved](CHAT))
    words = "the bus the bus late because gonna walk"
    assert found.said == [("Ann Lee", words), ("MOT", "oh dear")]
    assert found.words() == f"{words} oh dear"
    assert dict(found.of_kind("speech")[0].attributes) == {
        "speaker": "Ann Lee",
        "code": "CHI",
        "role": "Target_Child",
        "sex": "female",
        "language": "eng",
        "corpus": "town",
        "age": "2;03.10",
        "months": "27",
        "time": "00:00:01",
        "seconds": "1.5",
        "date": "2024-03-14",
    }
    assert "det|the n|bus" in found.text


def test_chats_headers_are_fields_and_its_bullets_are_not_binary():
    short = CHAT.replace("@End", "*MOT:\tno . \x151_2\x15\n" * 300)
    assert read("a.cha", short).columns == {"languages": ["eng"], "date": ["2024-03-14"]}
    assert "no CHAT utterances" in refusal("a.cha", "Just words.")


def tier(name, values, participant="", parent="", kind="default"):
    """Each value has its id, and its time slot or the id of the annotation that it refers to."""
    tag = "REF_ANNOTATION" if parent else "ALIGNABLE_ANNOTATION"
    link = 'ANNOTATION_REF="{}"' if parent else 'TIME_SLOT_REF1="t{}" TIME_SLOT_REF2="t9"'
    annotations = "".join(
        f'<ANNOTATION><{tag} ANNOTATION_ID="{key}" {link.format(at)}>'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{tag}></ANNOTATION>"
        for key, at, text in values
    )
    return (
        f'<TIER TIER_ID="{name}" PARTICIPANT="{participant}" PARENT_REF="{parent}" '
        f'LINGUISTIC_TYPE_REF="{kind}">{annotations}</TIER>'
    )


def eaf(*tiers):
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}250"/>' for n in range(10))
    return (
        f'<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT>\n<TIME_ORDER>{slots}</TIME_ORDER>\n'
        f"{''.join(tiers)}</ANNOTATION_DOCUMENT>\n"
    )


FIELDWORK = eaf(
    tier("ref@A", [("a2", 5, "walk.002"), ("a1", 1, "walk.001")], "Ann"),
    tier("ft@A", [("a5", "a3", "the bus is late")], parent="tx@A"),
    tier("tx@A", [("a3", "a1", "der Bus ist spät"), ("a4", "a2", "ja [lacht]")], parent="ref@A"),
    tier("Bo", [("a6", 3, "wirklich")]),
    tier("English", [("a7", 3, "really, is that so")], kind="Translation"),
    tier("gestures", [("a8", 2, "points")]),
)


@pytest.mark.parametrize("saved", SAVED)
def test_elans_speech_tiers_in_the_order_of_time(tmp_path, saved):
    found = document(tmp_path / "a.eaf", SAVED[saved](FIELDWORK))
    assert found.said == [("Ann", "der Bus ist spät"), ("Bo", "wirklich"), ("Ann", "ja")]
    assert found.words() == "der Bus ist spät wirklich ja"
    assert found.values("speech", "seconds") == ["1.25", "3.25", "5.25"]
    assert found.text.index("the bus is late") < found.text.index("wirklich")


def test_tiers_can_be_chosen(tmp_path):
    found = document(tmp_path / "a.eaf", FIELDWORK, text_column=("ft@A",))
    assert found.said == [("Ann", "the bus is late")]


def test_elans_refusals():
    assert "not an ELAN file" in refusal("a.eaf", "<text/>")
    deep = eaf(*(tier(f"t{n + 1}", [], parent=f"t{n}") for n in range(300)))
    assert "nested past the limit" in refusal("a.eaf", deep)
    assert read("a.eaf", eaf()).texts == [""]

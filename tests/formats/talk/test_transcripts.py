import time

import pytest

from tests.formats.making import docx
from tests.formats.talk.marking import SAVED, document

TURNS = [
    ("Ann Lee", "How is the bus?"),
    ("Bo", "It is late."),
    ("Ann Lee", "And the train?"),
    ("Bo", "Late too, I think."),
]
SAID = [
    ("Ann Lee", "How is the bus"),
    ("Bo", "It is late"),
    ("Ann Lee", "And the train"),
    ("Bo", "Late too I think"),
]
ALL_WORDS = " ".join(words for _, words in SAID)
ZOOM = "{n}\n00:00:0{n}.500 --> 00:00:09.000\n{name}: {text}\n\n"
TEAMS = "00:0{n}.500 --> 00:09.000\n<v {name}>{text}</v>\n\n"
TIMED = {
    "zoom.vtt": ZOOM,
    "zoom.txt": ZOOM,
    "teams.VTT": TEAMS,
    "teams.txt": TEAMS,
    "a.srt": "{n}\n00:00:0{n},500 --> 00:00:09,000\n[{name}]: {text}\n\n",
    "old teams.txt": "0:0:{n}.500 --> 0:0:9.0\n{name}\n{text}\n",
    "otter.txt": "{name}  0:0{n}\n{text}\n\n",
    "captions.txt": "[{name}] 00:00:0{n}\n{text}\n\n",
    "word.txt": "00:00:0{n} {name}\n\n{text}\n\n",
    "before.txt": "[00:00:0{n}] {name}: {text}\n",
    "after.txt": "{name} (00:0{n}): {text}\n",
    "inside.txt": "{name}: [00:00:0{n}] {text}\n",
    "above.txt": "00:00:0{n}\n{name}: {text}\n",
    "zoom chat.txt": "00:00:0{n} From {name} to Everyone:\n\t{text}\n",
}


def written(shape, turns=TURNS):
    return "".join(shape.format(n=n, name=who, text=text) for n, (who, text) in enumerate(turns, 1))


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", TIMED)
def test_timed_transcripts(tmp_path, name, saved):
    head = "WEBVTT\n\n" if TIMED[name] in (ZOOM, TEAMS) else ""
    found = document(tmp_path / name, SAVED[saved](head + written(TIMED[name])))
    assert (found.said, found.words()) == (SAID, ALL_WORDS)
    assert found.values("speech", "time") == [f"00:00:0{n}" for n in "1234"]
    assert found.values("speech", "seconds")[1] == ("2.5" if "-->" in TIMED[name] else "2")


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("a.txt", "{name}: {text}\n"),
        ("a.txt", "{name}:\n{text}\n\n"),
        ("a.txt", "{name}\xa0: {text}\n\n"),
        ("a.txt", "{n}\t{name}:\t{text} #00:00:0{n}-4#\n"),
        ("a.txt", "**{name}:** {text}\n"),
        ("a.md", "**{name}**: {text}\n\n"),
    ],
)
def test_typed_interviews(tmp_path, name, shape):
    assert document(tmp_path / name, written(shape)).said == SAID


def test_teams_in_word(tmp_path):
    turns = written("<p><r><t>{name}   0:0{n}</t><br/><t>{text}</t></r></p>")
    found = document(
        tmp_path / "a.docx", docx(f"<p><r><t>Bo started transcription</t></r></p>{turns}")
    )
    assert (found.said, found.words()) == (SAID, ALL_WORDS)


@pytest.mark.parametrize(
    ("names", "shape", "repeats"),
    [
        (("I", "R"), "{name}: {text}\n", 1),
        (("Q", "A"), "{name}: {text}\n", 1),
        (("Q", "A"), "{name}. {text}\n", 2),
        (("MR. LEE", "DR. BO"), "{name}: {text}\n", 1),
        (("Interviewer", "P4"), "{name}\n{text}\n\n", 3),
        (("LEE", "BO"), "{name}.\n{text}\n\n", 2),
        (("小李", "老王"), "{name}：{text}\n", 1),
    ],
)
def test_kinds_of_label(tmp_path, names, shape, repeats):
    turns = [(names[n % 2], text) for n, (_, text) in enumerate(TURNS)] * repeats
    found = document(tmp_path / "a.txt", written(shape, turns))
    assert found.said == [(names[n % 2], words) for n, (_, words) in enumerate(SAID)] * repeats


def test_a_header_comments_and_colons_inside_a_turn(tmp_path):
    text = (
        "Interviewer: Ann Lee\nDate: 3 May\n\nInterviewer: How is the bus?\n\n"
        "Bo: Late [laughs] (and full).\n\nTrouble: that is the trouble. (long pause)\n\n"
        "INTERVIEWER: And the train?\n\nBo (sighing): Late.\n\nCy: So it is.\n"
    )
    assert document(tmp_path / "a.txt", text).said == [
        ("Interviewer", "How is the bus"),
        ("Bo", "Late and full Trouble that is the trouble"),
        ("Interviewer", "And the train"),
        ("Bo", "Late"),
        ("Cy", "So it is"),
    ]


def test_overlapping_speech_in_brackets_is_counted(tmp_path):
    text = "Ann: is it (.) [late?]\nBo:  [it is] ((nods))\nAnn: you walk?\nBo: (0.5) yes\n"
    assert document(tmp_path / "a.txt", text).words() == "is it late it is you walk yes"


def test_cues_of_one_speaker_are_one_speech_and_the_text_has_no_voice_tags(tmp_path):
    vtt = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v.loud Ann &amp; Co>How is\n\n"
        "00:02.000 --> 00:03.000\n<v Ann &amp; Co><i>the</i> café?</v> <v Bo>Shut.</v>\n\n"
        "00:03.000 --> 00:04.000\nNobody's words [music]\n"
    )
    found = document(tmp_path / "a.vtt", vtt)
    assert found.text == "How is\nthe café? Shut.\nNobody's words [music]"
    assert found.said == [("Ann & Co", "How is the café"), ("Bo", "Shut")]
    assert found.words().endswith("Nobody's words")


def test_zoom_takes_any_name(tmp_path):
    turns = [("bo's phone", "Hello."), ("bo's phone", "Anyone?"), ("Lee, Ann (she/her)", "Yes.")]
    found = document(tmp_path / "a.vtt", "WEBVTT\n\n" + written(ZOOM, turns))
    assert found.said == [("bo's phone", "Hello Anyone"), ("Lee, Ann (she/her)", "Yes")]


PROSE = "The owl sat on the gate, and the hen went home before the rain came.\n"
NOT_TALK = {
    "mail": "From: Ann\nTo: Bo\nSubject: Is it late?\n\nI think so.\n\n" * 3,
    "recipes": "Ingredients: two eggs.\nMethod: you beat them.\n\n" * 4,
    "records": "Ship: Is it late?\nPort: I think so.\nCargo: We have salt.\n\n" * 4,
    "glossary": "Gate: a door in a fence.\nOwl: a bird.\nHen: a bird.\nRain: water.\nBus: a van.\n",
    "pairs": "Sepal: green and small.\nPetal: white and long.\n" * 4,
    "reviews": "Pros: I like it.\nCons: why so dear?\n" * 4,
    "quiz": "Which do you like?\nA: Tea.\nB: Milk.\nC: Rain.\n" * 4,
    "log": "2024-03-14 09:01:02 - INFO: we start\n2024-03-14 09:01:03 - ERROR: we stop\n" * 3,
    "short log": "[09:01:02] INFO: we start\n[09:01:03] WARN: can we stop?\n" * 3,
    "diary": "14/03/2024, 09:01 - Went to the shop\n15/03/2024, 10:00 - Stayed in\n" * 2,
    "verses": "1:1 And he said to the people of\nGath: Why do you wait?\n\n"
    "1:2 And they said to the king of\nAmmon: We wait for rain.\n\n" * 4,
    "quoted": PROSE * 60 + written("{name}: {text}\n") + PROSE * 60,
    "replies": "Yeah\nyou see the bus?\nOkay\nI think it is late\n" * 6,
    "subtitles": "".join(f"0:0:{n}.0 --> 0:0:9.0\n第{n}句\n话\n\n" for n in range(9)),
}


@pytest.mark.parametrize("kind", NOT_TALK)
def test_other_texts_lose_no_words(tmp_path, kind):
    assert not document(tmp_path / "a.txt", NOT_TALK[kind]).parts


@pytest.mark.parametrize(
    "piece", ["\n", " ", "a:", "[", "(", "1:1 ", "A\n", "Ann: [a] (.) ", "I.\n\n"]
)
def test_time_is_linear(tmp_path, piece):
    text = written("{name}: {text}\n") * 300 + piece * 40_000 + "\n" + written("{name}: {text}\n")
    start = time.process_time()
    document(tmp_path / "a.txt", text)
    assert time.process_time() - start < 5


def test_a_colon_typed_twice_still_ends_a_label(tmp_path):
    text = written("{name}: {text}\n").replace(": ", ":: ", 1)
    assert document(tmp_path / "a.txt", text).said == SAID

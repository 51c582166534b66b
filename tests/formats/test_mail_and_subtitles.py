import mailbox
from datetime import date
from email.message import EmailMessage

import pytest

from tests.formats.making import read, refusal, text_of


def message(body, **settings):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Café <desk@example.org>", "Marée haute"
    mail["Date"] = "Tue, 03 Mar 2020 23:30:00 -0500"
    mail.set_content(body, **settings)
    return mail


def test_headers_become_fields():
    contents = read("a.eml", bytes(message("łódź", charset="iso-8859-2", cte="base64")))
    assert contents.texts == ["łódź"]
    assert contents.columns == {
        "from": ["Café <desk@example.org>"],
        "date": [date(2020, 3, 3)],
        "subject": ["Marée haute"],
    }


def test_one_alternative_is_read_and_attachments_are_reported():
    mail = message("Plain words")
    mail.add_alternative("<p>Rich words</p>", subtype="html")
    mail.add_attachment("Attached words", filename="a.txt")
    contents = read("a.eml", bytes(mail))
    assert (contents.texts, contents.notes) == (["Plain words"], ["Its attachments were not read."])
    assert text_of("a.eml", bytes(message("<p>Only <b>rich</b>", subtype="html"))) == "Only rich"


def test_raw_accents_and_an_unknown_charset():
    raw = "Subject: Marée\nDate: soon\nContent-Type: text/plain; charset=odd\n\nÉté"
    contents = read("a.eml", raw)
    assert (contents.texts, contents.columns) == (["Été"], {"date": ["soon"], "subject": ["Marée"]})


def test_a_mailbox_written_by_the_standard_library(tmp_path):
    bodies = ["First\n\nFrom here on it rained.", "Second"]
    box = mailbox.mbox(tmp_path / "a.mbox")
    for body in bodies:
        box.add(message(body))
    box.close()
    contents = read("a.mbox", (tmp_path / "a.mbox").read_bytes())
    assert (contents.texts, contents.rows) == (bodies, [1, 2])


def test_srt_keeps_only_what_is_said():
    srt = (
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>It began</i> in\n1984\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\nand 2 < 3.\n"
    )
    assert text_of("a.srt", srt.replace("\n", "\r\n")) == "It began in\n1984\nand 2 < 3."


def test_vtt_drops_comments_names_and_styles():
    vtt = (
        "WEBVTT\n\nSTYLE\n::cue {}\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
        "<v Host>Fish &amp; chips\n\nNOTE aside\n\nnext\n00:02.000 --> 00:03.000\nNo.\nNo.\n"
    )
    assert text_of("a.vtt", vtt) == "Fish & chips\nNo.\nNo."


def test_rolling_captions_are_read_once():
    vtt = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nhigh<00:00:01.500><c> tide</c>\n\n"
        "00:02.000 --> 00:03.000\nhigh tide\ntoday\n"
    )
    contents = read("a.vtt", vtt)
    assert contents.texts == ["high tide\ntoday"]
    assert "rolling" in contents.notes[0]


def test_plain_text_under_these_names_is_refused():
    assert "no mail headers" in refusal("a.eml", "Just words")
    assert "no subtitle times" in refusal("a.srt", "Just words")


@pytest.mark.parametrize("space", ["\t", " \t ", "\f", ""])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_white_space_may_stand_in_a_cue_timing(space, line_end):
    cues = (f"{space}00:0{n}.000{space}-->{space}00:0{n}.500\talign:left\nw{n}\n\n" for n in (1, 2))
    assert text_of("a.vtt", f"WEBVTT\n\n{''.join(cues)}".replace("\n", line_end)) == "w1\nw2"


@pytest.mark.parametrize(
    ("parameters", "body", "text"),
    [
        ("format=flowed; delsp=yes", "har \nbour  \nwall\nnext", "harbour wall\nnext"),
        ('Format="Flowed"; DelSp="Yes"', "今日は \n雨", "今日は雨"),
        ("format=flowed", "one \ntwo\n From here\n\nend", "one two\nFrom here\n\nend"),
        ("format=flowed", "> one \n> two \n>> three \nfour", "> one two \n>> three \nfour"),
        ("format=flowed; delsp=yes", "bye\n-- \nThe desk", "bye\n-- \nThe desk"),
        ("delsp=yes", "one \ntwo", "one \ntwo"),
    ],
)
def test_flowed_lines_are_joined_as_rfc_3676_says(parameters, body, text):
    raw = f"Subject: s\nContent-Type: text/plain; charset=utf-8; {parameters}\n\n{body}\n"
    assert text_of("a.eml", raw.replace("\n", "\r\n")) == text

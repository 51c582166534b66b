import pytest

from tests.formats.making import read, text_of

WRAPPINGS = {
    "a.html": '<meta http-equiv="Content-Type" content="text/html; charset={}"><p>{}',
    "a.xml": '<?xml version="1.0" encoding="{}"?><p>{}</p>',
    "a.eml": "Subject: s\nContent-Type: text/plain; charset={}\n\n{}",
}


@pytest.mark.parametrize("name", WRAPPINGS)
@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("ISO-8859-1", "cp1252", "we don’t sell “œufs” for €5"),
        ("latin1", "cp1252", "café — don’t"),
        ("us-ascii", "cp1252", "we don’t know what the café’s owner said"),
        ("iso-8859-9", "cp1254", "İzmir’de ışık"),
        ("tis-620", "cp874", "“ภาษา”"),
        ("iso-8859-1", "ascii", "plain"),
    ],
)
def test_a_label_is_read_as_browsers_read_it(name, label, encoding, text):
    assert text_of(name, WRAPPINGS[name].format(label, text).encode(encoding)) == text


@pytest.mark.parametrize("name", ["a.html", "a.xml"])
def test_a_file_saved_again_as_utf_8_is_read_so_in_spite_of_its_label(name):
    assert text_of(name, WRAPPINGS[name].format("iso-8859-1", "Köln")) == "Köln"


@pytest.mark.parametrize("name", WRAPPINGS)
def test_a_byte_that_does_not_fit_the_chosen_encoding_is_replaced_and_reported(name):
    data = WRAPPINGS[name].format("utf-8", "Köln \ufffd ?a").encode().replace(b"?a", b"\x92a")
    contents = read(name, data, encoding="utf-8")
    assert contents.texts == ["Köln \ufffd \ufffda"]
    assert "in 1 place" in contents.notes[-1]

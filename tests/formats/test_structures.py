import conllu
import pytest

from explorer import open_corpus
from explorer.formats.limits import MOST_KINDS
from tests.formats.making import parts_in, read, refusal
from tests.formats.test_tei import tei
from tests.formats.test_tei_parts import CAST, PLAY, speeches_of, words_of
from tests.support import rows_of, tokens_of

VERTICAL = """<text id="a">
<turn role="chair" tags='["x", "y"]'>
<p>
<s n="1">
Ördër
<name type="PER">
Ida
</name>
</s>
</p>
<note what="bell"/>
</turn>
<turn role=member>
<aside>
later
</aside>
</text>
<text id="b">
<turn>
one
<turn>
two
</turn>
</text>
"""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n"])
def test_a_vertical_files_structures_keep_their_names(encoding, line_end):
    saved = VERTICAL.replace(">\n", f">{line_end}").encode(encoding)
    contents = read("a.VRT", saved)
    assert parts_in(contents, "turn", "role") == [("Ördër Ida", "chair"), ("later", "member")]
    assert parts_in(contents, "name", "type") == [("Ida", "PER")]
    assert parts_in(contents, "s", "n") == [("Ördër Ida", "1")]
    assert (parts_in(contents, "p"), parts_in(contents, "aside_")) == (["Ördër Ida"], ["later"])
    assert [part.start for part in contents.parts[0] if part.kind == "note"] == [9]
    assert parts_in(contents, "turn", document=1) == ["one", "two"]


def test_a_speech_has_its_speaker_under_the_usual_name():
    contents = read("a.vrt", '<speech speaker_name="Vane, Ida">\nAye\n</speech>')
    assert parts_in(contents, "speech", "speaker") == [("Aye", "Vane, Ida")]


def test_structures_without_a_document_around_them():
    assert parts_in(read("a.vrt", '<u n="1">\na\n</u>\nb\n<u>\nc'), "u") == ["a", "c"]


@pytest.mark.parametrize("name", ["a.vrt", "a.xml"])
def test_too_many_kinds_are_named(name):
    tags = (f'<k{n} a="b">\n{"x" * n}\n</k{n}>\n' for n in range(1, MOST_KINDS + 2))
    contents = read(name, f"<text>\nso\n{''.join(tags)}</text>")
    assert len({part.kind for part in contents.parts[0]}) == MOST_KINDS
    assert contents.notes[-1].endswith("These are not: k1.")


def test_an_attribute_of_its_own_on_every_structure_is_refused():
    tags = "".join(f'<u a{n}="x">\nw\n</u>\n' for n in range(5000))
    assert "past the limit" in refusal("a.vrt", tags)


def test_conllus_comments_give_speeches_and_paragraphs():
    sentences = [
        ("# speaker = Ida\n# speaker_sex = F\n", "a"),
        ("# newpar id = p2\n# speaker = Ida\n# speaker_sex = F\n", "b"),
        ("# speaker_id = S2\n", "c"),
        ("# newpar\n", "d"),
        ("# newdoc\n# speaker_id = S2\n", "e"),
    ]
    row = "1\t{}\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
    contents = read("a.conllu", "".join(said + row.format(word) for said, word in sentences))
    assert parts_in(contents, "speech", "speaker", "sex") == [
        ("a\n\nb", "Ida", "F"),
        ("c", "S2", None),
    ]
    assert parts_in(contents, "paragraph", "id") == [("a", None), ("b c", "p2"), ("d", None)]
    assert parts_in(contents, "speech", document=1) == ["e"]


def test_the_elements_of_other_xml():
    contents = read(
        "a.xml",
        '<book><chapter id="c1"><title>Ice</title><p>It <i>froze</i>, <say by="Ida">look</say>'
        '<img src="a"/></p></chapter><chapter><p>Thaw</p><aside k="1">Note</aside></chapter>'
        "</book>",
    )
    assert {part.kind for part in contents.parts[0]} == {"chapter", "say", "aside_"}
    assert parts_in(contents, "say", "by") == [("look", "Ida")]
    assert parts_in(contents, "chapter", "id", "title") == [
        ("Ice\n\nIt froze, look", "c1", "Ice"),
        ("Thaw\n\nNote", None, None),
    ]


def test_the_elements_inside_records():
    speech = "<SPEECH><SPEAKER>{}</SPEAKER><TEXT>{} went out along the wall today</TEXT></SPEECH>"
    act = f"<ACT>{speech.format('Ida', 'He')}{speech.format('Jon', 'She')}</ACT>"
    contents = read("a.xml", f"<PLAY>{act}{act}</PLAY>")
    assert parts_in(contents, "speech", "speaker", document=1) == [
        ("He went out along the wall today", "Ida"),
        ("She went out along the wall today", "Jon"),
    ]


@pytest.fixture
def play(tmp_path):
    body = PLAY.replace("Niemand", 'Nie<pb n="2" break="no"/>mand')
    (tmp_path / "a.xml").write_text(tei(body, CAST), encoding="utf-8")
    return open_corpus(tmp_path / "a.xml")


def stored(path):
    contents = read(path.name, path.read_bytes())
    return contents.texts, [
        sorted((*part[:3], sorted(part.attributes.items())) for part in parts)
        for parts in contents.parts
    ]


def test_parts_read_back_from_vertical_text(play, tmp_path):
    assert play.export(tmp_path / "a.vrt") == []
    assert stored(tmp_path / "a.vrt") == stored(tmp_path / "a.xml")
    again = open_corpus(tmp_path / "a.vrt")
    assert tokens_of(again) == tokens_of(play)
    assert speeches_of(again, "speaker", "sex") == speeches_of(play, "speaker", "sex")


def test_a_vertical_files_own_structures_read_back(tmp_path):
    source = VERTICAL.replace("<text", "<doc").replace("</text", "</doc").replace("name", "text")
    (tmp_path / "a.vrt").write_text(source, encoding="utf-8")
    open_corpus(tmp_path / "a.vrt").export(tmp_path / "b.vrt")
    assert stored(tmp_path / "b.vrt") == stored(tmp_path / "a.vrt")
    assert "<p>\n" in (tmp_path / "b.vrt").read_text(encoding="utf-8")


def test_a_scope_is_written_with_what_it_has_of_each_part(play, tmp_path):
    play.export(tmp_path / "a.vrt", where="speech.speaker = Wächterin")
    contents = read("a.vrt", (tmp_path / "a.vrt").read_bytes())
    first, second = "WÄCHTERIN.\n\nWer da? Sie lauscht. Niemand.", "BEIDE.\n\nHerein"
    assert parts_in(contents, "speech") == parts_in(contents, "scene") == [first, second]
    assert parts_in(contents, "act") == [f"{first}\n\n{second}"]
    assert " ".join(words_of(open_corpus(tmp_path / "a.vrt"))) == "Wer da ? Niemand . Herein"


def test_units_are_written_as_documents(play, tmp_path):
    play.export(tmp_path / "a.vrt", per="scene")
    again = open_corpus(tmp_path / "a.vrt")
    assert (len(rows_of(again)), words_of(again)) == (2, words_of(play))
    assert speeches_of(again, "speaker") == speeches_of(play, "speaker")


@pytest.mark.parametrize("per", ["", "speech"])
@pytest.mark.parametrize("name", ["out.conllu", "out.jsonl", "out"])
def test_an_export_says_if_labels_would_be_counted(play, tmp_path, name, per):
    notes = " ".join(play.export(tmp_path / name, per=per))
    is_same = words_of(open_corpus(tmp_path / name)) == words_of(play)
    assert is_same == (name == "out.conllu") == ("will be counted" not in notes)
    assert "Only vertical text keeps" in notes


def test_a_sentences_text_in_conllu_has_only_its_words(play, tmp_path):
    play.export(tmp_path / "a.conllu")
    for sentence in conllu.parse((tmp_path / "a.conllu").read_text(encoding="utf-8")):
        assert sentence.metadata["text"].replace(" ", "") == "".join(t["form"] for t in sentence)

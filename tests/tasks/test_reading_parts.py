"""The reader shows whole documents, whatever the unit and the scope."""

import pytest

from explorer import open_corpus
from explorer.analyses.base import Request
from explorer.analyses.concordance import Concordance
from explorer.corpus.scope_syntax import parse_scope
from explorer.engine.runner import Runner
from explorer.monitor import Monitor
from explorer.registry import analysis_named
from explorer.tasks.annotating import LocateSentence
from explorer.tasks.opening import describe
from explorer.tasks.reading import ReadPage
from explorer.tasks.units import in_unit
from tests.parted import VOICES, write_interviews, write_novel, write_play

WIDOW = parse_scope("speech.speaker = Widow")


def run(task):
    return task.run(Runner(Monitor(), None))


def texts(page, ranges):
    return [page.text[start:end] for start, end in ranges]


@pytest.fixture
def play(tmp_path):
    return open_corpus(write_play(tmp_path))


@pytest.mark.parametrize("unit", ["", "scene", "speaker", "sentence"])
def test_topics_colour_their_own_words(play, unit):
    ref, scope = play.ref.per(unit), parse_scope("not speech.speaker = Pilot")
    request = Request(ref, scope, analysis_named("topics")(k=2, min_df=1))
    lines = play.run("concordance", query="candle", sort=["text"])["lines"]
    page = run(ReadPage(ref, None, lines.value("#start", 3), highlighted_by=request, scope=scope))
    pairs = zip(texts(page, page.tokens), page.highlighting.strengths, strict=True)
    coloured = {word for word, strength in pairs if strength > 0}
    assert "candle" in coloured
    assert coloured <= {*VOICES["Widow"].split(), *VOICES["Miller"].split()}


def test_only_the_hits_in_scope_are_marked_and_the_rest_is_dimmed(play):
    ref = play.ref.per("scene")
    page = run(ReadPage(ref, 4, marking=Concordance(query="and"), scope=WIDOW))
    assert (len(page.hits), texts(page, page.marks)) == (24, ["and"] * 12)
    assert not [m for m, _ in page.marks if any(a <= m < b for a, b in page.dimmed)]
    assert page.text[page.place :].startswith("WIDOW")
    assert set(texts(page, (ends for ends, kind in page.asides if kind == "direction"))) == {
        "Turning away."
    }


def test_the_pages_hold_the_whole_text_and_keep_labels_with_their_speeches(tmp_path):
    text = "\n\n".join(
        f"{name}: We have been here {n} times."
        for n in range(400)
        for name in ("Interviewer", "Guest")
    )
    (source := tmp_path / "talk.txt").write_text(text, "utf-8")
    ref = open_corpus(source).ref.per("speech")
    pages = [run(ReadPage(ref, 0, number=n)) for n in range(run(ReadPage(ref, 0)).pages)]
    assert len(pages) > 3
    assert "".join(page.text for page in pages) == text
    assert all(page.text.startswith(page.fields["speech.speaker"] + ":") for page in pages)


def test_a_speaker_across_documents_is_read_in_the_document_of_the_hit(tmp_path):
    corpus = open_corpus(write_interviews(tmp_path))
    lines = corpus.run("concordance", query="flour", sort=["text"], per="speech.speaker")["lines"]
    row, position = (lines.value(name, len(lines) - 1) for name in ("#document", "#start"))
    page = run(
        ReadPage(
            corpus.ref.per("speech.speaker"), row, position, marking=Concordance(query="flour")
        )
    )
    assert (page.id, page.document, texts(page, [page.current])) == ("Miller", 3, ["flour"])
    assert [text.partition(":")[0] for text in texts(page, page.extent)] == ["Miller"] * 4


def test_text_outside_every_unit_is_read_as_the_document(tmp_path):
    ref = open_corpus(write_novel(tmp_path)).ref.per("chapter")
    page = run(ReadPage(ref, 0, number=0))
    assert (page.unit, page.id) == (None, page.document_id)
    assert [text.strip() for text in texts(page, page.dimmed)] == ["THE CROSSING"]


@pytest.mark.parametrize("unit", ["", "kind"])
def test_a_document_without_words_can_be_read(corpus_of, unit):
    ref = corpus_of("A fox.", "", kind=["a", "b"]).ref.per(unit)
    page = run(ReadPage(ref, 1))
    assert (page.document, page.text, page.position) == (1, "", None)


def test_the_viewer_counts_the_sentences_in_scope(play):
    ref, lines = play.ref.per("scene"), play.run("concordance", query="and", sort=["text"])["lines"]
    last_of_second_scene = lines.value("#start", 2 * 12 - 1)
    # The row is that of another scene, as it is after stepping through the hits.
    assert run(LocateSentence(ref, WIDOW, 0, last_of_second_scene)) == ("scene 2", 4)


def test_few_long_documents_open_on_smaller_units(corpus_of):
    paragraph = "The tide is out and the boats lie low on the sand. " * 10
    for given, unit in (
        (["\n\n".join([paragraph] * 50)], "paragraph"),
        ([paragraph * 50], "sentence"),
        (["\n\n".join([paragraph] * 5)], ""),
        (["\n\n".join([paragraph] * 50)] * 4, ""),
    ):
        assert in_unit(describe(corpus_of(*given).ref), None).ref.unit == unit

from explorer.analyses.concordance import Concordance
from explorer.engine.runner import Runner
from explorer.monitor import Monitor
from explorer.tasks.reading import ReadPage

PROSE = (
    "  The fox went down to the river in the evening, as it had always\r\n"
    "  done, and the 👨 who kept the hens watched it from the old stone\r\n"
    "  bridge until the light had gone and the fox with it.\r\n"
    "      Next day the fox did not come, nor the day after that one, and\r\n"
    "  he missed it."
)


def read(corpus, **options):
    return ReadPage(corpus.ref, 0, **options).run(Runner(Monitor(), None))


def test_wrapped_prose_flows_and_marks_stay_on_their_words(corpus_of):
    page = read(corpus_of(PROSE), marking=Concordance(query="fox | always done"))
    assert [len(line.split()) for line in page.text.split("\n")] == [39, 17]
    units = page.text.encode("utf-16-le")
    marked = [units[2 * a : 2 * b].decode("utf-16-le") for a, b in page.marks]
    assert marked == ["fox", "always done", "fox", "fox"]


def test_verse_keeps_its_lines(corpus_of):
    verse = "The tide is out, the boats lie low,\nthe gulls have gone to sea,\nand I must go."
    assert read(corpus_of(verse)).text == verse


def test_the_pages_of_a_long_document_hold_all_of_it(corpus_of):
    text = " ".join(f"Sentence {number} is here." for number in range(2000))
    corpus = corpus_of(text)
    pages = [read(corpus, number=number) for number in range(read(corpus).pages)]
    assert len(pages) > 3
    assert "".join(page.text for page in pages) == text
    page = read(corpus, position=5 * 1500 + 1, marking=Concordance(query="1500"))
    assert page.text[slice(*page.current)] == "1500"

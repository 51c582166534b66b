from random import Random

from explorer.charts.marks.base import Pick
from tests.features.authorship.writers import write


def test_from_an_attribution_to_its_texts_windows_and_words(user, corpus_of):
    random, names = Random(1), ["ann", "bob", "cy"] * 2
    texts = [write(name, 300, random) for name in [*names, "cy"]]
    user.reopen(corpus_of(*texts, author=[*names, None]))
    page, session = user.go("authorship"), user.workspace.session
    assert "6 of 6 documents got their own author" in page.verdict.text()
    assert (user.column("id")[0], user.column("nearest")[0]) == ("7", "cy")
    user.click(page.kind.buttons["confusion"])
    page.chart.canvas.clicked.emit(Pick("confusion", 4, "documents", ""))
    user.settle()
    assert session.selection.documents.nonzero()[0].tolist() == [1, 4]
    page.save.click()
    user.settle()
    assert "nearest author" in [field.name for field in session.corpus.every_field]

    page = user.go("rolling-style")
    user.choose(page.form.widget("along"), "2 (bob)")
    page.chart.canvas.clicked.emit(Pick("distances", 3 * 5, "delta", ""))
    assert (session.focus.document, session.focus.position) == (1, 300 + 5 * 10)

    page = user.go("zeta")
    user.choose(page.first.widget, "bob")
    assert page.asked.compare == ("bob", "ann")
    user.choose(page.second.widget, "the rest")
    word = user.column("item")[0]
    page.chart.canvas.clicked.emit(Pick("words", 0, "zeta", ""))
    user.settle()
    assert user.column("match") == [word] * f"{texts[1]} {texts[4]}".split().count(word)

    page = user.go("dendrogram")
    user.choose(page.feature_box.widget, "Style")
    user.click(page.run_button)
    assert any(note.startswith("Style: z-scores") for note in page.shown[1].notes)


def test_one_text_is_treated_as_unknown_and_short_parts_are_given_up(user, corpus_of):
    random, names = Random(1), ["ann", "bob", "cy"] * 3
    texts = [f"{write(name, 150, random)}\n\n{write(name, 150, random)}" for name in names]
    user.reopen(corpus_of(*texts, author=[*names[:-1], "ann"]))
    page = user.go("authorship")
    assert (user.column("id")[0], user.column("right")[0]) == ("9", False)
    assert "9 → cy (wrong)" in page.chart.chart.categories
    assert page.offer.isHidden()
    user.click_cell(0, "nearest")
    user.click(page.withhold)
    assert "8 of 8 documents got their own author" in page.verdict.text()
    assert page.chart.chart.categories == ["9 → cy"]
    assert user.go("style-map").chart.chart.series[-1].label == "(unknown)"

    page = user.go("authorship")
    page.session.set_unit("paragraph")
    user.settle()
    assert "compares paragraphs" in page.offer.text.text()
    user.click(page.offer.accept)
    assert (page.session.unit, page.offer.isHidden()) == ("", True)

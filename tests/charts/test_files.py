"""Exported charts are read back by other libraries, as pictures and as placed text."""

import re
import xml.etree.ElementTree as ET

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from explorer import ExplorerError
from explorer.charts.ticks import ticks

BLUE = (0, 114, 178)
SVG = "{http://www.w3.org/2000/svg}"
pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def answer(corpus_of):
    return corpus_of("alpha " * 40 + "beta " * 20 + "gamma " * 10).run("frequency")


def picture(path):
    if path.suffix == ".pdf":
        return np.array(pdfium.PdfDocument(path)[0].render(scale=2).to_pil().convert("RGB"))
    if path.suffix == ".svg":
        image = QImage(960, 600, QImage.Format.Format_RGB32)
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(str(path)).render(painter)
        image.save(str(path := path.with_suffix(".png")))
    return np.array(Image.open(path).convert("RGB"))


def bars(pixels):
    """The middle and the length of each blue bar, as shares of the picture."""
    lengths = (pixels == BLUE).all(axis=2).sum(axis=1)
    rows = np.flatnonzero(lengths)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    return np.array([(r.mean() / len(pixels), lengths[r].max() / pixels.shape[1]) for r in runs])


def place_of(path, text):
    """The middle of a text on a PDF's page, as shares from the top left, and its height."""
    page = pdfium.PdfDocument(path)[0]
    words = page.get_textpage()
    # The library guesses at line breaks, and may put one after every letter.
    found = re.search(r"\s*".join(text), words.get_text_range())
    left, bottom, right, top = words.get_charbox(found.start(), loose=True)
    return (
        (left + right) / 2 / page.get_width(),
        1 - (bottom + top) / 2 / page.get_height(),
        top - bottom,
    )


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_bars_are_in_proportion_and_fill_a_white_page(answer, tmp_path, suffix):
    answer.export(path := tmp_path / f"chart.{suffix}")
    pixels = picture(path)
    lengths = bars(pixels)[:, 1]
    assert lengths / lengths[0] == pytest.approx([1, 0.5, 0.25], abs=0.01)
    assert lengths[0] > 0.75
    assert (pixels[[1, -2], [1, -2]] == 255).all()


def test_each_label_is_beside_its_own_bar(answer, tmp_path):
    answer.export(path := tmp_path / "chart.pdf")
    labels = [place_of(path, word)[1] for word in ("alpha", "beta", "gamma")]
    assert labels == pytest.approx(bars(picture(path))[:, 0], abs=0.01)


def test_heat_map_values_lie_in_their_row_and_column(corpus_of, tmp_path):
    corpus = corpus_of(
        "fox " * 37 + "hen " * 11, "fox " * 23 + "hen " * 19, kind=["north", "south"]
    )
    path = tmp_path / "chart.pdf"
    corpus.run("conditional-frequency").export(path, measure="count", no_legend=True)
    for value, word, group in (("37", "fox", "north"), ("19", "hen", "south")):
        assert place_of(path, value)[1] == pytest.approx(place_of(path, word)[1], abs=0.01)
        assert place_of(path, value)[0] == pytest.approx(place_of(path, group)[0], abs=0.04)


def test_a_trend_rises_with_its_values_at_their_years(corpus_of, tmp_path):
    corpus = corpus_of("fox", "fox " * 9, year=[1990, 2000])
    corpus.run("conditional-frequency").export(
        path := tmp_path / "chart.pdf", measure="count", no_legend=True
    )
    pixels = picture(path)
    rows, columns = np.nonzero((pixels == BLUE).all(axis=2))
    assert np.corrcoef(rows, columns)[0, 1] < -0.99
    ends = np.array([columns.min(), columns.max()]) / pixels.shape[1]
    assert ends == pytest.approx([place_of(path, year)[0] for year in ("1990", "2000")], abs=0.03)


def test_size_resolution_and_font_size(answer, tmp_path):
    for suffix in ("png", "svg", "pdf"):
        answer.export(tmp_path / f"a.{suffix}", width=5, height=3, unit="in", dpi=200, font_size=8)
    with Image.open(tmp_path / "a.png") as image:
        assert (image.size, round(image.info["dpi"][0])) == ((1000, 600), 200)
    assert ET.parse(tmp_path / "a.svg").getroot().get("width") == "127mm"
    assert pdfium.PdfDocument(tmp_path / "a.pdf")[0].get_size() == pytest.approx((360, 216))
    answer.export(tmp_path / "b.pdf", width=20, height=14, font_size=16)
    small, large = (place_of(tmp_path / f"{name}.pdf", "alpha")[2] for name in "ab")
    assert large == pytest.approx(2 * small, rel=0.02)
    assert 8 <= small < 12  # a line is a little higher than its font size


def test_edited_labels_stay_text_and_grey_is_grey(town, tmp_path):
    answer = town.run("compare-frequencies")
    labels = {
        "title": "<b>A & B</b>",
        "x_label": "<i>x",
        "y_label": "why",
        "legend": ["one", "<two>"],
    }
    answer.export(tmp_path / "a.svg", **labels)
    texts = {element.text for element in ET.parse(tmp_path / "a.svg").iter(f"{SVG}text")}
    assert texts >= {"<b>A & B</b>", "<i>x", "why", "one", "<two>"}
    answer.export(tmp_path / "a.png", grey=True, dpi=100)
    assert np.ptp(picture(tmp_path / "a.png"), axis=2).max() == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"width": 200, "height": 200, "dpi": 2400}, "too large"),
        ({"width": 2, "font_size": 30}, "no room"),
        ({"chart": "pie"}, "no chart “pie”"),
        ({"measure": "item"}, "cannot be drawn"),
    ],
)
def test_refusals(answer, tmp_path, options, cause):
    with pytest.raises(ExplorerError, match=cause):
        answer.export(tmp_path / "a.png", **options)
    assert not (tmp_path / "a.png").exists()


def test_a_narrow_axis_has_a_tick_beyond_zero():
    assert all(2 <= len(ticks("linear", 0, high, 1)) <= 3 for high in range(100, 100_000, 137))


def test_ticks():
    assert ticks("year", 18262, 19358, 60) == [
        (18262, "2020"),
        (18628, "2021"),
        (18993, "2022"),
        (19358, "2023"),
    ]
    assert ticks("log", 0, 3.2, 9) == [(0, "1"), (1, "10"), (2, "100"), (3, "1k")]
    assert ticks("linear", 0, 2.1, 9, whole=True) == [(0, "0"), (1, "1"), (2, "2")]

"""What bars, lines and heat maps draw, and where."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QWheelEvent

from explorer.algorithms.seriation import similarity_order
from explorer.charts.canvas import Drawing
from explorer.charts.catalogue import chart_of
from explorer.charts.estimate_specs import Intervals
from explorer.charts.options import View
from explorer.charts.specs import Bars, HeatMap, Lines, Series, Stacks
from explorer.charts.style import PAPER
from explorer.charts.text import Role
from explorer.gui.widgets.live_canvas import LiveCanvas
from tests.charts.faults import faults_of

pytestmark = pytest.mark.usefixtures("qapp")
RED = "#ff0000"


def series(values, label="Count", **rest):
    return Series(label, np.array(values, float), "table", label, np.arange(len(values)), **rest)


def fitted(chart, width=600, height=380):
    (drawing := Drawing(chart, PAPER, is_exported=True)).fit(width, height)
    assert faults_of(drawing) == []
    return drawing


def places(drawing, role):
    return {text.string: text.box.center() for text in drawing.texts() if text.role == role}


def red_pixels(drawing):
    image = QImage(drawing.size().toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        drawing.render(painter)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return (pixels[..., 2] > 200) & (pixels[..., :2] < 90).all(axis=2)


@pytest.mark.parametrize("kind", [Bars, Intervals])
@pytest.mark.parametrize(
    ("axis", "values"),
    [({"x_log": True}, [10, 100, 1000]), ({"x_range": (40, 100)}, [60, 80])],
)
def test_a_mark_in_its_own_colour_ends_over_the_tick_of_its_value(kind, axis, values):
    names = [f"row {value}" for value in values]
    chart = kind(title="", series=[series(values, colour=RED)], categories=names, **axis)
    drawing = fitted(chart)
    red, ticks = red_pixels(drawing), places(drawing, Role.TICK)
    for value, row in zip(values, places(drawing, Role.CATEGORY).values(), strict=True):
        end = np.flatnonzero(red[round(row.y())]).max()
        assert end == pytest.approx(ticks[str(value).replace("1000", "1k")].x(), abs=5)


def test_a_line_keeps_within_the_chosen_range():
    chart = Lines(
        title="", series=[series([0, 100], colour=RED)], x=np.array([0, 10.0]), y_range=(20, 60)
    )
    drawing = fitted(replace(chart, has_legend=False))
    (rows, columns), ticks = np.nonzero(red_pixels(drawing)), places(drawing, Role.TICK)
    assert [rows.min(), rows.max()] == pytest.approx([ticks["60"].y(), ticks["20"].y()], abs=2)
    assert [columns.min(), columns.max()] == pytest.approx([ticks["2"].x(), ticks["6"].x()], abs=2)


def test_lines_are_named_at_their_ends_unless_they_end_together():
    def names(*ends):
        lines = [series([5, end], name) for name, end in zip("ab", ends, strict=True)]
        drawing = fitted(Lines(title="", series=lines, x=np.array([0, 1.0])))
        return places(drawing, Role.LEGEND_ENTRY), drawing

    found, drawing = names(2, 9)
    for name, end in (("a", 2), ("b", 9)):
        assert (found[name] - drawing.scene_point(1, end)).manhattanLength() < 25
    assert max(place.x() for place in names(9, 9)[0].values()) < 150


def test_a_part_of_a_stack_is_named_where_it_fits():
    parts = [series([90], "most"), series([10], "a name with no room")]
    chart = Stacks(title="", series=parts, categories=["all"], totals=np.array([100]))
    assert list(places(fitted(chart), Role.MARK_LABEL)) == ["most", "(90)", "10"]


def heat_map(rows, columns, name="c", **rest):
    values = np.arange(rows * columns).reshape(rows, columns) ** 2
    cells = [series(own, f"r{row}") for row, own in enumerate(values)]
    names = [f"{name}{column}" for column in range(columns)]
    return HeatMap(title="", unit="Count", series=cells, categories=names, **rest)


def test_a_heat_map_has_numbers_in_all_its_cells_or_in_none():
    def numbers(width):
        return sum(t.role == Role.MARK_LABEL for t in fitted(heat_map(4, 12), width).texts())

    assert {numbers(width) for width in range(200, 700, 25)} == {0, 48}


def test_a_cell_says_that_its_value_is_missing_or_infinite():
    chart = HeatMap(title="", unit="", series=[series([np.nan, np.inf, 2])], categories=[*"abc"])
    assert list(places(fitted(chart), Role.MARK_LABEL)) == ["–", "∞", "2"]


@pytest.mark.parametrize(
    "chart",
    [heat_map(3, 40), heat_map(3, 40, may_turn=True), heat_map(3, 9, "a long name " * 6)],
    ids=["in bands", "turned", "numbered"],
)
def test_each_cell_leads_to_its_own_value(chart):
    drawing = fitted(chart, 300)
    for row, column in np.ndindex(len(chart.series), len(chart.categories)):
        pick = drawing.pick(drawing.scene_point(column, row))
        assert (pick.column, pick.row) == (f"r{row}", column)


def test_a_number_leads_to_the_cell_that_it_stands_in():
    drawing = fitted(heat_map(2, 40, may_turn=True), 300)
    numbers = places(drawing, Role.MARK_LABEL)
    assert len(numbers) == 80
    assert all(drawing.pick(at).description.endswith(f": {n}") for n, at in numbers.items())


def test_a_chart_that_needs_more_room_scrolls_to_its_last_row(qtbot):
    qtbot.addWidget(canvas := LiveCanvas())
    canvas.resize(400, 300)
    canvas.show()
    canvas.draw(Bars(title="", series=[series(range(1, 61))], categories=[""] * 60), PAPER)
    at, keys = QPointF(200, 100), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    for _ in range(30):
        phase = Qt.ScrollPhase.NoScrollPhase
        canvas.wheelEvent(QWheelEvent(at, at, QPoint(), QPoint(0, -120), *keys, phase, False))
    last = canvas.mapFromScene(canvas.drawing.scene_point(30, 59))
    assert canvas.viewport().rect().contains(last)
    assert canvas.pick_at(last).row == 59
    canvas.resize(400, 1000)
    assert not canvas.verticalScrollBar().isVisible()


NAMES = ["Young", "Abbot", "Moore", "Baker"]


def columns_by_name(corpus):
    answer = corpus.run("conditional-frequency", field="author", word=["fox", "hen"])
    chart = chart_of(
        "conditional-frequency", answer.result, View(chart="heat-map", measure="count")
    )
    return chart.categories, chart.series[0].values.tolist()


def test_groups_that_follow_each_other_are_in_the_order_of_time(corpus_of):
    texts = ["fox " * (n + 1) for n in range(4)]
    corpus = corpus_of(*texts, author=NAMES, year=[1900, 1990, 1950, 1920])
    assert columns_by_name(corpus) == (["Young", "Baker", "Moore", "Abbot"], [1, 4, 3, 2])
    assert columns_by_name(corpus_of(*texts, author=NAMES)) == (NAMES, [1, 2, 3, 4])


def test_other_groups_stand_beside_their_like(corpus_of):
    texts = ["fox fox", "hen hen", "fox fox fox", "hen hen hen"]
    for corpus in (
        corpus_of(*texts, author=list("abcd")),
        corpus_of(*texts * 3, author=list("abcd") * 3),
    ):
        names = columns_by_name(corpus)[0]
        assert {*names[:2]} in ({"a", "c"}, {"b", "d"})


@pytest.mark.parametrize("seed", range(5))
def test_a_shuffled_gradient_is_put_back_in_order(seed):
    random = np.random.default_rng(seed)
    peaks = random.permutation(40)
    rows = np.exp(-(((np.arange(40) - peaks[:, None]) / 5) ** 2)) + random.normal(0, 0.02, (40, 40))
    assert abs(np.corrcoef(peaks[similarity_order(rows)], np.arange(40))[0, 1]) > 0.99


def test_a_trend_words_its_field_and_names_its_curve(corpus_of):
    days = [f"2021-{month:02}-{day:02}" for month in range(1, 13) for day in (3, 17)]
    corpus = corpus_of(*["date_posted fox", "hen"] * 12, date_posted=days)
    answer = corpus.run("conditional-frequency", field="date_posted", word=["date_posted"])
    chart = chart_of(answer.analysis, answer.result, View())
    assert chart.title == "“date_posted” by date posted"
    assert chart.x_label == "Date posted, by month"
    assert "LOESS" in chart.caption


def trend_over(corpus_of, texts_by_year):
    years = [year for year, texts in texts_by_year.items() for _ in texts]
    corpus = corpus_of(*(text for texts in texts_by_year.values() for text in texts), year=years)
    answer = corpus.run("conditional-frequency", field="year", word=["fox"])
    return chart_of(answer.analysis, answer.result, View())


def test_a_curve_stops_where_there_is_next_to_no_text(corpus_of):
    few = {year: ["hen and hen"] for year in range(2000, 2010)}
    many = {year: ["fox and hen", *["hen and hen"] * 4] * 40 for year in range(2010, 2020)}
    chart = trend_over(corpus_of, few | many)
    drawn = chart.curve_x[np.isfinite(chart.curves[0].value)]
    assert 2006 < drawn.min() <= 2010
    assert drawn.max() == 2019
    assert "too little text" in chart.caption
    fitted(chart)


def test_a_curve_does_not_cross_decades_without_text(corpus_of):
    texts = ["fox and hen", "hen and hen"] * 5
    chart = trend_over(corpus_of, dict.fromkeys([*range(1900, 1920), *range(1970, 1975)], texts))
    is_drawn = np.isfinite(chart.curves[0].value)
    is_between = (chart.curve_x > 1920) & (chart.curve_x < 1969)
    assert is_between.any()
    assert not is_drawn[is_between].any()
    assert is_drawn[(chart.curve_x <= 1919) | (chart.curve_x >= 1970)].all()
    assert "too little text" in chart.caption
    fitted(chart)


def test_a_trend_of_too_few_years_for_a_curve_is_drawn(corpus_of, tmp_path):
    corpus = corpus_of("fox", "hen", "fox hen", year=[1990, 1991, 1992])
    answer = corpus.run("conditional-frequency", field="year", word=["fox"])
    assert not len(chart_of(answer.analysis, answer.result, View()).curve_x)
    answer.export(tmp_path / "trend.svg")
    assert "<polyline" in (tmp_path / "trend.svg").read_text("utf-8")


def test_a_curve_is_whole_where_text_is_even_or_the_little_is_enough(corpus_of):
    late = {year: ["hen and hen"] * 9 for year in range(2000, 2019)} | {2019: ["fox and hen"] * 9}
    texts = ["fox and hen", "hen and hen"]
    growing = {year: texts * (60 if year < 2010 else 900) for year in range(2000, 2020)}
    for years in (late, growing):
        chart = trend_over(corpus_of, years)
        assert np.isfinite(chart.curves[0].value).all()
        assert "too little text" not in chart.caption


def test_a_heat_maps_rows_are_equally_high_and_its_label_is_beside_them():
    rows = [series([1, 2], name) for name in ("a", "b", "a long name that wraps " * 3)]
    chart = HeatMap(title="", unit="", series=rows, categories=["a long name " * 2] * 2)
    drawing = fitted(replace(chart, y_label="Rows"), 300, 200)
    assert np.ptp(np.diff(drawing.marks.row_edges())) == pytest.approx(0, abs=1e-6)
    label, middle = places(drawing, Role.Y_LABEL)["Rows"], places(drawing, Role.CATEGORY)["b"]
    assert label.y() == pytest.approx(middle.y(), abs=2)

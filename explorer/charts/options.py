"""What a user can choose about a chart, and about the file that it is exported to."""

from explorer.errors import ExplorerError
from explorer.parameters import (
    Choice,
    Decimal,
    Declared,
    Kind,
    OptionalText,
    Several,
    Switch,
    Whole,
    parameter,
)

CHART_SUFFIXES = (".png", ".svg", ".pdf")
MOST_PIXELS = 150_000_000


class View(Declared):
    """The choice of which chart of a result to draw, and its measure, bars and groups."""

    chart: str = parameter("", Kind(), "Chart", "Which of the analysis's charts to draw.")
    measure: str = parameter("", Kind(), "Measure", "The column of the table to draw.")
    bars: int = parameter(20, Whole(1, 200), "Bars", "The most items in a bar chart.")
    group: tuple[int, ...] = parameter(
        (), Several(Whole(1)), "Group", "The number of the topic or class to draw."
    )


class Figure(View):
    """A chart's export settings: its size, resolution, font size, labels and greyscale."""

    width: float = parameter(16.0, Decimal(1, 200), "Width", "The figure's width.")
    height: float = parameter(10.0, Decimal(1, 200), "Height", "The figure's height.")
    unit: str = parameter(
        "cm", Choice({"cm": "centimetres", "in": "inches"}), "Unit", "The unit of the size."
    )
    dpi: int = parameter(300, Whole(1, 2400), "DPI", "Dots per inch of a PNG.")
    font_size: float = parameter(9.0, Decimal(4, 48), "Font size", "In points.")
    title: str | None = parameter(None, OptionalText(), "Title", "An empty one leaves it out.")
    x_label: str | None = parameter(None, OptionalText(), "X axis", "The label under the chart.")
    y_label: str | None = parameter(None, OptionalText(), "Y axis", "The label beside the chart.")
    legend: tuple[str, ...] = parameter((), Several(Kind()), "Legend", "Its entries, in order.")
    no_legend: bool = parameter(False, Switch(), "No legend", "Leave the legend out.")
    grey: bool = parameter(False, Switch(), "Grey", "Shades of grey and dashes, for print.")

    @property
    def inches(self) -> tuple[float, float]:
        """The width and height in inches, whichever unit they were given in."""
        per_inch = 2.54 if self.unit == "cm" else 1
        return self.width / per_inch, self.height / per_inch

    def pixels(self) -> tuple[int, int]:
        """The width and height at the chosen DPI; refuses a PNG that is too large."""
        width, height = (round(side * self.dpi) for side in self.inches)
        if width * height > MOST_PIXELS or max(width, height) > 32_000:
            raise ExplorerError(
                f"A PNG of {width:,} × {height:,} pixels is too large. "
                "Lower the size or the DPI, or export as SVG or PDF."
            )
        return width, height

"""Colours and type for charts. Sizes are in scene units, in which the font is 12 high."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPen

FONT_UNITS = 12

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555", "#b8a800")
_ON_DARK = ("#56b4e9", "#e69f00", "#2fbf93", "#dd8fba", "#3d82d0", "#ee7733", "#bbbbbb", "#f0e442")
_GREYS = ("#333333", "#a6a6a6", "#6b6b6b")
_DASHES = (
    Qt.PenStyle.SolidLine,
    Qt.PenStyle.DashLine,
    Qt.PenStyle.DotLine,
    Qt.PenStyle.DashDotLine,
)


@dataclass(frozen=True)
class Style:
    background: str = "#ffffff"
    text: str = "#1b2330"
    muted: str = "#586273"
    grid: str = "#e4e7ec"
    colours: tuple[str, ...] = _COLOURS
    heat: tuple[str, str] = ("#f1f6fb", "#08508a")

    def colour(self, series: int) -> QColor:
        return QColor(self.colours[series % len(self.colours)])

    def line(self, series: int) -> QPen:
        """Dashes take over where the colours run out."""
        dash = _DASHES[series // len(self.colours) % len(_DASHES)]
        return QPen(
            self.colour(series), 1.8, dash, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        )

    def shade(self, share: float) -> QColor:
        low, high = (QColor(end) for end in self.heat)
        ends = ((low.red(), high.red()), (low.green(), high.green()), (low.blue(), high.blue()))
        red, green, blue = (round(a + (b - a) * share) for a, b in ends)
        return QColor(red, green, blue)


PAPER = Style()
GREY = Style("#ffffff", "#000000", "#444444", "#e2e2e2", _GREYS, ("#f7f7f7", "#222222"))
DARK = Style("#1c2027", "#e4e8ef", "#9aa4b4", "#2f3540", _ON_DARK, ("#222a36", "#7cc4f2"))


def font(*, size: int = FONT_UNITS, bold: bool = False) -> QFont:
    chosen = QFont()
    chosen.setPixelSize(size)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Hinted widths would not scale with the picture.
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return chosen


def text_width(text: str) -> float:
    return QFontMetricsF(font()).horizontalAdvance(text)


def elided(text: str, width: float) -> str:
    return QFontMetricsF(font()).elidedText(text[:200], Qt.TextElideMode.ElideRight, width)

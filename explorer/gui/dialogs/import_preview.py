"""The first documents of an import, with each token on a tint of its own."""

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextEdit
from shiboken6 import isValid

from explorer.gui.theme import Theme
from explorer.gui.widgets.basics import shortened
from explorer.tasks.previewing import PreviewedDocument

_FIELDS_SHOWN = 6


def _look(colour: str, background: str = "", *, bold: bool = False) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(QColor(colour))
    look.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if background:
        look.setBackground(QColor(background))
    return look


def _spaced(above: int) -> QTextBlockFormat:
    block = QTextBlockFormat()
    block.setTopMargin(above)
    block.setLineHeight(4, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    return block


class TokenPreview(QTextEdit):
    """Shows an import's first documents, a sentence to a line, tokens tinted and asides dimmed."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True)
        self._theme = theme
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Preview")

    def show_documents(self, documents: list[PreviewedDocument]) -> None:
        """Replace the preview with these documents' ids, first fields and tokens."""
        colours, page = self._theme.colours, QTextDocument(self)
        muted, token = _look(colours.muted), _look(colours.text, colours.soft)
        aside = _look(colours.muted)
        aside.setFontItalic(True)
        page.setDefaultFont(self.font())
        page.setDocumentMargin(12)
        cursor = QTextCursor(page)
        for number, document in enumerate(documents):
            if number:
                cursor.insertBlock(_spaced(16))
            cursor.insertText(shortened(document.id, 60), _look(colours.text, bold=True))
            for name, value in list(document.fields.items())[:_FIELDS_SHOWN]:
                cursor.insertText(f"   {shortened(name, 24)}: {shortened(value, 30)}", muted)
            for line in document.lines:
                cursor.insertBlock(_spaced(2))
                for text, is_aside in line:
                    cursor.insertText(shortened(text, 60), aside if is_aside else token)
                    cursor.insertText("  ", muted)
            cursor.insertText(
                "…" if document.is_cut else "" if document.lines else "   (no text)", muted
            )
        old = self.document()
        self.setDocument(page)
        if old is not page and isValid(old):
            old.deleteLater()

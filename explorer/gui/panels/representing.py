"""What the pages that turn documents into vectors share."""

from typing import Any

from PySide6.QtWidgets import QLayout

from explorer.analyses.counting import ATTRIBUTES
from explorer.analyses.representation import Representation
from explorer.gui.panels.costly import CostlyPage
from explorer.gui.panels.search import PRUNING
from explorer.gui.widgets.basics import label, row, tooltip
from explorer.gui.widgets.editors import choice
from explorer.project.embedding_models import DEFAULT_MODEL

REPRESENTATION = tuple(name for name in Representation.parameters() if name != "seed")
DETAILS = (
    *("n", "characters", "stopwords", "keep_hyphens", "tf", "idf", *PRUNING),
    *("dimensions", "unreduced", "embeddings", "any_language", "seed"),
)
_CHARACTERS, _EMBEDDINGS = "\0characters", "\0embeddings"


class RepresentingPage(CostlyPage):
    shares = REPRESENTATION

    def features(self) -> QLayout:
        """One box for the choice that three parameters make."""
        labels = {name: ATTRIBUTES.get(name, name) for name in self.session.corpus.attributes}
        labels |= {_CHARACTERS: "Characters", _EMBEDDINGS: "Embeddings"}
        self.feature_box = choice(lambda _: labels, self._choose_features)
        self.feature_box.widget.setAccessibleName("Represent documents by")
        self.feature_box.widget.setToolTip(tooltip("More has the weighting, pruning and LSA."))
        self.parameters_changed.connect(self._show_features)
        self._show_features()
        return row(label("By", "muted"), self.feature_box.widget, 4, spacing=6)

    def _show_features(self) -> None:
        values = self.form.values
        by_terms = _CHARACTERS if values["characters"] else values["attribute"]
        self.feature_box.show(_EMBEDDINGS if values["embeddings"] else by_terms)

    def _choose_features(self, chosen: str) -> None:
        values: dict[str, Any] = {"attribute": "stem", "characters": 0, "embeddings": ""}
        if chosen == _EMBEDDINGS:
            values["embeddings"] = self.form.values["embeddings"] or DEFAULT_MODEL
        elif chosen == _CHARACTERS:
            values |= {"characters": self.form.values["characters"] or 4, "n": 1}
        else:
            values["attribute"] = chosen
        self.adopt(values)

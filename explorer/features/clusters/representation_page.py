"""What the pages that turn documents into vectors share."""

from typing import Any

from PySide6.QtWidgets import QLayout

from explorer.analyses.term_counts import PRUNING
from explorer.analyses.units import ATTRIBUTES
from explorer.features.clusters.representation import Representation
from explorer.gui.pages.costly import CostlyPage
from explorer.gui.widgets.basics import label, row, tooltip
from explorer.gui.widgets.editors import choice
from explorer.project.embedding_models import DEFAULT_MODEL

REPRESENTATION = tuple(name for name in Representation.parameters() if name != "seed")
DETAILS = (
    *("n", "characters", "stopwords", "keep_hyphens", "addresses", "tf", "idf", *PRUNING),
    *("dimensions", "unreduced", "embeddings", "any_language", "topics", "word_vectors", "seed"),
)
# The parameters that replace terms, with their labels and the values that they start from.
_OTHERS = {
    "characters": ("Characters", 4),
    "embeddings": ("Embeddings", DEFAULT_MODEL),
    "topics": ("Topics", "lda"),
    "word_vectors": ("Word vectors", "svd"),
}


class RepresentingPage(CostlyPage):
    """Base of the pages that need document vectors, with the box that chooses their kind."""

    shares = REPRESENTATION

    def features(self) -> QLayout:
        """One box for the choice that several parameters make."""
        labels = {name: ATTRIBUTES.get(name, name) for name in self.session.corpus.attributes}
        labels |= {f"\0{name}": text for name, (text, _) in _OTHERS.items()}
        self.feature_box = choice(lambda _: labels, self._choose_features)
        self.feature_box.widget.setAccessibleName("Represent documents by")
        self.feature_box.widget.setToolTip(tooltip("More has the weighting, pruning and LSA."))
        self.parameters_changed.connect(self._show_features)
        self._show_features()
        return row(label("By", "muted"), self.feature_box.widget, 4, spacing=6)

    def _show_features(self) -> None:
        values = self.form.values
        chosen = (f"\0{name}" for name in reversed(_OTHERS) if values[name])
        self.feature_box.show(next(chosen, values["attribute"]))

    def _choose_features(self, chosen: str) -> None:
        usual = Representation.parameters()
        values: dict[str, Any] = {name: usual[name].default for name in ("attribute", *_OTHERS)}
        if chosen.startswith("\0"):
            values |= {chosen[1:]: self.form.values[chosen[1:]] or _OTHERS[chosen[1:]][1], "n": 1}
        else:
            values["attribute"] = chosen
        self.adopt(values)

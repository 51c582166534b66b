"""Documents: the table of documents with their fields, and a field's values."""

from explorer.corpus.parts.wording import UnitText
from explorer.declaration import Entry, Feature, Panel

_SHARES = "explorer.features.documents.share_charts"
# Of topics or clusters by a field.
SHARE_CHARTS = {
    **dict.fromkeys(("heat-map", "trend", "intervals"), f"{_SHARES}:prevalence"),
    "effects": f"{_SHARES}:effects",
    "comparison": f"{_SHARES}:comparison",
}

FEATURE = Feature(
    Panel(
        UnitText("{Units}"),
        (
            Entry("documents", "analysis:Documents", "pages:DocumentsPage"),
            Entry(
                "field-values",
                "field_values:FieldValues",
                None,
                {"bars": "charts:values", "trend": "charts:values"},
            ),
        ),
        section="Corpus",
        position=20,
        manual="window#panels",
    ),
    needs=("frequency",),
    methods="describing:METHODS",
)

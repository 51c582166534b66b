"""Documents: the table of documents with their fields, and a field's values."""

from explorer.corpus.parts.wording import UnitText
from explorer.declaration import Entry, Feature, Panel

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
)

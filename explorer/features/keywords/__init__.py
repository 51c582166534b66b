"""Keywords: what sets a scope apart from a reference."""

from explorer.declaration import Entry, Feature, Link, Panel

FEATURE = Feature(
    Panel(
        "Keywords",
        (
            Entry(
                "keywords", "analysis:Keywords", "pages:KeywordsPage", {"bars": "charts:keywords"}
            ),
        ),
        section="Words",
        position=70,
        manual="search#keywords",
    ),
    needs=("frequency",),
    links=(Link("selection", "Keywords", "keywords", parameters={"significance": "0.001"}),),
)

"""Keywords: what sets a scope apart from a reference."""

from explorer.declaration import Entry, Feature, Link, Panel

FEATURE = Feature(
    Panel(
        "Keywords",
        (
            Entry(
                "keywords",
                "analysis:Keywords",
                "pages:KeywordsPage",
                {"bars": "charts:keywords", "effects": "charts:effects"},
            ),
            Entry(
                "changing-words",
                "changing:ChangingWords",
                "pages:ChangingPage",
                {"trend": "charts:changing"},
            ),
        ),
        section="Words",
        position=70,
        manual="search#keywords",
    ),
    needs=("frequency",),
    links=(Link("selection", "Keywords", "keywords", parameters={"fdr": "0.05"}),),
    methods="describing:METHODS",
)

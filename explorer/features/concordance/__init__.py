"""Concordance: the lines of a search, their breakdown and their dispersion."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "Concordance",
        (
            Entry(
                "concordance", "explorer.analyses.concordance:Concordance", "pages:ConcordancePage"
            ),
            Entry(
                "breakdown",
                "breakdown:Breakdown",
                "distribution_pages:BreakdownPage",
                {"bars": "charts:breakdown", "trend": "charts:breakdown"},
            ),
            Entry(
                "dispersion",
                "dispersion:HitPlaces",
                "distribution_pages:PlotPage",
                {"plot": "charts:barcode"},
            ),
        ),
        section="Words",
        position=50,
        manual="search",
    ),
    methods="describing:METHODS",
)

"""Overview: a corpus's size and vocabulary, its groups, its languages and its duplicates."""

from explorer.declaration import Entry, Feature, Link, Panel

FEATURE = Feature(
    Panel(
        "Overview",
        (
            Entry(
                "statistics",
                "statistics:Statistics",
                "pages:SummaryPage",
                {"zipf": "charts:zipf", "growth": "charts:growth", "coverage": "charts:coverage"},
            ),
            Entry(
                "compare-groups",
                "groups:CompareGroups",
                "pages:GroupsPage",
                {"bars": "charts:groups", "trend": "charts:groups"},
            ),
            Entry("languages", "languages:Languages", "languages_page:LanguagesPage"),
            Entry("duplicates", "duplicates:Duplicates", "report_page:ReportPage"),
        ),
        section="Corpus",
        position=10,
        manual="window#panels",
    ),
    needs=("documents", "frequency"),
    links=(Link("import notes", "Import report", "duplicates"),),
    methods="describing:METHODS",
)

"""Frequency: lists of words and n-grams, in two scopes and by a field."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "Frequency",
        (
            Entry(
                "frequency",
                "analysis:Frequency",
                "pages:FrequencyPage",
                {"bars": "charts:frequency"},
            ),
            Entry(
                "compare-frequencies",
                "two_scopes:CompareFrequencies",
                "pages:TwoScopesPage",
                {"bars": "charts:two_scopes"},
            ),
            Entry(
                "conditional-frequency",
                "by_field:ConditionalFrequency",
                "pages:ByFieldPage",
                {
                    "heat-map": "charts:conditional",
                    "trend": "charts:conditional",
                    "intervals": "charts:conditional",
                },
            ),
        ),
        section="Words",
        position=40,
        manual="window#panels",
    ),
    methods="describing:METHODS",
)

"""Topics: fitting topic models, reading them and judging them."""

from explorer.declaration import Entry, Feature, Panel
from explorer.features.documents import SHARE_CHARTS

FEATURE = Feature(
    Panel(
        "Topics",
        (
            Entry(
                "topics",
                "analysis:Topics",
                "pages:TopicsPage",
                {"words": "charts:words", "shares": "charts:shares", "map": "charts:places"},
            ),
            Entry(
                "topic-prevalence",
                "prevalence:Prevalence",
                "pages:PrevalencePage",
                SHARE_CHARTS,
            ),
            Entry(
                "topics-of-text",
                "analysis:Inference",
                "pages:InferencePage",
                {"bars": "charts:mixture"},
            ),
            Entry(
                "topic-sweep",
                "quality:TopicSweep",
                "pages:TopicSweepPage",
                {"coherence": "charts:sweep", "perplexity": "charts:sweep"},
            ),
            Entry(
                "compare-topics",
                "quality:Alignment",
                "pages:AlignmentPage",
                {"heat-map": "charts:alignment"},
            ),
        ),
        section="Models",
        position=150,
        manual="topics",
    ),
    needs=("documents", "search"),
    methods="describing:METHODS",
)

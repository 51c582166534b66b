"""Language: n-gram and neural language models, prediction and perplexity."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "Language",
        (
            Entry(
                "language-model",
                "scores:LanguageModel",
                "pages:ScorePage",
                {"surprisal": "charts:surprisal"},
            ),
            Entry(
                "next-word",
                "predictions:NextWord",
                "pages:PredictPage",
                {"bars": "charts:next_words"},
            ),
            Entry(
                "bigram-table",
                "predictions:Bigrams",
                "pages:BigramsPage",
                {"heat-map": "charts:bigrams"},
            ),
            Entry("surprising-sentences", "surprise:Surprise", "held_out_pages:SurprisePage"),
            Entry(
                "perplexity",
                "perplexity:Perplexity",
                "held_out_pages:PerplexityPage",
                {"curves": "charts:by_order"},
            ),
            Entry(
                "cross-perplexity",
                "perplexity:CrossPerplexity",
                "held_out_pages:AcrossGroupsPage",
                {"heat-map": "charts:across_groups"},
            ),
        ),
        section="Models",
        position=180,
        manual="language",
    ),
    needs=("documents",),
    methods="describing:METHODS",
)

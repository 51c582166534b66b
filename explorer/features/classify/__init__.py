"""Classify: training classifiers, explaining them and using them."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "Classify",
        (
            Entry(
                "classify",
                "analysis:Classify",
                "pages:ClassifyPage",
                {
                    "confusion": "charts:confusion",
                    "classes": "charts:per_class",
                    "curves": "charts:precision_recall",
                },
            ),
            Entry(
                "class-features",
                "class_features:ClassFeatures",
                "pages:FeaturesPage",
                {"bars": "charts:features"},
            ),
            Entry(
                "predict", "predictions:Predict", "pages:PredictionsPage", {"bars": "charts:typed"}
            ),
            Entry(
                "compare-classifiers",
                "model_selection:CompareClassifiers",
                "tuning_pages:ModelsPage",
                {"bars": "charts:models"},
            ),
            Entry(
                "learning-curve",
                "model_selection:LearningCurve",
                "tuning_pages:LearningPage",
                {"curve": "charts:learning"},
            ),
            Entry(
                "tune-classifier",
                "model_selection:Tuning",
                "tuning_pages:TuningPage",
                {"trials": "charts:trials"},
            ),
            Entry(
                "network",
                "curves:NetworkCurves",
                "tuning_pages:NetworkPage",
                {
                    "loss": "charts:curves",
                    "accuracy": "charts:curves",
                    "activation": "charts:activation",
                },
            ),
        ),
        section="Models",
        position=170,
        manual="classify",
    ),
    needs=("clusters", "documents", "overview", "search"),
    methods="describing:METHODS",
)

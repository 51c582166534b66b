"""Which charts each analysis has."""

from collections.abc import Callable
from functools import partial

from explorer.analyses.results import Result
from explorer.charts import classifier_charts as classifiers
from explorer.charts import cluster_charts as clusters
from explorer.charts import comparison_charts as comparisons
from explorer.charts import count_charts as counts
from explorer.charts import grammar_charts as grammar
from explorer.charts import language_charts as language
from explorer.charts import search_charts as searches
from explorer.charts import sentence_charts as sentences
from explorer.charts import topic_charts as topics
from explorer.charts import vector_charts as vectors
from explorer.charts.options import View
from explorer.charts.specs import Chart
from explorer.errors import ExplorerError, listing

Maker = Callable[[Result, View], Chart]
CHARTS: dict[str, dict[str, Maker]] = {
    "statistics": {"zipf": counts.zipf, "growth": counts.growth, "coverage": counts.coverage},
    "compare-groups": dict.fromkeys(["bars", "trend"], partial(counts.groups, usual="mattr")),
    "field-values": dict.fromkeys(["bars", "trend"], partial(counts.groups, usual="documents")),
    "frequency": {"bars": counts.frequency},
    "compare-frequencies": {"bars": counts.two_scopes},
    "conditional-frequency": dict.fromkeys(["heat-map", "trend"], counts.conditional),
    "breakdown": dict.fromkeys(["bars", "trend"], searches.breakdown),
    "dispersion": {"plot": searches.barcode},
    "collocates": {"bars": searches.collocates},
    "compare-collocates": {"bars": searches.two_words},
    "phrases": {"bars": searches.phrases},
    "keywords": {"bars": searches.keywords},
    "search-accuracy": {"curves": searches.precision_recall},
    "document-matrix": {"heat-map": searches.matrix},
    "tagged-text": {"words": sentences.words},
    "chunking": {"words": sentences.words},
    "dependencies": {"arcs": sentences.arcs},
    "constituents": {"tree": sentences.tree},
    "spans": dict.fromkeys(["spans", "types"], grammar.span_counts),
    "word-sketch": {"relations": grammar.relations, "tags": grammar.tags},
    "annotation-accuracy": {"confusion": grammar.confusion},
    "wordnet": {"bars": grammar.relatives},
    "language-model": {"surprisal": language.surprisal},
    "next-word": {"bars": language.next_words},
    "bigram-table": {"heat-map": language.bigrams},
    "perplexity": {"curves": language.by_order},
    "cross-perplexity": {"heat-map": language.across_groups},
    "clusters": {"sizes": clusters.sizes, "make-up": clusters.make_up},
    "cluster-sweep": dict.fromkeys(["silhouette", "inertia"], clusters.sweep),
    "dendrogram": {"tree": clusters.dendrogram},
    "map": {"map": clusters.maps},
    "compare-maps": {"maps": clusters.maps},
    "cluster-flow": {"flow": comparisons.flow},
    "cluster-overlap": {"heat-map": comparisons.contingency},
    "compare-clusterings": {"matrix": comparisons.matrix},
    "cluster-stability": {"bars": comparisons.stability},
    "compare-trees": {"trees": comparisons.trees},
    "topics": {"words": topics.words, "shares": topics.shares, "map": topics.places},
    "topic-prevalence": dict.fromkeys(["heat-map", "trend"], topics.prevalence),
    "topics-of-text": {"bars": topics.mixture},
    "topic-sweep": dict.fromkeys(["coherence", "perplexity"], topics.sweep),
    "compare-topics": {"heat-map": topics.alignment},
    "word-vectors": {"bars": vectors.neighbours},
    "vector-scores": {"analogies": vectors.analogies},
    "compare-neighbours": dict.fromkeys("ab", vectors.side),
    "word-map": {"map": vectors.word_map},
    "word-axes": {"axes": vectors.axes},
    "vector-kinds": dict.fromkeys(["dense", "co-occurrence", "one-hot"], vectors.kinds),
    "classify": {
        "confusion": classifiers.confusion,
        "classes": classifiers.per_class,
        "curves": classifiers.precision_recall,
    },
    "class-features": {"bars": classifiers.features},
    "predict": {"bars": classifiers.typed},
    "compare-classifiers": {"bars": classifiers.models},
    "learning-curve": {"curve": classifiers.learning},
    "tune-classifier": {"trials": classifiers.trials},
    "network": {
        "loss": classifiers.curves,
        "accuracy": classifiers.curves,
        "activation": classifiers.activation,
    },
}


def chart_of(analysis: str, result: Result, view: View) -> Chart:
    if not (charts := CHARTS.get(analysis)):
        raise ExplorerError(f"{analysis} has no chart. Export it as .csv, .tsv, .xlsx or .json.")
    if view.chart and view.chart not in charts:
        raise ExplorerError(f"There is no chart “{view.chart}”. There are: {listing(charts)}.")
    chart = charts[view.chart or next(iter(charts))](result, view)
    if chart.is_empty:
        raise ExplorerError("There is nothing to draw.")
    return chart

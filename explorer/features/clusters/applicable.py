"""Which settings bear on a clustering, given the others."""

from collections.abc import Mapping
from typing import Any

from explorer.analyses.term_counts import PRUNING
from explorer.features.clusters.methods import WITH_TREES

GROUPING = "How they are grouped"
OF_ALGORITHMS = ("linkage", "starts", "covariance", "leaves")

_ALGORITHMS_WITH = {
    "linkage": ("agglomerative",),
    "starts": ("kmeans", "kmedians"),
    "covariance": ("mixture",),
    "leaves": tuple(WITH_TREES),
}
# Those that say which model to use, once that kind has been chosen; and what goes with another.
_WITH = {name: name for name in ("characters", "embeddings", "topics", "word_vectors")}
_WITH |= {"any_language": "embeddings", "top_by": "top_terms"}


def applies(name: str, values: Mapping[str, Any]) -> bool:
    """Whether changing a parameter would change the result, with a form's other values."""
    if name in _ALGORITHMS_WITH:
        return values["algorithm"] in _ALGORITHMS_WITH[name]
    if name in _WITH:
        return bool(values[_WITH[name]])
    if name in (*PRUNING, "tf", "idf"):
        return not values["topics"] and not (values["word_vectors"] and name == "min_df")
    if name in ("n", "keep_hyphens"):
        return not any(values[other] for other in ("characters", "topics", "word_vectors"))
    if name == "unreduced":
        return not any(values[other] for other in ("embeddings", "topics", "word_vectors"))
    return name != "dimensions" or not values["unreduced"]

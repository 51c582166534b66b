"""The methods of ranked search, as a paper would state them."""

from typing import Any

from explorer.analyses.methods import Describers, saying
from explorer.analyses.results import Result

_BY_MODEL = "the cosine of sentence embeddings (Reimers and Gurevych 2019)"
_RANKINGS = {
    "bm25": "BM25 (Robertson and Zaragoza 2009)",
    "tfidf": "the cosine of TF-IDF vectors (Manning et al. 2008)",
    "lsa": "latent semantic analysis (Deerwester et al. 1990)",
    "jaccard": "the Jaccard similarity of their terms",
    "boolean": "a Boolean query",
    "meaning": _BY_MODEL,
    "hybrid": f"a weighted sum of BM25 (Robertson and Zaragoza 2009) and {_BY_MODEL}",
}


def _search(analysis: Any, result: Result) -> list[str]:
    wanted = analysis.like_document or analysis.query
    return [f"Texts were ranked against “{wanted}” by {_RANKINGS[analysis.ranking]}."]


def _accuracy(analysis: Any, result: Result) -> list[str]:
    rankings = "; ".join(_RANKINGS[name] for name in analysis.ranking)
    return [
        f"Texts were ranked by: {rankings}.",
        "The rankings were scored by precision, recall, MAP and nDCG (Manning et al. 2008).",
    ]


METHODS: Describers = {
    "search": _search,
    "search-accuracy": _accuracy,
    "document-matrix": saying("Terms were counted and weighted (Manning et al. 2008)."),
}

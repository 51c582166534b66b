"""The methods of topic models, as a paper would state them."""

from typing import Any

from explorer.analyses.methods import Describer, Describers, grouped_shares, terms_of
from explorer.analyses.results import Result

MODELS = {
    "lda": "latent Dirichlet allocation (Blei et al. 2003)",
    "plsa": "probabilistic latent semantic analysis (Hofmann 1999)",
    "nmf": "non-negative matrix factorisation (Lee and Seung 1999)",
    "lsa": "latent semantic analysis (Deerwester et al. 1990)",
}
_INFERENCE = {
    "cvb0": "collapsed variational inference (Asuncion et al. 2009)",
    "gibbs": "Gibbs sampling (Griffiths and Steyvers 2004)",
}
_COHERENCE = "Coherence is the mean NPMI of a topic's top ten words (Bouma 2009)."


def _fitted(analysis: Any) -> str:
    how = f", fitted by {_INFERENCE[analysis.inference]}" if analysis.model == "lda" else ""
    if analysis.model == "lda":
        alpha = f"α = {analysis.alpha:g}" if analysis.alpha else "α learnt"
        how += f", with β = {analysis.beta:g} and {alpha}"
    said = f"Topics were found in {terms_of(analysis)}, by {MODELS[analysis.model]}{how}."
    if hasattr(analysis, "k"):
        said += (
            f" Their number was {analysis.k or 'chosen by how well hidden words were predicted'}."
        )
    if analysis.seed_words:
        said += f" Topics were seeded with {'; '.join(f'“{s}”' for s in analysis.seed_words)}."
    return said


def _then(*sentences: str) -> Describer:
    return lambda analysis, result: [_fitted(analysis), *sentences]


def _prevalence(analysis: Any, result: Result) -> list[str]:
    return [_fitted(analysis), *grouped_shares(result)]


METHODS: Describers = {
    "topics": _then(_COHERENCE),
    "topic-prevalence": _prevalence,
    "topics-of-text": _then("The model was applied to a new text."),
    "topic-sweep": _then("Several numbers of topics were compared.", _COHERENCE),
    "compare-topics": _then(
        "Two runs' topics were paired one to one, by the cosine of their words."
    ),
}

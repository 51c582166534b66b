"""The comparison of tokenizers, as a paper would state it."""

from explorer.analyses.methods import Describers, saying

METHODS: Describers = {
    "tokens": saying(
        "A sentence was split and stemmed in several ways, NLTK's among them (Bird et al. 2009)."
    ),
}

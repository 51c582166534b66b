"""The use of WordNet, as a paper would state it."""

from explorer.analyses.methods import Describers, saying

METHODS: Describers = {
    "wordnet": saying(
        "Senses and related words were taken from WordNet (Miller 1995), and counted."
    ),
}

"""Tokens: a sentence under each tokenizer and stemmer."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "Tokens",
        (Entry("tokens", "analysis:Tokens", "pages:TokensPage"),),
        section="Words",
        position=80,
        manual="words",
    ),
    methods="describing:METHODS",
)

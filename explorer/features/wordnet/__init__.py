"""WordNet: a word's senses and relatives, counted in the scope."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "WordNet",
        (Entry("wordnet", "analysis:WordNet", "pages:WordNetPage", {"bars": "charts:relatives"}),),
        section="Grammar",
        position=110,
        manual="grammar#counting",
    ),
    methods="describing:METHODS",
)

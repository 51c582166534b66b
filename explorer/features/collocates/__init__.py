"""Collocates: the words near a word, two words compared, and fixed phrases."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "Collocates",
        (
            Entry(
                "collocates",
                "analysis:Collocates",
                "pages:CollocatesPage",
                {"bars": "charts:collocates"},
            ),
            Entry(
                "compare-collocates",
                "two_words:CompareCollocates",
                "pages:TwoWordsPage",
                {"bars": "charts:two_words"},
            ),
            Entry("phrases", "phrases:Phrases", "pages:PhrasesPage", {"bars": "charts:phrases"}),
        ),
        section="Words",
        position=60,
        manual="search#collocates",
    ),
    needs=("frequency",),
    methods="describing:METHODS",
)

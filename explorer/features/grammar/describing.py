"""The methods of tags, parses and word sketches, as a paper would state them."""

from explorer.analyses.methods import SCORE_SOURCES, Describers, saying

METHODS: Describers = {
    "tagged-text": saying("A text was shown with its parts of speech."),
    "dependencies": saying("A sentence was drawn with its dependency parse."),
    "constituents": saying("A sentence was drawn as a tree of constituents."),
    "chunking": saying("Chunks were found by a grammar over tags, with NLTK (Bird et al. 2009)."),
    "annotations": saying("Each token was listed with its annotation."),
    "word-sketch": saying(
        "A word's partners in each dependency relation were listed as a word sketch "
        f"(Kilgarriff et al. 2004), and scored by {SCORE_SOURCES['log_dice']}."
    ),
    "sketch-difference": saying(
        "Two words' sketches (Kilgarriff et al. 2004) were compared: in each dependency relation, "
        f"their partners were ordered by the difference in {SCORE_SOURCES['log_dice']}."
    ),
    "spans": saying("Entities or chunks were counted by their text and type."),
    "annotation-accuracy": saying(
        "A spaCy model (Honnibal et al. 2020) was scored against the source's own annotation, on "
        "the source's tokens."
    ),
}

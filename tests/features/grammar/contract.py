from explorer import open_corpus
from tests.features.cases import Case


def annotated(corpus, folder, **parts):
    corpus.annotate()
    return corpus


def as_treebank(corpus, folder, **parts):
    annotated(corpus, folder).export(folder / "town.conllu")
    return open_corpus(folder / "town.conllu", language="en")


CASES = {
    "tagged-text": Case(
        {"spans": "chunk", "tagset": "tag"}, without_words={"tokens": 2}, fixtures=("english",)
    ),
    "dependencies": Case(
        {"text": "-- It's $5, isn't it?"}, without_words={"tokens": 2}, fixtures=("english",)
    ),
    "constituents": Case(
        {"trees_from": "dependencies", "sentence": 2},
        without_words={"nodes": 5, "tree": 1},
        fixtures=("english",),
    ),
    "chunking": Case(
        {"grammar": "NP: {<DT>?<NN.*>+}\nPP: {<IN><NP>}"},
        without_words={"tokens": 2},
        fixtures=("english",),
    ),
    "annotations": Case(
        {"model": "en_core_web_sm"}, without_words={"tokens": 5}, fixtures=("english",)
    ),
    "word-sketch": Case(
        {"word": "wall", "pos": "NOUN"},
        without_words="no attribute",
        when_empty="no attribute",
        fixtures=("english",),
        prepare=annotated,
    ),
    "sketch-difference": Case(
        {"word": "wall", "other": "harbour"},
        without_words="no attribute",
        when_empty="no attribute",
        fixtures=("english",),
        prepare=annotated,
    ),
    "spans": Case(
        {"layer": "chunk"},
        without_words="no attribute",
        when_empty="no attribute",
        fixtures=("english",),
        prepare=annotated,
    ),
    "annotation-accuracy": Case(
        {"confuse": "tag"},
        without_words="no tags of its own",
        when_empty="no tags of its own",
        fixtures=("english",),
        prepare=as_treebank,
    ),
}

import numpy as np
import pytest

from explorer import open_corpus
from explorer.algorithms.language.text import Text
from explorer.features.language.model import Training
from tests.support import column


@pytest.mark.parametrize("order", [1, 3])
@pytest.mark.parametrize("no_boundaries", [False, True])
def test_it_is_a_distribution_and_the_mixture_is_of_its_two_parts(town, order, no_boundaries):
    asked = {"order": order, "no_boundaries": no_boundaries, "sentence": ["the sea wall zzz"]}
    answers = {
        s: town.run("language-model", smoothing=s, **asked)
        for s in ("neural", "kneser-ney", "neural-mix")
    }
    alone, ngrams, mixed = (each["words"].numbers("probability") for each in answers.values())
    answer = answers["neural-mix"]
    trained = answer.request.analysis.loaded(answer.request.subcorpus(answer.runner), answer.runner)
    model = trained.model
    assert mixed == pytest.approx(model.share * alone + (1 - model.share) * ngrams)
    ids = trained.symbols(Text.of([np.array([5, 9, 7])])).ids
    for place in range(1, len(ids)):
        shares = model.following(ids[:place])[0]
        assert shares.sum() == pytest.approx(1)
        assert shares[ids[place]] == pytest.approx(
            model.score(Text.of([ids])).probabilities[place], rel=1e-4
        )
    assert (
        Training(smoothing="neural", order=order, no_boundaries=no_boundaries).training()
        == answer.request.analysis.training()
    )


def test_it_learns_classes_of_words_and_its_embeddings_show_them(themes):
    corpus = open_corpus(themes)
    table = corpus.run("perplexity", methods=["kneser-ney", "neural"], most_order=2)
    _, ngrams, unigram, bigram = column(table["perplexity"], "perplexity")
    assert bigram < ngrams < unigram
    near = corpus.run("word-vectors", model="neural", word="boat", dimensions=4)
    assert set(column(near["neighbours"], "word")[:3]) < {
        "harbour",
        "sail",
        "anchor",
        "tide",
        "wave",
        "mast",
        "gull",
    }

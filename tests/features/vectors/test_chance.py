import numpy as np
import pytest

from explorer.charts.catalogue import chart_of
from explorer.charts.options import View
from tests.bursty import WORDS


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_map_of_shuffled_words_is_called_chance(corpus_of, is_shuffled):
    random = np.random.default_rng(1)
    words = np.array([random.choice(WORDS[n % 10 * 8 :][:8], 30) for n in range(200)])
    words = random.permutation(words.ravel()).reshape(words.shape) if is_shuffled else words
    answer = corpus_of(*map(" ".join, words)).run("word-map", method="pca")
    assert answer["summary"].value("above_chance", 0) is not is_shuffled
    caption = chart_of("word-map", answer.result, View()).caption
    assert caption.startswith("No better than chance") is is_shuffled

from itertools import product

import numpy as np
import pytest

_WORDS = np.array(["q" + "".join(letters) for letters in product("bcdfghjklm", repeat=3)])


@pytest.fixture
def themed():
    """Makes texts of one theme each, which has twelve words of its own, and the texts' themes."""

    def make(themes, texts, length, noise=0.1):
        random, own = np.random.default_rng(themes), np.arange(texts) % themes
        chances = 1 / np.arange(3, 15)
        words = 12 * own[:, None] + random.choice(12, (texts, length), p=chances / chances.sum())
        stray = random.integers(12 * themes, size=words.shape)
        words = np.where(random.random(words.shape) < noise, stray, words)
        return [" ".join(row) for row in _WORDS[words]], own

    return make

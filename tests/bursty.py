"""Invented texts whose words come in bursts, as real ones do."""

import itertools

import numpy as np

WORDS = ["".join(letters) for letters in itertools.product("bdgkpt", "aeiou", "lmnr", "aiu")]


def bursty_texts(count, length=150, seed=1, planted=lambda number: {}):
    """All from one source, but for the words that `planted` gives a text, with their rates."""
    random, texts = np.random.default_rng(seed), []
    for number in range(count):
        shares = random.gamma(0.3, 1 / np.arange(1, len(WORDS) + 1))
        size = int(random.integers(length // 2, length * 3 // 2))
        words = list(random.choice(WORDS, size, p=shares / shares.sum()))
        words += [
            w for w, rate in planted(number).items() for _ in range(random.poisson(rate * size))
        ]
        texts.append(" ".join(random.permutation(words)))
    return texts

"""Stemmers, which run once over a vocabulary and never over the text."""

from typing import Any

from explorer.algorithms.strings import Strings, strings
from explorer.corpus.languages import language_name
from explorer.errors import ExplorerError

STEMMERS = {"snowball": "Snowball", "porter": "Porter", "lancaster": "Lancaster"}


def _algorithm(stemmer: str, language: str) -> Any:
    import Stemmer

    try:
        return Stemmer.Stemmer(
            "porter" if stemmer == "porter" else {"nn": "no"}.get(language, language), 0
        )
    except KeyError:
        return None


def has_stemmer(stemmer: str, language: str) -> bool:
    """Whether the stemmer can be used for the language; Lancaster is allowed for any."""
    return stemmer == "lancaster" or _algorithm(stemmer, language) is not None


def stem_all(words: Strings, stemmer: str, language: str) -> Strings:
    """Porter and Lancaster are for English; Snowball follows the language."""
    values = words.to_pylist()
    if stemmer == "lancaster":
        from nltk.stem import LancasterStemmer

        stems = list(map(LancasterStemmer().stem, values))
    elif (algorithm := _algorithm(stemmer, language)) is not None:
        stems = algorithm.stemWords(values)
    else:
        raise ExplorerError(
            f"There is no Snowball stemmer for {language_name(language)}. "
            "Count words instead, or change the corpus's language if it is wrong."
        )
    # Porter takes the word "s" down to nothing.
    return strings(stem or word for stem, word in zip(stems, values, strict=True))

"""The parameters that say what is counted, shared by every analysis of words."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, among, strings
from explorer.analyses.base import Analysis
from explorer.corpus.clitics import is_clitic
from explorer.corpus.folding import fold_all
from explorer.corpus.index import Index
from explorer.corpus.input import Input
from explorer.corpus.languages import language_name, language_names
from explorer.corpus.query import item_labels
from explorer.corpus.stemmers import STEMMERS
from explorer.corpus.stoplists import stop_list
from explorer.errors import ExplorerError
from explorer.parameters import Choice, NameOrFile, Switch, parameter

ATTRIBUTES = {"norm": "Words", "stem": "Stems", "word": "Forms as written"}


@dataclass(frozen=True, kw_only=True)
class Matching(Analysis):
    attribute: str = parameter(
        "norm",
        Choice(ATTRIBUTES),
        "Count",
        "Words are lower-cased, and variants of one character count as the same.",
    )
    stemmer: str = parameter(
        "snowball",
        Choice(STEMMERS),
        "Stemmer",
        "Snowball follows the corpus's language. Porter and Lancaster are for English.",
    )
    keep_case: bool = parameter(False, Switch(), "Keep case", "Tell The from the.")

    @property
    def form(self) -> str:
        """The name by which the index knows the attribute."""
        if self.attribute == "stem":
            return self.stemmer
        return "cased" if self.attribute == "norm" and self.keep_case else self.attribute

    @property
    def is_quick(self) -> bool:
        return self.form != "lancaster"  # NLTK takes seconds to load

    def convention(self) -> str:
        names = {"norm": "Lower-cased words", "cased": "Words, keeping case"}
        return (names | {"word": ATTRIBUTES["word"]}).get(self.form) or (
            f"{STEMMERS[self.stemmer]} stems"
        )


@dataclass(frozen=True, kw_only=True)
class Counting(Matching):
    punctuation: bool = parameter(
        False, Switch(), "Count punctuation", "Count every token as a word, in totals too."
    )

    def counted_ids(self, index: Index) -> Ints:
        """For each token as written, its number in the attribute, or -1 if it is not counted."""
        of_word = index.attribute(self.form).of_word
        return of_word if self.punctuation else np.where(index.is_word, of_word, np.int32(-1))

    def sizes(self, input: Input) -> Ints:
        return input.token_counts() if self.punctuation else input.word_counts()

    @property
    def is_indexed(self) -> bool:
        """Whether the index already holds each document's counts."""
        return self.form == "norm" and not self.punctuation

    def convention(self) -> str:
        return f"{super().convention()}, {'with' if self.punctuation else 'without'} punctuation."


@dataclass(frozen=True, kw_only=True)
class Stopping(Counting):
    stopwords: str = parameter(
        "",
        NameOrFile(),
        "Stop list",
        "Hides rows and changes no total: a language's code, or a file with a word on each line.",
    )

    def _entries(self) -> list[str]:
        if self.stopwords in language_names():
            return stop_list(self.stopwords)
        if not Path(self.stopwords).is_file():
            raise ExplorerError(
                f"The stop list {self.stopwords} is neither a file nor a language's code."
            )
        from explorer.formats.decoding import decode

        lines = decode(Path(self.stopwords).read_bytes()).splitlines()
        return [entry for line in lines if not line.startswith("# ") for entry in line.split()]

    def stopped_labels(self, index: Index) -> Strings:
        """The items that the stop list hides. Case never saves a word from it."""
        entries = self._entries()
        whole = [entry for entry in entries if is_clitic(entry)]
        rest = "\n".join(entry for entry in entries if not is_clitic(entry))
        words = strings(whole + index.tokenizer.split(rest))
        if self.form not in ("word", "cased"):
            return item_labels(index.values_of(self.form, words))
        vocabulary = index.attribute(self.form).vocabulary
        return item_labels(vocabulary.filter(among(fold_all(vocabulary), fold_all(words))))

    def stop_list_name(self) -> str:
        if self.stopwords in language_names():
            return f"the {language_name(self.stopwords)} stop list"
        return Path(self.stopwords).name

"""The parameters that say what is counted, shared by every analysis of words."""

from pathlib import Path

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, among, strings
from explorer.analyses.base import SharedSettings
from explorer.analyses.columns import ITEM
from explorer.analyses.results import Column
from explorer.corpus.annotation import LAYER_LABELS
from explorer.corpus.clitics import is_clitic
from explorer.corpus.folding import fold_all
from explorer.corpus.index import Index
from explorer.corpus.languages import language_name, language_names
from explorer.corpus.query import item_labels
from explorer.corpus.stemmers import STEMMERS
from explorer.corpus.stoplists import LONG_ENGLISH, stop_list
from explorer.corpus.subcorpus import Subcorpus, TokenReading
from explorer.errors import ExplorerError
from explorer.formats.decoding import decode
from explorer.parameters import Choice, Kind, NameOrFile, Switch, group, parameter

ATTRIBUTES = {"norm": "Words", "stem": "Stems", "word": "Forms as written"} | LAYER_LABELS
_OF_WORDS = ("norm", "stem", "word", "lemma", "model_lemma")


class AttributeName(Kind):
    """Which ones there are depends on the corpus."""

    metavar = "NAME"


def stop_words(name: str, index: Index) -> Strings:
    """A language's list or a file's, split into tokens as the text is."""
    if name in (*language_names(), LONG_ENGLISH):
        entries = stop_list(name)
    elif Path(name).is_file():
        lines = decode(Path(name).read_bytes()).splitlines()
        entries = [entry for line in lines if not line.startswith("# ") for entry in line.split()]
    else:
        raise ExplorerError(f"The stop list {name} is neither a file nor a language's code.")
    whole = [entry for entry in entries if is_clitic(entry)]
    return strings(whole + index.tokenizer.split("\n".join(e for e in entries if not is_clitic(e))))


class Forms(SharedSettings):
    """The switches that apply to any attribute, whether it is counted or matched."""

    stemmer: str = parameter(
        "snowball",
        Choice(STEMMERS),
        "Stemmer",
        "Snowball follows the corpus's language. Porter and Lancaster are for English.",
    )
    keep_case: bool = parameter(False, Switch(), "Keep case", "Tell The from the.")
    punctuation: bool = parameter(
        False, Switch(), "Count punctuation", "Count every token as a word, in totals too."
    )

    @property
    def is_quick(self) -> bool:
        return self.stemmer != "lancaster"  # NLTK takes seconds to load

    def form_of(self, attribute: str) -> str:
        """The name by which the index knows the attribute."""
        if attribute == "stem":
            return self.stemmer
        return "cased" if attribute == "norm" and self.keep_case else attribute

    def form_name(self, attribute: str) -> str:
        """How notes describe an attribute under these switches, such as Lower-cased words."""
        if attribute == "stem":
            return f"{STEMMERS[self.stemmer]} stems"
        names = ATTRIBUTES | {"norm": "Lower-cased words", "cased": "Words, keeping case"}
        return names.get(self.form_of(attribute), f"The column {attribute}")

    @staticmethod
    def item_name(attribute: str) -> str:
        """The column heading for one item of an attribute, such as Word or POS tag."""
        return {
            "norm": "Word",
            "word": "Form",
            "pos": "POS tag",
            "dep": "Relation",
            "feats": "Feature set",
        }.get(attribute, attribute.capitalize())

    def counts_every_token_of(self, attribute: str) -> bool:
        """Tags describe punctuation too, so their lists always count it."""
        return self.punctuation or attribute not in _OF_WORDS

    def sizes_of(self, attribute: str, subcorpus: Subcorpus) -> Ints:
        """Each document's tokens if the attribute counts them all, or else its words."""
        return (
            subcorpus.token_counts()
            if self.counts_every_token_of(attribute)
            else subcorpus.word_counts()
        )


class Unit(Forms):
    """What is counted: words, stems, lemmas or tags."""

    attribute: str = parameter(
        "norm",
        AttributeName(),
        "Count",
        "norm is the lower-cased word, word is as written, and stem follows the stemmer. An "
        "annotated corpus may have lemma, pos, tag and dep.",
    )

    @property
    def form(self) -> str:
        """The name of the form that is counted, once the switches are applied."""
        return self.form_of(self.attribute)

    @property
    def counts_every_token(self) -> bool:
        """Whether punctuation is counted as well as words."""
        return self.counts_every_token_of(self.attribute)

    @property
    def is_indexed(self) -> bool:
        """Whether the index already holds each document's counts."""
        return self.form == "norm" and not self.punctuation

    def reading(self, index: Index) -> TokenReading:
        """Each token as its number in the attribute, or -1 if it is not counted."""
        _, of_code, codes = index.attribute(self.form)
        words = None if self.counts_every_token else index.is_word
        if self.form in index.layers:
            return TokenReading(codes, np.append(np.int32(-1), of_code[1:]), words)
        return TokenReading(codes, of_code if words is None else np.where(words, of_code, -1))

    def sizes(self, subcorpus: Subcorpus) -> Ints:
        """Each document's size in tokens or in words, to suit what is counted."""
        return self.sizes_of(self.attribute, subcorpus)

    @property
    def column(self) -> Column:
        """The `item` column, labelled for this unit."""
        return ITEM.called("item", self.item_name(self.attribute))

    def note(self) -> str:
        """A sentence that names the unit and says whether punctuation counts."""
        marks = "with" if self.counts_every_token else "without"
        return f"{self.form_name(self.attribute)}, {marks} punctuation."


class StopList(SharedSettings):
    """The words that a list of counts hides."""

    unit: Unit = group(Unit)
    stopwords: str = parameter(
        "",
        NameOrFile(),
        "Stop list",
        "Hides rows and changes no total: a language's code, or a file with a word on each line.",
    )

    def labels(self, index: Index) -> Strings:
        """The items that the stop list hides. Case never saves a word from it."""
        words = stop_words(self.stopwords, index)
        if self.unit.form not in ("word", "cased") and self.unit.form not in index.layers:
            return item_labels(index.values_of(self.unit.form, words))
        vocabulary = index.attribute(self.unit.form).vocabulary
        return item_labels(vocabulary.filter(among(fold_all(vocabulary), fold_all(words))))

    def notes(self) -> list[str]:
        """A note naming the stop list that hides items, if there is one."""
        is_built_in = self.stopwords in language_names()
        name = (
            f"the {language_name(self.stopwords)} stop list"
            if is_built_in
            else Path(self.stopwords).name
        )
        return [f"Items with a word on {name} are hidden."] if self.stopwords else []

"""Training a language model on a scope, or loading one."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, Ints, descending_order, even_shards
from explorer.algorithms.language import neural, smoothing
from explorer.algorithms.language.counts import Counts, count_ngrams
from explorer.algorithms.language.model import Model, predictable
from explorer.algorithms.language.neural import NeuralModel
from explorer.algorithms.language.text import START, SYMBOLS, UNKNOWN, Text
from explorer.algorithms.strings import Strings, places_in, strings
from explorer.analyses.base import Analysis, Context
from explorer.analyses.language.sentences import FOLDS, Sentences
from explorer.analyses.references import StampedFile
from explorer.analyses.results import Column, Result, Table
from explorer.corpus.clitics import is_clitic
from explorer.corpus.folding import fold_all
from explorer.corpus.index import Index
from explorer.corpus.input import Input
from explorer.corpus.query import item_labels, split_like_text
from explorer.errors import ExplorerError, listing
from explorer.formats.arpa import read_arpa
from explorer.monitor import Monitor
from explorer.parameters import Choice, Decimal, Several, Switch, Whole, parameter

SMOOTHINGS = {
    "kneser-ney": "Kneser-Ney",
    "katz": "Katz backoff",
    "interpolation": "Interpolation",
    "stupid-backoff": "Stupid backoff",
    "add-k": "Add-k",
    "laplace": "Laplace",
    "mle": "Maximum likelihood",
    "neural": "Neural",
    "neural-mix": "Neural with Kneser-Ney",
}
NEURAL = ("neural", "neural-mix")
_NEURAL_WORDS, _MOST_FOR_NEURAL = 10_000, 20_000
_EM_SHARE, _MOST_FOR_EM = 0.1, 300_000


def vocabulary_of(text: Text, norms: Strings, min_count: int, most: int) -> tuple[Strings, Ints]:
    """The symbols and the words that are common enough, and each norm's place among them."""
    parts = (
        np.bincount(text.ids[shard], minlength=len(norms))
        for shard in even_shards(len(text.ids), 1 << 22)
    )
    counts = sum(parts, np.zeros(len(norms), int))
    is_kept = counts >= min_count
    if most:
        is_kept[descending_order(counts)[most:]] = False
    numbers = np.where(is_kept, np.cumsum(is_kept) + len(SYMBOLS) - 1, UNKNOWN).astype(np.int32)
    return pa.concat_arrays([strings(SYMBOLS), norms.filter(is_kept)]), numbers


class Estimating(Analysis):
    """All that a model needs but its order and its kind of smoothing."""

    add: float = parameter(0.01, Decimal(0.000001, 1000, 6), "k", "What add-k adds to each count.")
    penalty: float = parameter(
        0.4, Decimal(0.01, 1), "Backoff factor", "What stupid backoff multiplies by at each step."
    )
    min_count: int = parameter(
        1, Whole(1), "Minimum count", "Rarer words become the unknown symbol."
    )
    top_words: int = parameter(
        0,
        Whole(),
        "Vocabulary",
        f"Keep so many commonest words; 0 is all, or {_NEURAL_WORDS:,} for the neural model.",
    )
    dimensions: int = parameter(
        48, Whole(1, 1000), "Dimensions", "Of the neural model's embeddings."
    )
    hidden: int = parameter(64, Whole(1, 4096), "Hidden units", "Of the neural model.")
    epochs: int = parameter(
        0, Whole(0, 1000), "Epochs", "Of the neural model; 0 suits the text's size."
    )
    no_boundaries: bool = parameter(
        False, Switch(), "No start and end symbols", "As in many textbook exercises."
    )

    def vocabulary(self, text: Text, norms: Strings, *methods: str) -> tuple[Strings, Ints]:
        usual = _NEURAL_WORDS * any(method in NEURAL for method in methods)
        return vocabulary_of(text, norms, self.min_count, self.top_words or usual)

    def neural(self, text: Text, counts: Counts, order: int, monitor: Monitor) -> NeuralModel:
        """The network does not see the few sentences on which its share is fitted."""
        ranks = np.random.default_rng(self.seed).permutation(text.sentences) + 1
        held = ranks <= text.sentences * min(_EM_SHARE, _MOST_FOR_NEURAL / max(len(text.ids), 1))
        rest = text.where(~held)
        ngrams = self.smoothed(
            count_ngrams(rest, counts.size, order, monitor), "kneser-ney", None, []
        )
        network = neural.network_for(counts.size, order, self.dimensions, self.hidden, self.seed)
        share = neural.train(network, rest, text.where(held), ngrams, self.epochs, monitor)
        return NeuralModel.mixing(self.smoothed(counts, "kneser-ney", None, []), network, share)

    def symbols(self, text: Text, numbers: Ints | None = None) -> Text:
        own = text if numbers is None else Text(numbers[text.ids], text.bounds)
        return own if self.no_boundaries else own.framed()

    def fitted_weights(self, text: Text, size: int, order: int, monitor: Monitor) -> Floats:
        """On a tenth of the sentences, by the counts of the others."""
        ranks = np.random.default_rng(self.seed).permutation(text.sentences)
        held = ranks < text.sentences * min(_EM_SHARE, _MOST_FOR_EM / max(len(text.ids), 1))
        counts = count_ngrams(text.where(~held), size, order, monitor)
        model = Model.of(
            counts, smoothing.unsmoothed(counts), framed=not self.no_boundaries, added=0
        )
        test, rows = text.where(held), []
        for n in range(1, order + 1):
            scored = replace(model, keys=model.keys[:n]).score(test)
            is_usable = (scored.totals > 0) & (scored.available == n)
            rows.append(np.where(is_usable, scored.probabilities, np.nan)[test.ids != START])
        monitor.progress("Fitting the weights")
        return smoothing.fitted_weights(np.array(rows), 1 / model.outcomes)

    def smoothed(
        self, counts: Counts, method: str, weights: Floats | None, notes: list[str]
    ) -> Model:
        """`weights` are those of interpolation, with the uniform distribution's first."""
        framed, fixed = not self.no_boundaries, list[int]()
        outcomes = predictable(counts.size, framed=framed)
        settings: dict[str, Any] = {"framed": framed}
        if weights is not None:
            levels = smoothing.interpolation(counts, outcomes, smoothing.own_shares(weights))
            shares = ", ".join(f"{weight:.3f}" for weight in weights / weights.sum())
            notes.append(f"Weights, from the uniform distribution up: {shares}.")
        elif method in ("kneser-ney", "katz"):
            levels = (smoothing.katz if method == "katz" else smoothing.kneser_ney)(
                counts, outcomes, fixed
            )
        else:
            levels, added = (
                smoothing.unsmoothed(counts),
                {"mle": 0, "laplace": 1, "add-k": self.add},
            )
            settings |= {"added": added[method]} if method in added else {"penalty": self.penalty}
        model = Model.of(counts, levels, **settings)
        if fixed:
            notes.append(
                f"Too little text to estimate discounts at order {listing(map(str, fixed))}."
            )
        return model


class Smoothing(Estimating):
    order: int = parameter(3, Whole(1, 6), "Order", "The symbols in an n-gram.")
    smoothing: str = parameter(
        "kneser-ney", Choice(SMOOTHINGS), "Smoothing", "How unseen n-grams get a probability."
    )
    weight: tuple[float, ...] = parameter(
        (),
        Several(Decimal(0, 10**6)),
        "Weights",
        "For interpolation, one for each order from 1, perhaps after one for the uniform "
        "distribution. By default, fitted by EM.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        is_fitting = len(self.weight) - self.order in (0, 1) and sum(self.weight) > 0
        if self.weight and self.smoothing == "interpolation" and not is_fitting:
            raise ExplorerError(
                f"Order {self.order} takes {self.order} weights, or {self.order + 1} with the "
                "uniform distribution's first, and not all can be 0."
            )

    def trained(self, text: Text, size: int, notes: list[str], monitor: Monitor) -> Model:
        weights = None
        if self.smoothing == "interpolation":
            given = np.array([0, *self.weight][-self.order - 1 :], np.float64)
            weights = given if self.weight else self.fitted_weights(text, size, self.order, monitor)
        counts = count_ngrams(text, size, self.order, monitor)
        monitor.progress("Smoothing")
        if (longest := sum(len(keys) > 0 for keys in counts.keys)) < self.order:
            notes.append(f"No sentence has an n-gram of more than {longest} symbols.")
        if self.smoothing in NEURAL:
            mixed = self.neural(text, counts, self.order, monitor)
            return replace(mixed, share=1.0) if self.smoothing == "neural" else mixed
        return self.smoothed(counts, self.smoothing, weights, notes)

    @property
    def model_name(self) -> str:
        return f"{SMOOTHINGS[self.smoothing]}, order {self.order}"


class Trained:
    """A model with its vocabulary."""

    def __init__(self, result: Result, asked: Smoothing) -> None:
        settings, self.notes = result.facts["settings"], result.notes
        self.words: Strings = result["vocabulary"].column("word")
        self.name = str(result.facts["name"] or asked.model_name)
        if "share" in settings and asked.smoothing == "neural":
            settings = settings | {"share": 1.0}
        elif "share" in settings:
            self.notes += (f"The network's share is {settings['share']:.3f}.",)
        self.notes = (f"{self.name}.", *self.notes)
        self.model = (NeuralModel if "share" in settings else Model).stored(result.arrays, settings)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: n for n, word in enumerate(self.words.to_pylist()) if n >= len(SYMBOLS)}

    def _spellings(self, tokens: Strings) -> list[Strings]:
        """A model from a file may keep case, or be in capitals."""
        norms = item_labels(fold_all(tokens))
        return [norms] if self.model.counts else [tokens, norms, pc.utf8_upper(norms)]

    def numbers(self, tokens: Strings) -> Ints:
        """For a corpus's vocabulary."""
        numbers = np.zeros(len(tokens), np.int32)
        for spelt in reversed(self._spellings(tokens)):
            places = places_in(spelt, self.words[len(SYMBOLS) :])
            numbers = np.where(places >= 0, places + len(SYMBOLS), numbers)
        return numbers

    def typed(self, lines: tuple[str, ...], index: Index) -> tuple[Text, Strings]:
        """Each line as one sentence, and its tokens as written."""
        sentences = [_tokens_of(line, index) for line in lines]
        tokens = strings(token for sentence in sentences for token in sentence)
        spellings = zip(*(spelt.to_pylist() for spelt in self._spellings(tokens)), strict=True)
        ids = [next(filter(None, map(self._numbers.get, own)), UNKNOWN) for own in spellings]
        bounds = np.cumsum([0, *map(len, sentences)])
        return Text(np.array(ids, np.int32), bounds), tokens

    def symbols(self, text: Text) -> Text:
        return text.framed() if self.model.framed else text


def _tokens_of(line: str, index: Index) -> list[str]:
    """As the corpus's own, which may have come with the source."""
    chunks = line.split()
    if index.annotated.any() or any(map(is_clitic, chunks)):
        return [token for chunk in chunks for token in split_like_text(index, chunk)]
    return index.tokenizer.split(line)


_recent: dict[object, Trained] = {}


class Modelled(Smoothing):
    arpa: str = parameter("", StampedFile(), "ARPA file", "Use this model, and train none.")

    def training(self) -> "Training":
        """A seed bears only on the fitting of weights, so a new one need not train again."""
        is_fitted = self.smoothing == "interpolation" and not self.weight
        if self.arpa:
            return Training(arpa=self.arpa)
        if self.smoothing in NEURAL:
            return Training.like(self, smoothing="neural-mix")
        return Training.like(self, seed=self.seed if is_fitted else 1)

    def loaded(self, input: Input, context: Context, training: "Training | None" = None) -> Trained:
        """A worker keeps the last one, so that a keystroke loads nothing."""
        result = context.result(training or self.training(), input)
        key = result.stored_at, self.smoothing
        if result.stored_at is None or key not in _recent:
            _recent.clear()
            _recent[key] = Trained(result, self)
        return _recent[key]


class Training(Modelled):
    """Arrays: those of a `Model`."""

    name = "language-training"

    fold: int = parameter(0, Whole(0, FOLDS), "Fold", "Leave this one out.")

    @property
    def is_quick(self) -> bool:
        return False

    def _text(self, input: Input, context: Context) -> tuple[Text, Strings]:
        sentences = Sentences.of(input, context)
        text = sentences.text
        if self.fold:
            text = text.where(sentences.folds(self.seed)[0] != self.fold)
        if len(input) and not len(text.ids):
            raise ExplorerError(
                "There is too little text to leave any out."
                if len(sentences.text.ids)
                else "The scope has no words to train on."
            )
        words, numbers = self.vocabulary(text, sentences.norms, self.smoothing)
        return self.symbols(text, numbers), words

    def compute(self, input: Input, context: Context) -> Result:
        notes: list[str] = []
        if self.arpa:
            model, words = read_arpa(Path(self.arpa), context)
            name = f"{Path(self.arpa).name}, order {model.order}"
        else:
            text, words = self._text(input, context)
            model, name = self.trained(text, len(words), notes, context), ""
            notes.append(
                f"Trained on {model.totals[0][0]:,} symbols, with {model.outcomes:,} to predict."
            )
        facts = {"settings": model.settings(), "name": name}
        vocabulary = Table({Column("word", "Word"): words})
        return Result({"vocabulary": vocabulary}, tuple(notes), facts, model.arrays())

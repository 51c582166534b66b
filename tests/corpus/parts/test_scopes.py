"""Scopes, units and groups of parts, against a model that knows where each word stands."""

from collections import Counter
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple

import pytest

from tests.support import counts

WORDS = ["owl", "hen", "fox", "bee", "elk"]
SPEAKERS = ["ann", "bob", "cy"]


class Word(NamedTuple):
    text: str
    document: int
    year: int
    chapter: int | None
    turn: int | None
    speaker: str | None


def invented(random):
    """Turns are in braces, after their speaker. Chapters start at §, even inside a turn."""
    texts, words = [], []
    for document in range(5):
        pieces, chapter, turns = [], None, 0
        for _ in range(random.randint(1, 7)):
            speaker = random.choice([*SPEAKERS, None])
            turns += bool(speaker)
            if speaker:
                pieces.append(speaker + " {")
                words.append(Word(speaker, document, 2000 + document % 2, chapter, None, None))
            for text in random.choices(WORDS, k=random.randint(1, 5)):
                if random.random() < 0.12:
                    chapter = (chapter or 0) + 1
                    pieces.append("§")
                pieces.append(text)
                turn = turns if speaker else None
                words.append(Word(text, document, 2000 + document % 2, chapter, turn, speaker))
            pieces += ["}"] if speaker else []
        texts.append(" ".join(pieces))
    return texts, words


def scope_of(random, depth=2):
    if depth and random.random() < 0.7:
        (a, holds_a), (b, holds_b) = scope_of(random, depth - 1), scope_of(random, depth - 1)
        return random.choice(
            [
                (f"({a}) and ({b})", lambda w: holds_a(w) and holds_b(w)),
                (f"({a}) or ({b})", lambda w: holds_a(w) or holds_b(w)),
                (f"not ({a})", lambda w: not holds_a(w)),
            ]
        )
    speaker = random.choice(SPEAKERS)
    return random.choice(
        [
            (f"turn.speaker = {speaker}", lambda w: w.speaker == speaker),
            ("turn.speaker is missing", lambda w: w.speaker is None),
            ("turn.number > 2", lambda w: (w.turn or 0) > 2),
            ("inside part", lambda w: w.chapter is not None),
            ("part.number = 1", lambda w: w.chapter == 1),
            ("year = 2001", lambda w: w.year == 2001),
        ]
    )


UNITS = {
    "": lambda w: w.document,
    "turn": lambda w: w.turn and (w.document, w.turn),
    "part": lambda w: w.chapter and (w.document, w.chapter),
    "turn.speaker": lambda w: w.speaker,
    "year": lambda w: w.year,
}


@pytest.fixture(params=range(6))
def invention(request, corpus_of):
    texts, words = invented(random := Random(request.param))
    corpus = corpus_of(*texts, year=[2000 + n % 2 for n in range(len(texts))])
    corpus.define_parts("turn", matches=r"(?<=(?P<speaker>\w+) )\{[^}]*\}")
    corpus.define_parts("part", starts="§")
    return corpus, words, random


def rows(corpus, analysis, table, **options):
    return corpus.run(analysis, **options)[table].rows()


@pytest.mark.parametrize("per", UNITS)
def test_counts_ranges_and_the_rest(invention, per):
    corpus, words, random = invention
    words = [word for word in words if UNITS[per](word) is not None]
    for scope, holds in (scope_of(random) for _ in range(8)):
        inside = list(filter(holds, words))
        found = rows(corpus, "frequency", "frequency", where=scope, per=per)
        assert {row["item"]: row["count"] for row in found} == Counter(w.text for w in inside)
        ranges = Counter(text for text, _ in {(w.text, UNITS[per](w)) for w in inside})
        assert {row["item"]: row["range"] for row in found} == ranges
        if inside and len(inside) < len(words):
            sides = rows(corpus, "compare-frequencies", "frequency", where=scope, per=per)
            rest = Counter(word.text for word in words if not holds(word))
            assert {row["item"]: row["count_b"] for row in sides if row["count_b"]} == rest


@pytest.mark.parametrize("per", ["", "turn", "part", "turn.speaker"])
def test_no_window_crosses_an_edge(invention, per):
    corpus, words, random = invention
    for scope, holds in (scope_of(random) for _ in range(8)):

        def stretch(word, holds=holds):
            unit = UNITS[per](word)
            turn = word.turn if per == "turn.speaker" else None
            return (word.document, unit, turn) if holds(word) and unit is not None else None

        runs = [[w.text for w in run] for key, run in groupby(words, stretch) if key]
        expected = Counter(b for run in runs for a, b in pairwise(run) if a == "owl")
        options = {"query": "owl", "left": 0, "right": 1, "min_count": 1}
        found = rows(corpus, "collocates", "collocates", where=scope, per=per, **options)
        assert {row["item"]: row["count"] for row in found} == expected


def test_an_attribute_groups_the_text_of_any_unit(invention):
    corpus, words, random = invention
    for scope, holds in (scope_of(random) for _ in range(6)):
        inside = list(filter(holds, words))
        sizes = Counter(word.speaker for word in inside)
        owls = Counter(word.speaker for word in inside if word.text == "owl")
        values = rows(corpus, "field-values", "groups", where=scope, field="turn.speaker")
        assert {row["group"]: row["words"] for row in values if row["words"]} == sizes
        for row in (row for row in values if row["group"] and row["words"]):
            narrower = f"({scope}) and turn.speaker = {row['group']}"
            assert row["documents"] == corpus.count(narrower)
        shares = rows(corpus, "breakdown", "breakdown", where=scope, query="owl", by="turn.speaker")
        assert {row["item"]: row["hits"] for row in shares if row["hits"]} == owls
        options = {"query": "owl", "show": ["turn.speaker"], "sort": ["turn.speaker"]}
        lines = rows(corpus, "concordance", "lines", where=scope, **options)
        assert [row["turn.speaker"] for row in lines] == sorted(
            owls.elements(), key=lambda name: name or "z"
        )


def test_cql_names_parts_and_their_attributes(invention):
    corpus, words, random = invention
    for scope, holds in (scope_of(random) for _ in range(4)):
        query = '"owl" within <turn speaker="ann|cy"/>'
        (found,) = rows(corpus, "concordance", "summary", where=scope, cql=query)
        owls = (w for w in filter(holds, words) if w.text == "owl")
        assert found["hits"] == sum(w.speaker in ("ann", "cy") for w in owls)


def test_a_phrase_does_not_join_the_text_on_both_sides_of_a_gap(corpus_of):
    corpus = corpus_of("<owl hen> fox <bee elk>")
    corpus.define_parts("said", matches=r"(?<=<)[^>]*")
    scope = {"where": "inside said"}
    assert counts(corpus, n=2, **scope) == {"owl hen": 1, "bee elk": 1}
    for search in ({"query": "hen bee"}, {"cql": '"hen" []* "bee"'}, {"regex": r"(?s)hen.*bee"}):
        assert rows(corpus, "concordance", "lines", **search, **scope) == []
    (line,) = rows(corpus, "concordance", "lines", query="hen", **scope)
    assert (line["left"], line["right"]) == ("owl", "")
    assert rows(corpus, "documents", "documents", **scope)[0]["text"] == "owl hen\n\nbee elk"

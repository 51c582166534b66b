"""The matcher against one that tries every way of matching from every start."""

import random

import pytest

from explorer import ExplorerError, open_corpus
from explorer.corpus.cql import matcher
from explorer.corpus.cql.building import TokenChoice, build_cql
from explorer.monitor import Monitor
from explorer.project.snapshots import snapshot
from tests.support import column, write_files

CONDITIONS = {
    "[]": lambda word, tag: True,
    '"a"': lambda word, tag: word == "a",
    '"b|c"': lambda word, tag: word in "bc",
    '"A"%c': lambda word, tag: word in "aA",
    '[tag="X"]': lambda word, tag: tag == "X",
    '[word!="a" & tag="Y"]': lambda word, tag: word != "a" and tag == "Y",
    '[!(word="b" | tag="X")]': lambda word, tag: not (word == "b" or tag == "X"),
}
REPEATS = {"?": (0, 1), "*": (0, 99), "+": (1, 99), "{2}": (2, 2), "{0,3}": (0, 3), "{2,}": (2, 99)}


def random_pattern(chance, depth):
    """Its text, and a function from a region and a set of places to the places after it."""
    kind = (
        chance.choice(["token", "token", "series", "series", "choice", "repeat", "repeat"])
        if depth
        else "token"
    )
    if kind == "token":
        text = chance.choice(list(CONDITIONS))
        return text, lambda r, at: {p + 1 for p in at if p < len(r) and CONDITIONS[text](*r[p][:2])}
    (first, match_first), (second, match_second) = (random_pattern(chance, depth - 1) for _ in "12")
    if kind == "choice":
        return f"({first} | {second})", lambda r, at: match_first(r, at) | match_second(r, at)
    if kind == "series":
        edge = chance.choice(["", "", "", "", "<s>", "</s>"])
        at_edge = {
            "": lambda r, p: True,
            "<s>": lambda r, p: p < len(r) and r[p][2],
            "</s>": lambda r, p: p > 0 and (p == len(r) or r[p][2]),
        }[edge]
        return f"({first} {edge} {second})", lambda r, at: match_second(
            r, {p for p in match_first(r, at) if at_edge(r, p)}
        )
    quantifier = chance.choice(list(REPEATS))
    least, most = REPEATS[quantifier]

    def repeated(region, at):
        reached = set() if least else set(at)
        for times in range(1, min(most, len(region) + least) + 1):
            at = match_first(region, at)
            reached |= at if times >= least else set()
        return reached

    return f"({first}){quantifier}", repeated


def brute_force(regions, match, pick):
    hits, offset = [], 0
    for region in regions:
        for start in range(len(region)):
            if ends := match(region, {start}):
                hit = (offset + start, offset + pick(ends))
                hits += [hit] if all(hit[1] > end for _, end in hits) else []
        offset += len(region)
    return hits


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_brute_force(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(matcher, "SHARD", 1 << chance.choice([2, 20]))

    def sentence():
        return [
            (chance.choice("aabcA"), chance.choice("XY"), not n)
            for n in range(chance.randint(1, 6))
        ]

    documents = [[sentence() for _ in range(chance.randint(0, 3))] for _ in range(9)]
    files = {
        f"{number}.pos": "\n".join(" ".join(f"{w}/{t}" for w, t, _ in s) for s in sentences)
        for number, sentences in enumerate(documents)
    }
    index = snapshot(open_corpus(write_files(tmp_path / "in", files), language="en").ref).index
    regions = {
        "": [[t for s in d for t in s] for d in documents],
        " within s": [s for d in documents for s in d],
    }
    with_hits = 0
    for _ in range(150):
        (text, match), within = random_pattern(chance, 3), chance.choice(list(regions))
        try:
            found = [
                matcher.find_cql(index, text + within, Monitor(1), longest=flag)
                for flag in (False, True)
            ]
        except ExplorerError as error:
            assert "optional" in str(error), text  # noqa: PT017
            continue
        for hits, pick in zip(found, (min, max), strict=True):
            assert list(zip(*hits, strict=True)) == brute_force(regions[within], match, pick), (
                text + within
            )
        with_hits += bool(len(found[0].starts))
    assert with_hits > 60


def matches(corpus, cql, **options):
    return column(corpus.run("concordance", cql=cql, sort="text", **options)["lines"], "match")


@pytest.mark.parametrize(
    ("cql", "expected"),
    [
        (r'"\w+é"', ["Café", "été"]),
        ('"cafe"%cd', ["Café"]),
        ('"?"%l', ["?"]),
        ('[stem="run"] [norm="café"]', ["runs Café"]),
        ('""""', ['"']),
        ("<text> []", ["He"]),
        ('<s> []* "été" []* </s>', ['" été 3.']),
        ('[word="(a*)*b"]', []),
    ],
)
def test_values_flags_and_spans(corpus_of, cql, expected):
    assert matches(corpus_of('He runs Café? " été 3. ' + "a" * 60), cql) == expected


@pytest.mark.parametrize(
    ("cql", "expected"),
    [
        ('<chunk="NP"> []+ </chunk>', ["the fox", "a hen", "it"]),
        ('[tag="NN"] [] within chunk', []),
        ('[] [] within <chunk label="VP"/>', ["has given"]),
        ('"given" <chunk> []+ </chunk>', ["given a hen"]),
    ],
)
def test_chunks_are_spans(tmp_path, cql, expected):
    rows = "the DT B-NP,fox NN I-NP,has V B-VP,given V I-VP,a DT B-NP,hen NN I-NP,it PRP B-NP,. . O"
    source = write_files(tmp_path, {"a.conll": rows.replace(",", "\n")}) / "a.conll"
    assert matches(open_corpus(source), cql) == expected


def test_a_gap_over_a_very_long_document(corpus_of):
    """Trying each start in turn would take some 10¹¹ steps."""
    corpus = corpus_of("a " * 400_000 + "z")
    assert corpus.run("concordance", cql='"a" []* "z"')["summary"].value("hits", 0) == 1


@pytest.mark.parametrize(
    ("cql", "message"),
    [
        ('[word="a"', r'character 10, expected \]:  \[word="a"▶$'),
        ("[word=a]", r"character 7, expected a value in quotes.*▶a\]"),
        ("the fox", "character 1, expected a value in quotes"),
        ('"a" "b', "character 5, this quotation mark is never closed"),
        ('"a" [word="(b"]', "character 6, the pattern is not valid"),
        ('"a)(b"', "not valid"),
        ('"a"{3,1}', "character 4, counts must rise"),
        ('"a" [lemma="b"]', "character 6, lemma is missing.*CoNLL-U"),
        ('"a" within entity', "character 12, entity is missing.*s, text"),
        ('"a"?', "optional"),
        ('(("a"{900}){900}){900}', "too much"),
        ("(" * 2000 + '"a"' + ")" * 2000, "too much"),
    ],
    ids=lambda value: value[:16],
)
def test_mistakes_point_at_their_place(corpus_of, cql, message):
    with pytest.raises(ExplorerError, match=message):
        matches(corpus_of("a b"), cql)


def test_built_queries_take_values_literally(corpus_of):
    choices = [
        TokenChoice("word", "starts", "wa, ru"),
        TokenChoice("word", "not", "wax", continues=True),
        TokenChoice("", repeat="?"),
        TokenChoice("word", "is", '?, "'),
    ]
    assert matches(corpus_of('Walk? wax? run on" ran?'), build_cql(choices, "s")) == [
        "Walk?",
        'run on"',
    ]

"""The features of CQL, each on a small text, and its refusals."""

import pytest

from explorer import ExplorerError, open_corpus
from explorer.corpus.cql.building import TokenChoice, build_cql
from tests.support import column, write_files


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
        (r'"[^\W\d]{3}"', ["été"]),
        ('"[[:upper:]][[:lower:]]{3}"', ["Café"]),
        (r'"\bét.\b"', ["été"]),
        (r'"Caf\b.*"', []),
        ('[lc="café"] [word=="?"]', ["Café?"]),
        ('define $x = "He été runs"; define $x -= "runs"; [word=$x]', ["He", "été"]),
        ('define $x = "h. R.*"; Found = [word=RE($x)%c];', ["He", "runs"]),
        ('"He" []* "été" within 5', []),
        ('"He" []* "été" within 6 words', ['He runs Café? " été']),
        ('(?longest) "He" []* within 3', ["He runs Café"]),
        ('"runs" expand left to s', ["He runs"]),
        ('"runs" expand right to 1', ["runs Café"]),
        ("[strlen(word) = 4 & f(word) < 2]", ["runs", "Café"]),
        ('[int(word) >= 3 | word contains "He"]', ["He", "3"]),
        ('a:"He"? "runs|été" :: !a', ["runs", "été"]),
        ('(meet 1:[] 2:[] 1 1) & 2.word = "runs"', ["He"]),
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
        ('~"a"', "thesaurus operator ~ is not supported"),
        ('[ws("a", "b", "c")]', "function ws is not supported"),
        ("/np[]", "macros are not supported"),
        ('TAB "a" "b"', "TAB queries are not supported"),
        ('"a" cut 5', "cut is not supported"),
        ('A = "a"; sort A by word;', "commands are not supported"),
        ('"a" within other: "b"', "aligned corpora are not supported"),
        ('"a" :OTHER "b"', "aligned corpora are not supported"),
        ('(?shortest) "a"', "strategy shortest is not supported"),
        ('"a" (meet "a" "b" 1 2)', "not supported as a step of a sequence"),
        ('"a" :: b.word = "a"', "the label b is not set"),
        ("[word=$none]", "there is no list none"),
        ('"a" within <doc year="1"/>', "year is missing.*no field"),
        ("[word=“a”]", "straight quotation marks"),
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

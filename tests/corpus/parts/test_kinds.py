import pytest

from explorer import ExplorerError, open_corpus
from explorer.cli import main
from tests.support import column, counts


def texts(corpus, per, where=None):
    return column(corpus.run("documents", per=per, where=where)["documents"], "text")


def test_paragraphs_are_between_blank_lines_or_else_lines(corpus_of):
    corpus = corpus_of("One\ntwo.\n \nThree.", "Four\nFive\n", "", "Six. Seven.")
    assert texts(corpus, "paragraph") == ["One\ntwo.", "Three.", "Four", "Five", "Six. Seven."]
    assert texts(corpus, "sentence", "id = 4") == ["Six.", "Seven."]


def test_narration_is_what_the_quotations_leave(corpus_of):
    corpus = corpus_of("“Come,” said the hen. “Now.”\n\nThe owl stayed.")
    assert texts(corpus, "quotation") == ["“Come,”", "“Now.”"]
    assert texts(corpus, "narration") == ["said the hen.", "The owl stayed."]
    assert counts(corpus, where="not inside quotation") == counts(corpus, per="narration")


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"words": 3}, ["Öl a, b", "cc. D e", "f g.", "b z"]),
        ({"starts": "[bD]"}, ["b cc. ", "D e f g.", "b z"]),
        ({"matches": r"\w, \w"}, ["a, b"]),
        ({"query": "b"}, ["Öl a, b cc.", "b z"]),
        ({"query": "b", "context": 1}, ["a, b cc", "b z"]),
        ({"query": "b|d", "context": 1}, ["a, b cc. D e", "b z"]),
        ({"cql": '"e" []', "context": 0}, ["e f"]),
        ({"query": "absent"}, []),
    ],
)
def test_the_users_own(corpus_of, rule, expected):
    corpus = corpus_of("Öl a, b cc. D e f g.", "", "b z")
    assert corpus.define_parts("own", **rule) == len(expected)
    assert texts(corpus, "own") == expected


@pytest.mark.parametrize(
    ("name", "rule", "cause"),
    [
        ("paragraph", {"words": 5}, "name of other parts"),
        ("my own", {"words": 5}, "only letters"),
        ("own", {"words": 0}, "1 or more"),
        ("own", {"words": 5, "query": "a"}, "one of these ways"),
        ("own", {"starts": "("}, "not valid"),
        ("own", {"cql": "[] within own"}, "own is missing"),
    ],
)
def test_a_faulty_definition_is_refused_and_not_stored(corpus_of, name, rule, cause):
    with pytest.raises(ExplorerError, match=cause):
        (corpus := corpus_of("a b")).define_parts(name, **rule)
    assert list(corpus.parts) == ["paragraph", "sentence"]


def test_a_result_follows_a_new_definition(corpus_of):
    corpus = corpus_of("a b c d e f")
    for words, first in ((2, {"a": 1, "b": 1}), (1, {"a": 1})):
        corpus.define_parts("own", words=words)
        assert counts(corpus, where="own.number = 1") == first
        assert len(corpus.run("concordance", cql="<own> []")["lines"]) == 6 // words
        assert len(corpus.run("field-values", field="own.number")["groups"]) == 6 // words


def test_a_unit_has_the_fields_of_its_document_and_its_containers(corpus_of):
    corpus = corpus_of("# One\n\nA b. C d.\n\n# Two\n\nE f.", "G h.", year=[1990, 1991])
    corpus.define_parts("head", starts=r"^# (?P<title>.*)")
    found = corpus.run("documents", per="paragraph")["documents"].rows()
    assert [list(row.values()) for row in found[3:]] == [
        ["1#paragraph 4", "E f.", 4, 2, "Two", "1", 1990],
        ["2#paragraph 1", "G h.", 1, None, None, "2", 1991],
    ]
    assert list(found[0])[2:] == [
        "paragraph.number",
        "head.number",
        "head.title",
        "document",
        "year",
    ]


def test_a_documents_field_wins_over_an_attribute(corpus_of):
    corpus = corpus_of("a b", "c d", **{"paragraph.number": [7, 1]})
    assert counts(corpus, where="paragraph.number = 1") == {"c": 1, "d": 1}


def test_an_unknown_unit_names_those_that_there_are(town):
    with pytest.raises(ExplorerError, match=r"“chapter”. Its parts are: paragraph, sentence"):
        town.run("frequency", per="chapter")


def test_the_command_defines_lists_and_deletes(source_of, capsys):
    source = str(source_of("a b c d e"))
    assert main(["parts", source, "--define", "pair", "--words", "2"]) == 0
    assert capsys.readouterr().out.splitlines()[0] == "pair\t3\tpair.number"
    assert main(["run", "documents", source, "--per", "pair", "--where", "pair.number>2"]) == 0
    assert "pair 3" in capsys.readouterr().out
    assert main(["parts", source, "--delete", "pair"]) == 0
    assert "pair" not in open_corpus(source).parts

from tests.support import column


def test_tokenizers_line_up_by_where_tokens_start(town):
    result = town.run("tokens", text="Ponies don't :-)")
    assert {name: column(result["tokens"], name) for name in ("default", "tweet", "regex")} == {
        "default": ["Ponies", "do", "n't", None, ":", "-", ")"],
        "tweet": ["Ponies", "don't", None, None, ":-)", None, None],
        "regex": ["Ponies", "don", None, "t", None, None, None],
    }
    assert result["stems"].rows()[0] == {
        "lemma": None,
        "token": "Ponies",
        "norm": "ponies",
        "snowball": "poni",
        "porter": "poni",
        "lancaster": "pony",
    }


def test_a_half_typed_pattern_costs_only_its_column(town):
    result = town.run("tokens", text="a", pattern="(")
    assert (column(result["tokens"], "default"), column(result["tokens"], "regex")) == (
        ["a"],
        [None],
    )
    assert "not valid" in result.notes[0]

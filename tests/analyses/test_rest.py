"""What parts are compared with by default."""

import pytest

from explorer import open_corpus
from explorer.errors import ExplorerError
from tests.parted import write_novel

PARAGRAPHS = 6 * 12


@pytest.fixture
def novel(tmp_path):
    return open_corpus(write_novel(tmp_path))


def test_quotations_are_compared_with_the_narration(novel):
    keywords = novel.run("keywords", per="quotation")
    assert keywords.result.facts["words"][0] == 4 * PARAGRAPHS
    assert keywords.result.facts["reference"] == "the text outside the quotations"
    same = novel.run("keywords", where="inside quotation")
    for name in ("item", "count", "reference_count", "log_likelihood"):
        assert keywords["keywords"].column(name) == same["keywords"].column(name)


def test_two_scopes_set_narration_beside_speech(novel):
    table = novel.run("compare-frequencies", per="narration")["frequency"]
    row = table.column("item").to_pylist().index("look")
    assert (table.value("count_a", row), table.value("count_b", row)) == (0, PARAGRAPHS)


def test_a_scope_among_parts_is_compared_with_the_other_parts(novel):
    keywords = novel.run("keywords", per="quotation", where="chapter.number = 1")
    assert keywords.result.facts["words"] == [4 * 12, 4 * (PARAGRAPHS - 12)]
    assert keywords.result.facts["reference"] == "the rest of the quotations"


def test_chapters_are_not_compared_with_the_title_page(novel):
    with pytest.raises(ExplorerError, match="no rest"):
        novel.run("keywords", per="chapter")

"""The built-in lists, and lists as people write them."""

import runpy
from pathlib import Path

import pytest

from explorer import ExplorerError
from explorer.analyses.stop_lists import stop_words
from explorer.corpus.folding import fold
from explorer.corpus.languages import language_name
from explorer.corpus.stoplists import MOST_ENTRIES, list_names, read_entries, stop_list
from tests.support import counts

BENCHMARK = Path(__file__).resolve().parents[2] / "benchmarks" / "stop_lists.py"


# Treebanks tag have, pouvoir and autre as verbs and adjectives, so some of those are hidden.
@pytest.mark.parametrize(
    ("treebank", "least_closed", "most_content"),
    [
        ("en_ewt-ud-dev.conllu", 0.98, 0.05),
        ("fr_pud-first-300.conllu.gz", 0.98, 0.07),
        ("ja_pud-first-300.conllu.gz", 0.93, 0.10),
        ("th_pud-first-300.conllu.gz", 0.88, 0.14),
        ("zh_pud-first-300.conllu.gz", 0.88, 0.06),
    ],
)
def test_a_list_hides_a_treebanks_closed_classes_and_spares_the_rest(
    shared_data, tmp_path, treebank, least_closed, most_content
):
    benchmark, language = runpy.run_path(str(BENCHMARK)), treebank[:2]
    path = shared_data / "ud" / treebank
    corpus, closed, content = benchmark["classed_words"](path, language, tmp_path)
    words = stop_words([language], corpus).words
    assert benchmark["share"](closed, words) >= least_closed
    assert benchmark["share"](content, words) <= most_content


@pytest.mark.parametrize("name", sorted(list_names() - {"en-long"}))
def test_a_list_is_a_languages_and_is_spelt_as_its_text_is_folded(name):
    assert language_name(name) != name
    assert [word for word in stop_list(name) if fold(word) != word] in ([], ["أيضاً", "جداً"])


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("en", "I can't, he won't; she'll've the World's computer", {"world", "computer"}),
        ("en", "They would if they could, said AI", {"said", "ai"}),
        ("fr", "L’or qu'il a d'un puits, dit-il, y a-t-il celui-ci", {"or", "puits", "dit"}),
        ("de", "Die Häuser und der Weg", {"häuser", "weg"}),
        ("es", "El estado ha sido de todos", {"estado"}),
        ("pl", "kot i pies", {"kot", "pies"}),
        ("tr", "BU IŞIK İÇİN MI", {"ışık"}),
        ("ar", "فِي البيت", {"البيت"}),
        ("ro", "şi casa", {"casa"}),
        ("zh", "我们的经济", {"经济"}),
    ],
)
def test_a_list_is_split_and_folded_as_the_text_is(corpus_of, language, text, kept):
    corpus = corpus_of(text, options={"language": language})
    assert counts(corpus, stopwords=language).keys() == kept


@pytest.mark.parametrize(
    "options",
    [{"tokenizer": name} for name in ("whitespace", "nltk", "tweet")]
    + [{"tokenizer": "regex", "token_pattern": r"\w+"}],
)
def test_contractions_are_hidden_however_they_are_split(corpus_of, options):
    corpus = corpus_of("we don't think it's rain", options=options)
    assert counts(corpus, stopwords="en").keys() == {"think", "rain"}


def test_a_stem_is_hidden_if_it_mostly_stands_for_stop_words(corpus_of):
    corpus = corpus_of("several severe, severely cold; be being beings")
    assert counts(corpus, attribute="stem", stopwords="en") == {"sever": 3, "cold": 1}
    assert counts(corpus, attribute="stem", stopwords=["en", "+severe"]) == {"cold": 1}


def test_the_long_english_list_extends_the_short(corpus_of):
    assert counts(corpus_of("The fox said so"), stopwords="en-long") == {"fox": 1}


@pytest.mark.parametrize(
    "text",
    [
        "sea\nwall\nold town\n",
        "# Mine\r\n sea \r\n\r\nwall\r\nold  town",
        "sea, wall,old town",
        "sea;wall\told town\r",
        "['sea', 'wall', \"old town\"]",
        " | Comments as Snowball has them\nsea   | water\nwall\nold town",
    ],
)
def test_a_list_is_read_however_it_is_laid_out(text):
    assert read_entries(text) == ["sea", "wall", "old town"]


def test_rows_of_words_are_no_phrases_and_marks_are_entries():
    assert read_entries("a b c d e f\ng h") == list("abcdefgh")
    assert read_entries("1,000\n,\n#rain\n's") == ["1,000", ",", "#rain", "'s"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_in_any_unicode_encoding(corpus_of, tmp_path, encoding):
    (path := tmp_path / "stops.txt").write_text("CAFÉ\r\n", encoding)
    assert counts(corpus_of("the café"), stopwords=path) == {"the": 1}


def test_what_is_no_list_is_refused_with_its_cause(corpus_of, tmp_path):
    corpus, path = corpus_of("sea"), tmp_path / "stops.txt"
    for content, cause in [
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "no text file"),
        (b"a\n" * (MOST_ENTRIES + 1), "at most 50,000"),
        (b"a" * (5 << 20), "too large"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ExplorerError, match=cause):
            counts(corpus, stopwords=path)
    with pytest.raises(ExplorerError, match="no built-in stop list for Tibetan"):
        counts(corpus, stopwords="bo")


@pytest.mark.parametrize(
    ("language", "text", "entry", "phrase"),
    [
        ("en", "new york rain", "New York", "new york"),
        ("fr", "d'accord pluie", "d’accord", "d' accord"),
        ("zh", "经济发展很快", "经济发展", "经济 发展"),
        ("th", "กินข้าวเย็นบ้าน", "ข้าวเย็นบ้าน", "เย็น บ้าน"),
    ],
)
def test_an_entry_of_several_tokens_hides_none_of_them_alone(
    corpus_of, language, text, entry, phrase
):
    corpus, own = corpus_of(text, options={"language": language}), f"+{entry}"
    assert counts(corpus, stopwords=own) == counts(corpus)
    n = max(len(counts(corpus)), 2)
    assert any(phrase in item for item in counts(corpus, n=n))
    assert not counts(corpus, n=n, stopwords=own)


def test_a_phrase_hides_only_the_ngrams_that_hold_it(corpus_of):
    corpus = corpus_of("Big new York. New rain. Old new. York cats")
    others = {"big new", "new rain", "old new", "york cats"}
    assert counts(corpus, n=2, stopwords="+new york").keys() == others
    assert len(counts(corpus, n=2, stopwords="+new york", keep_case=True)) == len(others)
    matrix = corpus.run("document-matrix", n=2, attribute="norm", stopwords="+new york")
    assert {(row["term"], row["count"]) for row in matrix["cells"].rows()} == {
        (t, 1) for t in others
    }


def test_a_hyphenated_stop_word_leaves_no_terms(corpus_of):
    matrix = corpus_of("so-called sea-wall").run(
        "document-matrix", attribute="norm", stopwords="+so-called"
    )
    assert [row["term"] for row in matrix["terms"].rows()] == ["sea", "wall"]

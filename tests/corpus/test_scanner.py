import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.tokenize import NLTKWordTokenizer, TweetTokenizer

from explorer import ExplorerError
from explorer.corpus.folding import fold
from explorer.corpus.scanner import scan_words
from explorer.corpus.tokenizers import Tokenizer
from tests.support import counts, tokens_of


@pytest.mark.parametrize(
    "expected",
    [
        "well-known 3.14 1,000 O'Brien aujourd'hui COVID-19 rock'n'roll c'mon",
        "do|n't John|'s ca|n't should|n't|'ve I|’m 1990|'s WE|'LL",
        "l'|eau dell'|arte qu’|aujourd’hui L'|Homme jusqu'|à",
        "'|quoted|' dogs|' (|a|) a|--|b wait|... U|.|S|. 5|'|10 a|_|b 1|, 2 x|-",
        "今|天|好|。|ab|中|cd",
        "ठंडा पानी שָׁלוֹם می\u200cخواهم cafe\u0301 gov\u00adern",
        "👨\u200d👩\u200d👧|👍🏽|🇫🇷|🇩🇪|❤\ufe0f|ok",
    ],
)
def test_documented_rules(expected):
    assert scan_words(expected.replace("|", "").encode()).words() == regex.split(r"[ |]", expected)


def test_controls_separate_and_are_not_tokens():
    assert scan_words("a\0b\x1bc\u200bd\ufeffe\u00a0f".encode()).words() == list("abcdef")


LETTER = r"(?:(?!\p{Han})[\pL\pN]\pM*)"
ORACLE = regex.compile(
    rf"(?:{LETTER}|\pM+)(?:{LETTER}|-(?={LETTER})|(?<=\d\pM*)[.,](?=\d)"
    rf"|(?<!\d\pM*)['’](?={LETTER})|['’](?!\d)(?={LETTER}))*|\.+\pM*|-+\pM*|\S\pM*"
)


@settings(max_examples=600)
@given(st.text("abé12я中 \n-.,'’!€\u0301", max_size=30))
def test_agrees_with_a_regular_expression(text):
    """The alphabet spells no clitic, which the examples above cover."""
    tokens, data = scan_words(text.encode()), text.encode()
    assert tokens.words() == ORACLE.findall(text)
    assert [data[a:b].decode() for a, b in zip(*tokens[:2], strict=True)] == tokens.words()


@settings(max_examples=300)
@given(st.text(), st.sampled_from(["default", "whitespace", "nltk", "tweet"]))
def test_no_visible_character_is_lost(text, name):
    def visible(characters):
        return regex.sub(r"[\pZ\pC\pM]", "", characters)

    assert visible("".join(Tokenizer(name).split(text))) == visible(text)


def test_nltk_tokenizers_give_nltks_tokens_as_written():
    text = 'She said "can\'t", paid $3.50 & gonna e-mail @bob :-) #fun at http://a.example/x.'
    penn = [t.replace("``", '"').replace("''", '"') for t in NLTKWordTokenizer().tokenize(text)]
    assert Tokenizer("nltk").split(text) == penn
    assert Tokenizer("tweet").split(text) == TweetTokenizer().tokenize(text)


def test_nltk_gets_one_sentence_at_a_time(corpus_of):
    corpus = corpus_of("Él ran. Dr. Lee sat.", "", "Go!", options={"tokenizer": "nltk"})
    assert tokens_of(corpus) == [
        [["Él", "ran", "."], ["Dr.", "Lee", "sat", "."]],
        [],
        [["Go", "!"]],
    ]


def test_a_users_pattern_stays_inside_documents(corpus_of):
    options = {"tokenizer": "regex", "token_pattern": r"[^,]*"}
    assert counts(corpus_of("a b,c", "d", options=options)) == {"a\u00a0b": 1, "c": 1, "d": 1}


@pytest.mark.parametrize(("pattern", "cause"), [("(a", "not valid"), ("(a|aa)+$", "too long")])
def test_a_bad_pattern_is_explained(pattern, cause):
    with pytest.raises(ExplorerError, match=cause):
        Tokenizer("regex", pattern).split("a" * 80 + "!")


@pytest.mark.parametrize(
    ("written", "norm"),
    [("CAFE\u0301", "café"), ("ﬁsh", "fish"), ("N’T", "n't"), ("ΟΔΟΣ", "οδος"), ("İçin", "için")],
)
def test_folding(written, norm):
    assert fold(written) == norm

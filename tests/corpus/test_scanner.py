import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from icu4py.breakers import WordBreaker
from nltk.tokenize import NLTKWordTokenizer, TweetTokenizer

from explorer import ExplorerError
from explorer.corpus.scanner import scan_words
from explorer.corpus.tokenizers import Tokenizer
from tests.support import counts, tokens_of


@pytest.mark.parametrize(
    "expected",
    [
        "well-known 3.14 1,000 O'Brien aujourd'hui COVID-19 rock'n'roll c'mon",
        "do|n't John|'s ca|n't should|n't|'ve I|’m 1990|'s WE|'LL",
        "l'|eau dell'|arte qu’|aujourd’hui L'|Homme jusqu'|à",
        "'|quoted|' dogs|' (|a|) a|--|b wait|... 5|'|10 1|, 2 x|-",
        "今天|好|。|ab|中|cd 2020|年 𠀀|中文 東京|で|コーヒー|を ภาษา|ไทย|ง่าย ຂ້ອຍ|ຮັກ|ເຈົ້າ ꆈ|ꌠ",
        "ខ្ញុំ|ស្រលាញ់|អ្នក|។ ကျွန်တော်|စာ|ဖတ်|တယ်|။ བོད་|སྐད་|ཡིག|། ሰላም፡|ለዓለም",
        "U.S. u.s. U.S.-led non-U.S. U.S.|'s U.S e.g.|, т.е. J.R.R.|Tolkien",
        "a.m.|Then Ph.D. l'|O.N.U.",
        "end|.|It it|'s|.|I J|.|Smith Mr|. 1|.|a AT&T r&d rock|&|roll a|&|lt|;",
        "desk@example.org|. a.b+c@mail.example.de (|https://example.org/a-b?c=1&d=%20#e|) a|@|b",
        "[|x|]|(|http://example.org/x_(y)|)|. www.example.de|, example.ly/x1|! example.co.uk|'s",
        "“|https://example.org/é|” https://example.org/wiki/東京|。 https://example.org/a|你好",
        "#rain @rain #|1 #2020vision #a|#b C|# @bob|'s @_bob_|: .|@bob @a@example.social @|5",
        "#पानी #桜 ＃桜 #话题|#|正文 @bob|さん &|#|x27|;",
        "read_all_rows _|very|_ col·lecció étudiant·e·s ３．２９",
        'צה״ל צה"ל ח"כים מנכ"לית ג׳ירפה ב|"|הארץ|"',
        "dit|-|il a|-|t|-|on voulez|-|vous rendez-vous add-on Jong-il ooh-la-la",
        "ठंडा पानी שָׁלוֹם می\u200cخواهم cafe\u0301 gov\u00adern",
        "👨\u200d👩\u200d👧|👍🏽|🇫🇷|🇩🇪|❤\ufe0f|ok",
    ],
)
def test_documented_rules(expected):
    assert scan_words(expected.replace("|", "").encode()).words() == regex.split(r"[ |]", expected)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("fr", "dit|-|on qu'|est|-|ce va|-|t'|en donne|-|le|-|moi jour|-|là Sous-entend|-|elle"),
        ("fr", "Rendez-vous peut-être celui-ci lui-même là-bas c'|est-à-dire arc-en-ciel"),
        ("pt", "disse|-|lhe chama|-|se vê|-|lo guarda-chuva"),
        ("ca", "dir|-|li porta|-|ho nord-est"),
    ],
)
def test_pronouns_split_off_a_verb(language, expected):
    found = scan_words(expected.replace("|", "").encode(), language).words()
    assert found == regex.split(r"[ |]", expected)


def test_a_run_without_spaces_is_split_as_icu_splits_it_alone():
    runs = ["我们𠮷野家吃饭", "เด็กกินข้าวที่โรงเรียน", "明日は雨が降るでしょう"]
    expected = [word for run in runs for word in WordBreaker(run, "")]
    assert scan_words(" ".join(runs).encode()).words() == expected


def test_controls_separate_and_are_not_tokens():
    assert scan_words("a\0b\x1bc\u200bd\ufeffe\u00a0f".encode()).words() == list("abcdef")


LETTER = r"(?:[\pL\pN]\pM*)"
ORACLE = regex.compile(
    rf"(?:{LETTER}|\pM+)(?:{LETTER}|-(?={LETTER})|(?<=\d\pM*)[.,](?=\d)"
    rf"|(?<!\d\pM*)['’](?={LETTER})|['’](?!\d)(?={LETTER}))*|\.+\pM*|-+\pM*|\S\pM*"
)


@settings(max_examples=600)
@given(st.text("abé12я \n-.,'’!€\u0301", max_size=30))
def test_agrees_with_a_regular_expression(text):
    """The alphabet spells no clitic, which the examples above cover."""
    assume(not regex.search(r"\pL\pM*\.\pL", text))  # as they do dotted abbreviations
    tokens, data = scan_words(text.encode()), text.encode()
    assert tokens.words() == ORACLE.findall(text)
    assert [data[a:b].decode() for a, b in zip(*tokens[:2], strict=True)] == tokens.words()


@settings(max_examples=300)
@given(st.text(), st.sampled_from(["default", "whitespace", "nltk", "tweet"]))
def test_no_visible_character_is_lost(text, name):
    def visible(characters):
        return regex.sub(r"[\pZ\pC\pM]", "", characters)

    assert visible("".join(Tokenizer(name).split(text))) == visible(text)


PIECES = [*".,:/@#＃&_-'\"”״·་ \n()", "http://", "www.", "com", "a", "U", "é", "1", "il", "t"]
PIECES += ["中", "文", "ก", "\u0e31", "\u0301", "\u200d", "א", "ב", "བ", "😀", "𠀀"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["", "fr"]))
def test_tokens_tile_the_text_whatever_stands_beyond_a_space(text, language):
    tokens = scan_words(text.encode(), language)
    assert (tokens.starts < tokens.ends).all()
    visible = regex.sub(r"(?<!\S)\u200d[\pM\u200d]*|\s", "", text)
    assert "".join(tokens.words()) == visible
    assert scan_words(f"U.S. #a {text} 中文".encode(), language).words()[2:-1] == tokens.words()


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

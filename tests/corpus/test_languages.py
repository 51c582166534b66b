import pytest
from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer

from explorer import ExplorerError, open_corpus
from explorer.algorithms.strings import strings
from explorer.corpus.stemmers import stem_all
from tests.support import counts

GERMAN = "Am 3. Mai sind wir mit den Kindern an den See gefahren. Die Häuser dort waren alt."


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", GERMAN),
        ("fr", "Nous avons marché le long de la rivière jusqu’à la tombée de la nuit."),
        ("ru", "Вчера мы долго гуляли по старому городу и пили чай."),
        ("zh", "今天天气很好，我们一起去公园散步吧。"),
        ("en", "Der See"),
        ("en", "12 13 55 1990 3.14 22 1,000 77 88 99 100 101 102 103"),
    ],
)
def test_the_language_is_found_or_taken_as_english(source_of, language, text):
    assert open_corpus(source_of(text)).language == language


def test_the_language_can_change_without_the_source(source_of):
    source = source_of(GERMAN)
    corpus = open_corpus(source)
    source.unlink()
    english = open_corpus(corpus.ref.folder, language="English")
    sentences = [c.run("statistics")["summary"].value("sentences", 0) for c in (corpus, english)]
    assert sentences == [2, 3]
    assert "haus" in counts(corpus, attribute="stem")
    assert "haus" not in counts(english, attribute="stem")


@pytest.mark.parametrize(
    ("given", "code"),
    [
        *[("bo", "bo"), ("tib", "bo"), ("deu", "de"), ("ger", "de"), ("de_AT", "de")],
        *[("nb", "no"), ("iw", "he"), ("cmn-Hans", "zh"), ("tpi", "tpi"), ("tok pisin", "tpi")],
    ],
)
def test_any_iso_code_is_a_language(corpus_of, given, code):
    corpus = corpus_of("a b", options={"language": given})
    assert (corpus.language, counts(corpus)) == (code, {"a": 1, "b": 1})


def test_what_is_no_language_is_refused(corpus_of):
    with pytest.raises(ExplorerError, match="“xx” is not a known language"):
        corpus_of("a", options={"language": "xx"})


def test_stems_agree_with_nltk():
    words = ["running", "generously", "ponies", "caresses", "relational", "maximum", "happily"]
    porter = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
    peers = {
        "porter": porter,
        "snowball": SnowballStemmer("english"),
        "lancaster": LancasterStemmer(),
    }
    for name, peer in peers.items():
        assert stem_all(strings(words), name, "en").to_pylist() == list(map(peer.stem, words))


def test_a_language_without_a_stemmer_is_named(corpus_of):
    with pytest.raises(ExplorerError, match="Chinese"):
        counts(corpus_of("好", options={"language": "zh"}), attribute="stem")

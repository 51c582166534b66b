import pytest

from explorer.algorithms.strings import strings
from explorer.corpus.folding import fold, fold_all
from tests.support import counts


@pytest.mark.parametrize(
    ("language", "written", "norm"),
    [
        ("fr", "CAFE\u0301", "café"),
        ("en", "ﬁsh", "fish"),
        ("en", "N’T", "n't"),
        ("el", "ΟΔΟΣ", "οδος"),
        ("en", "İçin", "için"),
        ("en", "IRMAK", "irmak"),
        ("tr", "IRMAK", "ırmak"),
        ("az", "İşIq", "işıq"),
        ("tr", "I\u0307zmir", "izmir"),
        ("ar", "الكِتَابَ", "الكتاب"),
        ("en", "كـــتاب", "كتاب"),
        ("ar", "سَا\u0654ل", "سأل"),
        ("ar", "\ufeb3\ufefc\ufee1", "سلام"),
        ("ar", "ـــ", "ـــ"),
        ("he", "שָׁלוֹם", "שלום"),
        ("he", "\ufb2aלום", "שלום"),
        ("he", "צה״ל", 'צה"ל'),
        ("yi", "גאָר", "גאָר"),
        ("fa", "كتابي", "کتابی"),
        ("ar", "كتابي", "كتابي"),
        ("ro", "Ţară", "țară"),
        ("tr", "Şu", "şu"),
        ("ru", "За\u0301мок", "замок"),
        ("mk", "к\u0301е", "ќе"),
        ("grc", "καὶ", "καί"),
        ("ja", "ｶﾞｲﾄﾞ", "ガイド"),
        ("ja", "ＮＨＫ", "nhk"),
        ("bo", "བོད་", "བོད"),
        ("hi", "पानी", "पानी"),
    ],
)
def test_folding(language, written, norm):
    assert fold(written, language) == norm
    assert fold_all(strings([written, "x"]), language).to_pylist() == [norm, "x"]
    assert fold(norm, language) == norm


def test_every_way_to_a_word_folds_as_the_text_does(corpus_of):
    corpus = corpus_of("IRMAK ırmak Irmak ilik İlik", options={"language": "tr"})
    assert counts(corpus) == {"ırmak": 3, "ilik": 2}
    assert counts(corpus, filter="IR") == {"ırmak": 3}
    for query, hits in {"IRMAK": 3, "I*": 3, "İ*": 2, "irmak": 0}.items():
        assert corpus.run("concordance", query=query)["summary"].value("hits", 0) == hits


def test_keeping_case_still_drops_optional_marks_and_the_written_form_keeps_them(corpus_of):
    corpus = corpus_of("שָׁלוֹם שלום", options={"language": "he"})
    assert counts(corpus, keep_case=True) == {"שלום": 2}
    assert counts(corpus, attribute="word") == {"שָׁלוֹם": 1, "שלום": 1}


def test_french_is_found_however_it_is_typed(corpus_of):
    corpus = corpus_of("Mon cœur, dit-il. Le COEUR, dit-elle. Il dit.", options={"language": "fr"})
    for query, hits in {"cœur": 2, "coeur": 2, "dit-*": 2, "*-il": 1, "dit": 3}.items():
        assert corpus.run("concordance", query=query)["summary"].value("hits", 0) == hits

import pytest

from explorer.corpus.parts.kinds import kinds_of, units_of

# What is quoted is between braces.
CASES = [
    ("en", "{“Come home,”} said the hen. {“It is ‘late’, or “so” I hear.”} Then she left."),
    ("en", '{"Come,"} she said--{"now."} A 5" nail, and {"\'more\' rain"}.'),
    ("en", "{``Come home,''} she said, and {``soon''} too."),
    ("en", "{'Don't take the boys' hats,'} she said. The girls' hats were goin' in the '90s."),
    ("en", "{‘I’m goin’ home, ’cause it’s late,’} he said. Give 'em {'apples'} and {'pears'}."),
    ("en", 'He lost \'is hat and said {"Oh."}'),
    ("en", "{“It is late.}\n\n{“And it rains.”} So she said.\n\nThe owl stayed."),
    ("en", "{'It is late for the boys' tea.}\n\n{'And it rains.'} So she said."),
    ("en", "She said {“come home.}\n\nThe owl stayed.\n\n{“No,”} he said."),
    ("en", "It is late,” she said.\n\n— An item.\n\n— Another."),
    ("de", "{„Komm ‚heim‘!“} rief sie. {»Es ist ›spät‹ –«} Dann ging’s los: {‚Ja‘}."),
    ("de", "{»Es ist spät.}\n\n{Und es regnet.«} So sprach sie."),
    ("de", "{«Komm!»} rief sie, {«bald»}."),
    (
        "fr",
        "Elle dit:{«\xa0Viens, l’ami\u202f!\xa0»} Il resta.\n\n{« Il est tard.}\n\n{» Il pleut. »}",
    ),
    ("fr", "{— Viens,} dit-elle, {il est tard.}\n\nIl resta.\n\n{--Non !} s'écria le hibou."),
    ("fr", "Il faut :\n\n- du pain\n\n- Du sel"),
    ("fr", "Titre\n\n{— Viens" + " vite" * 50 + ".}\nIl resta."),
    ("es", "{—Ven} —dijo ella{—. Es tarde.}\n\nEl búho —ya viejo— se quedó."),
    ("ru", "{— Я — сова,} — сказала она. {— Уже поздно.}\n\nОна ушла. {«Да»}, — подумал он."),
    ("sv", "{”Kom hem”}, sa hon. {»Nej»}, sa han."),
    ("pl", "{„Chodź”} – rzekła."),
    ("ja", "{「もう『遅い』よ」}と言った。"),
    ("zh", "她说：{“回家吧。”}他说{“不”}。"),
]


def quotations(corpus_of, language, *texts):
    index = corpus_of(*texts, options={"language": language}).ref.open()
    stretches = units_of(index, "quotation").stretches
    ranges = zip(stretches.starts, stretches.ends, strict=True)
    return [index.text[start:end].tobytes().decode() for start, end in ranges]


@pytest.mark.parametrize(("language", "marked"), CASES)
def test_what_is_quoted(corpus_of, language, marked):
    expected = [piece.partition("}")[0] for piece in marked.split("{")[1:]]
    assert quotations(corpus_of, language, marked.replace("{", "").replace("}", "")) == expected


def test_no_quotation_leaves_its_document(corpus_of):
    assert quotations(corpus_of, "en", "A “b", "", "c.” d", "“") == ["“b"]


def test_a_corpus_without_marks(corpus_of):
    assert quotations(corpus_of, "fr", "Il pleut.") == quotations(corpus_of, "fr", "") == []
    assert "quotation" not in kinds_of(corpus_of("It rains.").ref.open())

"""The built-in stop lists."""

from explorer.corpus.clitics import is_clitic
from explorer.corpus.languages import language_file, language_name
from explorer.errors import ExplorerError

# Stopwords ISO covers many more languages, but its lists for these ones take in content words
# such as "computer" and "world".
SHORT_LISTS = ("en", "de", "nl", "fr", "es", "pt", "it", "ru", "sv", "no", "nn", "da")
LONG_ENGLISH = "en-long"
# Modals, quantifiers, prepositions and connectives, which would otherwise head most topics.
_FURTHER_ENGLISH = """
    may might must shall would could ought cannot also upon every one two yet still even ever never
    always often much many less least within without among amongst toward towards across along
    around behind beyond per via since though although unless whether however therefore thus hence
    whose whatever another others either neither none something anything nothing everything someone
    anyone everyone us let rather quite almost already else perhaps well said say says
"""


def has_stop_list(language: str) -> bool:
    """Whether the language has a stop list, either the program's own or in stopwordsiso."""
    import stopwordsiso

    return language in SHORT_LISTS or stopwordsiso.has_lang(language)


def stop_list(language: str) -> list[str]:
    """A language's stop words, from our own list or else stopwordsiso; refused if neither."""
    if language == LONG_ENGLISH:
        return stop_list("en") + _FURTHER_ENGLISH.split()
    if language in SHORT_LISTS:
        words = language_file("stopwords.toml")["no" if language == "nn" else language].split()
        return words + _with_apostrophes(words, language)
    import stopwordsiso

    if not has_stop_list(language):
        raise ExplorerError(
            f"There is no built-in stop list for {language_name(language)}. "
            "Give a text file of your own, with a word on each line."
        )
    return sorted(stopwordsiso.stopwords(language))


def _with_apostrophes(words: list[str], language: str) -> list[str]:
    """The lists were made for tokenizers that drop the apostrophe of 'll and l'."""
    if language == "en":
        return ["can't", *(f"'{word}" for word in words if is_clitic(f"'{word}"))]
    if language in ("fr", "it"):
        return [f"{word}'" for word in [*words, "d"] if is_clitic(f"{word}'")]
    return []

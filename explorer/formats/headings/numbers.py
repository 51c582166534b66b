"""A heading's number, in Arabic or Roman figures or spelt out."""

import re
import unicodedata
from functools import cache

_ROMAN = re.compile(r"C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,4})")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_HIGHEST_SPELT = 150
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
# Forms that the Unicode data lacks; each list counts from one.
_ORDINALS = {
    "la": "primus/prima secundus/secunda tertius/tertia quartus/quarta quintus/quinta "
    "sextus/sexta septimus/septima octavus/octava nonus/nona decimus/decima",
    "fr": "premier second/seconde",
}
_OLD_GERMAN = {"ey": "ei", "siebent": "siebt", "siebenz": "siebz", "sechsz": "sechz"}
_INFLECTED = re.compile("ive|ental|onal|essi|plural|larger|year")


def _key(words: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", words.casefold()))


@cache
def _spelt(language: str) -> dict[str, int]:
    from unicode_rbnf import RbnfEngine

    forms = enumerate(_ORDINALS.get(language, "").split(), 1)
    numbers = {form: number for number, each in forms for form in each.split("/")}
    if language == "la":
        return numbers
    engine = RbnfEngine.for_language(language)
    names = [
        name
        for name, rules in engine.rulesets.items()
        if name.startswith("spellout") and not rules.is_private and not _INFLECTED.search(name)
    ]
    for number in range(1, _HIGHEST_SPELT + 1):
        for words in engine.format_number(number, ruleset_names=names).text_by_ruleset.values():
            numbers.setdefault(_key(words), number)
    return numbers


def figure(written: str) -> int | None:
    """The value of 14, 14th, XIV or xiv."""
    if digits := re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th|er|re|e|º|ª)?", written, re.IGNORECASE):
        return int(digits[1])
    roman = "I" if written in ("Ier", "Ire") else unicodedata.normalize("NFKC", written).upper()
    if not roman or not _ROMAN.fullmatch(roman):
        return None
    values = [_ROMAN_VALUES[letter] for letter in roman]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def spelt(words: str, languages: str) -> int | None:
    """The value of a cardinal or an ordinal in one of the languages."""
    key = _key(words)
    for old, new in _OLD_GERMAN.items() if "de" in languages else ():
        key = key.replace(old, new)
    if any(map(str.isdigit, words)):
        return None
    return next(filter(None, (_spelt(each).get(key) for each in languages.split())), None)

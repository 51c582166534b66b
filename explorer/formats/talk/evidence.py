"""Telling speakers from the other things that stand before a colon."""

import re
from collections.abc import Sequence

# What opens a line in mail, records, recipes, glossaries, reviews, manuals and logs.
_FIELD_WORDS = """
    from to cc bcc sent subject re fw fwd date time received reply-to message-id newsgroups
    organization lines path references attachments title subtitle author authors editor publisher
    year source sources url link links website email e-mail phone tel fax address location place
    venue name age sex gender occupation id no number type category tags keywords status priority
    version language duration length price cost size total rating score grade cast director
    starring genre runtime note notes nb ps pps comment comments remark remarks example examples
    eg ex definition term meaning usage synonym synonyms antonym antonyms etymology origin see
    also translation pronunciation description summary abstract background objective objectives
    aim aims purpose method methods result results conclusion conclusions discussion introduction
    ingredients directions instructions preparation prep cook serves servings yield makes tip tips
    hint step steps variation pros cons pro con verdict plot good bad problem solution explanation
    exercise task proof theorem lemma corollary proposition figure fig table chapter section part
    act scene page item action actions agenda present attendees participants decision topic theme
    update edit input output args arguments parameters params returns return raises default syntax
    options option value values code file text context expected actual cause reason fix todo
    info debug trace warn warning error fatal critical notice severe caution important exception
    monday tuesday wednesday thursday friday saturday sunday day week morning afternoon evening
    breakfast lunch dinner chorus verse refrain bridge intro outro before after wrong right
    correct incorrect true false english german french spanish original transcriber transcript
    http https copyright license licence
    von an betreff gesendet datum zeit ort dauer titel autor quelle hinweis anmerkung beispiel
    zutaten zubereitung tipp frist thema lösung aufgabe
    de à objet envoyé titre auteur lieu durée remarque exemple ingrédients préparation
    para asunto fecha hora título lugar duración fuente nota ejemplo ingredientes preparación
    oggetto data titolo esempio ingredienti assunto exemplo onderwerp voorbeeld
    тема дата кому от пример примечание источник
"""
_FIELDS = frozenset(_FIELD_WORDS.split())
_ROLE = re.compile(
    r"(?:interview\w*|respond[ea]nt\w*|informant\w*|participant\w*|moderat\w+|facilitator|"
    r"researcher|speaker|host|guest|sprecher\w*|befragte\w*|teilnehmer\w*|enquêt\w+|locut\w+|"
    r"intervenant\w*|entrevistad\w+|hablante|intervistat\w+|spreker|интервьюер|респондент)"
    r"[ _]?(?:\d{1,3}|[A-Z])?",
    re.IGNORECASE,
)
_ASKS = frozenset(["q", "i", "int", "iv", "f", "question", "frage", "问", "問", "вопрос"])
_PERSONAL = re.compile(
    r"\b(?:I|(?i:you|your|we|my|me|yes|yeah|okay|thanks|ich|du|wir|ja|nein|je|j|vous|nous|tu|oui|"
    r"yo|sí|usted|eu|você|sim|io|sì|ik|jij|jag|jeg|minä|я|мы|вы|ты|да))\b|[我你私]"
)
_REPLY = re.compile(
    r"(?i:yes|yeah|yep|no|nope|ok|okay|right|sure|well|so|oh|ah|um|uh|hm+|mm+|mhm|thanks|thank you|"
    r"exactly|great|cool|hello|hi|bye|music|applause|laughter|amen|ja|nein|genau|oui|non|sí|да|нет)"
)
_QUESTION = re.compile(r"[?？؟](?![\w=&])")
_FINISHED = re.compile(r"""[.?!…。？！؟।—-]["'”’»)]?\s*(?:[\[(#][^\n]{1,40})?\Z""")
_NUMBERED = re.compile(r"[\s\d.#]+$|\s[IVX]+$")
_LOGGER = re.compile(
    r"\b(?:INFO|DEBUG|TRACE|WARN|WARNING|ERROR|FATAL|CRITICAL|NOTICE)\b|\[\d+\]|^[a-z]+[._][a-z._]+$"
)
_SAMPLE = 400  # characters of a turn that show what kind of text it is


def is_field(name: str) -> bool:
    """Whether a label is a usual heading, such as Subject, Step 2 or Cooking time."""
    words = _NUMBERED.sub("", name).casefold().rstrip(".").split() or [""]
    return (
        all(word in _FIELDS for word in words)
        or words[-1] in ("time", "date", "name", "number", "id", "type", "notes", "by")
        or words[0].startswith(("x-", "content-"))
    )


def is_logger(name: str) -> bool:
    """Whether a label is that of a line in a program's log."""
    return bool(_LOGGER.search(name))


def is_role(name: str) -> bool:
    """Whether a label names a part in a conversation, such as Interviewer or Speaker 2."""
    return bool(_ROLE.fullmatch(name))


def is_reply(name: str) -> bool:
    """Whether it is a word that makes a turn by itself, such as Yes or OK."""
    return bool(_REPLY.fullmatch(name))


def asks(name: str) -> bool:
    """Whether a label is a usual short one for whoever asks the questions."""
    return name.casefold() in _ASKS


def is_finished(said: str) -> bool:
    """Whether a turn ends as a sentence does, perhaps before a comment or a time stamp."""
    return bool(_FINISHED.search(said.rstrip()[-50:]))


def sounds_like_talk(turns: Sequence[str]) -> bool:
    """People ask each other questions in sentences, or speak of themselves and each other."""
    personal = sum(bool(_PERSONAL.search(turn, 0, _SAMPLE)) for turn in turns)
    questions = sum(bool(_QUESTION.search(turn)) for turn in turns)
    if (3 if questions else 1.5) * personal >= len(turns):
        return True
    return 12 * questions >= len(turns) and 2 * sum(map(is_finished, turns)) >= len(turns)


def is_cycle(names: Sequence[str]) -> bool:
    """Whether three or more labels keep coming in one order, as the fields of records do."""
    period = len(set(names))
    repeats = sum(a == b for a, b in zip(names, names[period:], strict=False))
    return period > 2 and len(names) >= 3 * period and repeats >= 0.9 * (len(names) - period)

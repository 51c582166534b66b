"""ELAN's annotation files: the tiers that hold speech, in the order of time."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from explorer.corpus.options import ReadOptions
from explorer.errors import counted
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.decoding import text_reader
from explorer.formats.flow import Element
from explorer.formats.limits import DEEPEST_NESTING, too_deep
from explorer.formats.talk.turns import Script, Turn, comments, timed
from explorer.formats.xml_trees import parse_text

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_a-z]+(?![a-z])")
_SPOKEN = re.compile(
    r"tx|txt|text|trs|tr[ae]ns[ck]ri\w+|utt|utterances?|speech|spch|orth\w*|sentences?|phrases?"
)
_UNSPOKEN = re.compile(
    r"transl\w*|tradu\w+|übersetzung|ft\w?|fe|free|lit|gloss\w*|gls|g[elnr]|mb|morph\w*|pos|ps|"
    r"notes?|nt|comments?|com|kommentar|gest\w*|"
    r"gaze|head|hands?|ipa|phon\w*|words?|wd|title|"
    r"events?|actions?|noise|code|coding|markers?|trans"
)
_REFERENCE = re.compile(r"ref|id|segnum|segments?")
_NUMBERED = re.compile(r"[^\s\d]*+\d\S*+")


class _Annotation(NamedTuple):
    id: str
    start: float  # in milliseconds
    end: float
    is_timed: bool
    text: str


@dataclass(eq=False)
class _Tier:
    name: str
    participant: str
    words: list[str]  # of its name, or of its type where that says more
    is_coded: bool  # its values come from a controlled vocabulary
    parent: str
    annotations: list[_Annotation] = field(default_factory=list)

    def is_named(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.fullmatch, self.words))

    @property
    def size(self) -> int:
        return sum(len(each.text) for each in self.annotations)

    @property
    def only_segments(self) -> bool:
        """Whether it just cuts the recording up, and leaves the words to a tier below it."""
        values = [each.text for each in self.annotations if each.text]
        numbered = sum(bool(_NUMBERED.fullmatch(value)) for value in values)
        return numbered >= 0.8 * len(values)


def _slots(root: Element) -> dict[str, tuple[float, bool]]:
    """A slot without a time comes just after the one before it."""
    slots, last = {}, 0.0
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
        value = slot.get("TIME_VALUE")
        last = float(value) if value else last + 1e-4
        slots[slot.get("TIME_SLOT_ID")] = last, bool(value)
    return slots


def _annotations(root: Element) -> dict[str, _Annotation]:
    """One that refers to another has that one's time."""
    slots, found, waiting = _slots(root), {}, dict[str, list[Element]]()

    def text(element: Element) -> str:
        return " ".join((element.findtext("ANNOTATION_VALUE") or "").split())

    for element in root.iter("ALIGNABLE_ANNOTATION"):
        (start, is_timed), (end, _) = (slots[element.get(f"TIME_SLOT_REF{n}")] for n in "12")
        key = element.get("ANNOTATION_ID")
        found[key] = _Annotation(key, start, end, is_timed, text(element))
    for element in root.iter("REF_ANNOTATION"):
        waiting.setdefault(element.get("ANNOTATION_REF"), []).append(element)
    known = list(found.values())
    for parent in known:
        for element in waiting.pop(parent.id, ()):
            key = element.get("ANNOTATION_ID")
            found[key] = parent._replace(id=key, text=text(element))
            known.append(found[key])
    return found


def _tiers(root: Element) -> list[_Tier]:
    annotations, tiers = _annotations(root), []
    coded = {
        kind.get("LINGUISTIC_TYPE_ID")
        for kind in root.iterfind("LINGUISTIC_TYPE[@CONTROLLED_VOCABULARY_REF]")
    }
    for element in root.iterfind("TIER"):
        name, kind = element.get("TIER_ID", ""), element.get("LINGUISTIC_TYPE_REF", "")
        participant = element.get("PARTICIPANT", "").strip()
        own = name.partition("@")[0].replace(participant or "\0", "")
        tier = _Tier(name, participant, [], kind in coded, element.get("PARENT_REF", ""))
        for source in (own, kind):
            if not any(map(tier.is_named, (_SPOKEN, _UNSPOKEN, _REFERENCE))):
                tier.words = [word.lower() for word in _NAME_WORD.findall(source)]
        keys = (each.get("ANNOTATION_ID") for each in element.iterfind("ANNOTATION/*"))
        tier.annotations = [annotations[key] for key in keys if key in annotations]
        tiers.append(tier)
    return tiers


def _lineages(tiers: Sequence[_Tier]) -> dict[_Tier, list[_Tier]]:
    """Each tier with those above it, the nearest first."""
    by_name, lineages = {tier.name: tier for tier in tiers}, {}
    for tier in tiers:
        lineage = lineages[tier] = [tier]
        while (parent := by_name.get(lineage[-1].parent)) and parent not in lineage:
            lineage.append(parent)
            if len(lineage) > DEEPEST_NESTING:
                raise too_deep("tiers")
    return lineages


def _speaker(lineage: Sequence[_Tier]) -> str:
    named = [tier.participant for tier in lineage] + [t.name.partition("@")[2] for t in lineage]
    return next(filter(None, named), lineage[-1].name)


def _spoken(lineages: dict[_Tier, list[_Tier]]) -> list[_Tier]:
    """One tier for each speaker: the highest with words, unless it is named as something else."""
    segmenting = {tier for tier in lineages if tier.only_segments}
    possible = [
        tier
        for tier, lineage in lineages.items()
        if tier not in segmenting and segmenting.issuperset(lineage[1:]) and not tier.is_coded
    ]
    likely = [tier for tier in possible if not tier.is_named(_UNSPOKEN)]
    best: dict[str, _Tier] = {}
    # A signed language is written in glosses, which are then all the words that there are.
    for tier in sorted(likely or possible, key=lambda tier: (tier.is_named(_SPOKEN), tier.size)):
        best[_speaker(lineages[tier])] = tier
    return list(best.values())


def _script(lineages: dict[_Tier, list[_Tier]], spoken: Sequence[_Tier]) -> Script:
    """Each utterance is followed by what the other tiers say about its stretch of time."""
    utterances: dict[tuple[float, float, int], list[str]] = {}
    is_timed = {}
    for place, tier in enumerate(spoken):
        for each in filter(lambda each: each.text, tier.annotations):
            utterances.setdefault((each.start, each.end, place), []).append(each.text)
            is_timed[each.start] = each.is_timed
    order = sorted(utterances)
    families: dict[_Tier | None, list[tuple[float, float, int]]] = {None: order}
    for key in order:
        families.setdefault(lineages[spoken[key[2]]][-1], []).append(key)
    others = lineages.keys() - spoken
    remarks: dict[tuple[float, float, int], dict[str, list[str]]] = {}
    for tier, lineage in lineages.items():
        keys = families.get(lineage[-1], order)
        for each in tier.annotations if keys and tier in others else ():
            key = keys[max(bisect_right(keys, (each.start, inf)) - 1, 0)]
            if each.text:
                remarks.setdefault(key, {}).setdefault(tier.name, []).append(each.text)
    script = Script()
    for key in order:
        tier, start = spoken[key[2]], script.start_paragraph()
        speaker = _speaker(lineages[tier])
        script.write(f"{speaker}:", "label")
        script.write(" " + " ".join(utterances[key]))
        for name, values in remarks.get(key, {}).items():
            script.write("\n")
            script.write(f"{name}: {' '.join(values)}", "note")
        when = timed(key[0] / 1000 if is_timed[key[0]] else None)
        script.turns.append(
            Turn(start, script.size, {"speaker": speaker, "tier": tier.name} | when)
        )
    return script


@text_reader
def read(text: str, options: ReadOptions) -> Contents:
    """An .eaf file as one document. The text columns that the user chose name its speech tiers."""
    root = parse_text(text)
    if root.tag != "ANNOTATION_DOCUMENT":
        raise Unreadable("it is not an ELAN file. Correct the ending of its name")
    lineages = _lineages(_tiers(root))
    filled = [tier for tier in lineages if tier.size]
    chosen = [tier for tier in filled if tier.name in options.text_column]
    found = set(chosen or _spoken(lineages) or filled)
    spoken = [tier for tier in filled if tier in found]
    script = _script(lineages, spoken)
    contents = Contents([script.text], parts=[script.parts + comments(script.text)])
    contents.choices = {tier.name: "" for tier in filled}
    contents.chosen = [tier.name for tier in spoken]
    if others := len(filled) - len(spoken):
        contents.notes.append(
            f"Speech was read from {counted(len(spoken), 'tier')}, and not from the other "
            f"{others:,}. To choose the tiers, name them as the text column (--text-column)."
        )
    return contents

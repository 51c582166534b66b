"""What each scheme's dependency labels mean, as roles that all the schemes share.

No label means one thing in one scheme and another in the next, so a corpus may mix them.
"""

from enum import IntEnum, auto


class Role(IntEnum):
    """What a token is to its head."""

    NONE = 0  # it has no label, or one that says nothing, as those of roots and punctuation
    UNKNOWN = auto()
    OTHER = auto()  # known, and of no use in a sketch
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    TOPIC = auto()
    OBJECT = auto()
    INDIRECT_OBJECT = auto()
    MODIFIER = auto()
    NOMINAL = auto()  # a noun's noun, with or without a preposition
    OBLIQUE = auto()  # likewise a verb's
    ADJUNCT = auto()  # an adverb, a noun, a preposition or a clause: its class tells which
    POSSESSOR = auto()
    PARTICLE = auto()
    REFLEXIVE = auto()
    PREDICATIVE = auto()
    OPEN_COMPLEMENT = auto()
    CLAUSE_COMPLEMENT = auto()
    VERBAL = auto()  # an auxiliary's full verb, or a full verb's complement
    MODIFYING_CLAUSE = auto()
    CONJUNCT = auto()
    COORDINATOR = auto()  # one that heads the next conjunct
    COPULA = auto()
    CASE = auto()  # a preposition that hangs from its noun
    PREPOSITION = auto()  # one that heads its noun
    PREPOSITION_OBJECT = auto()
    KERNEL = auto()  # a noun's modifier, or a preposition's noun
    FIXED = auto()


SCHEMES: dict[str, dict[Role, str]] = {
    "Universal Dependencies": {
        Role.NONE: "root ROOT punct dep",
        Role.SUBJECT: "nsubj",
        Role.PASSIVE_SUBJECT: "nsubj:pass",
        Role.TOPIC: "dislocated",
        Role.OBJECT: "obj",
        Role.INDIRECT_OBJECT: "iobj",
        Role.MODIFIER: "amod advmod compound nummod",
        Role.NOMINAL: "nmod",
        Role.OBLIQUE: "obl nmod:tmod",
        Role.POSSESSOR: "nmod:poss det:poss",
        Role.PARTICLE: "compound:prt",
        Role.REFLEXIVE: "expl:pv compound:reflex",
        Role.PREDICATIVE: "compound:dir compound:vv",
        Role.OPEN_COMPLEMENT: "xcomp compound:svc",
        Role.CLAUSE_COMPLEMENT: "ccomp",
        Role.MODIFYING_CLAUSE: "acl",
        Role.CONJUNCT: "conj",
        Role.COPULA: "cop",
        Role.CASE: "case",
        Role.FIXED: "fixed mwe",
        Role.OTHER: "advcl appos aux cc clf cop:own csubj det discourse expl flat foreign goeswith "
        "list mark name nsubj:outer orphan parataxis remnant reparandum vocative",
    },
    # The English models', with the Stanford labels that they grew from.
    "ClearNLP": {
        Role.PASSIVE_SUBJECT: "nsubjpass",
        Role.OBJECT: "dobj",
        Role.INDIRECT_OBJECT: "dative",
        Role.MODIFIER: "neg nn num",
        Role.OBLIQUE: "npadvmod tmod",
        Role.POSSESSOR: "poss",
        Role.PARTICLE: "prt",
        Role.PREDICATIVE: "acomp attr oprd",
        Role.MODIFYING_CLAUSE: "relcl rcmod infmod partmod vmod",
        Role.PREPOSITION: "prep agent",
        Role.PREPOSITION_OBJECT: "pobj pcomp",
        Role.OTHER: "auxpass csubjpass intj meta number possessive preconj predet quantmod",
    },
    # The German model's.
    "TIGER": {
        Role.SUBJECT: "sb",
        Role.OBJECT: "oa oa2 og",
        Role.INDIRECT_OBJECT: "da",
        Role.MODIFIER: "ng",
        Role.OBLIQUE: "ams",
        Role.ADJUNCT: "mo mnr",
        Role.POSSESSOR: "ag",
        Role.PARTICLE: "svp",
        Role.PREDICATIVE: "pd",
        Role.VERBAL: "oc",
        Role.MODIFYING_CLAUSE: "rc",
        Role.CONJUNCT: "cj",
        Role.COORDINATOR: "cd",
        Role.PREPOSITION: "op pg sbp cvc",
        Role.KERNEL: "nk",
        Role.FIXED: "ac",
        Role.OTHER: "adc app avc cm cp dm ep ju nmc par ph pm pnc re rs sp uc vo",
    },
    # The Chinese model's, where they are not UD's or ClearNLP's.
    "CoreNLP Chinese": {
        Role.TOPIC: "nmod:topic",
        Role.MODIFIER: "nmod:assmod",
        Role.OBLIQUE: "nmod:prep nmod:range advmod:loc",
        Role.PREDICATIVE: "advmod:rcomp compound:vc",
        Role.OTHER: "etc",
    },
    # The Macedonian model's, likewise. pozm and pozv are adverbials of place and of time.
    "spaCy Macedonian": {Role.MODIFIER: "att", Role.ADJUNCT: "pozm pozv"},
}
_ROLES = {
    label: role
    for scheme in SCHEMES.values()
    for role, labels in scheme.items()
    for label in labels.split()
} | {"": Role.NONE}


def role_of(label: str) -> Role:
    """A subtype, such as obl:arg, goes with its type unless it has a role of its own."""
    return _ROLES.get(label, _ROLES.get(label.partition(":")[0], Role.UNKNOWN))

"""A word sketch's pairs, found token by token, to hold the arrays to."""

from explorer.corpus.relations.labels import Role, role_of

VERBS, NOUNS = ("VERB", "AUX"), ("NOUN", "PROPN")
PLAIN = {
    Role.OBJECT: ("Objects", "Object of"),
    Role.INDIRECT_OBJECT: ("Indirect objects", "Indirect object of"),
    Role.TOPIC: ("Topics", "Topic of"),
    Role.POSSESSOR: ("Possessors", "Possessor of"),
    Role.PARTICLE: ("Particles", "Particle of"),
    Role.REFLEXIVE: ("Reflexives", "Reflexive of"),
    Role.PREDICATIVE: ("Complements", "Complement of"),
    Role.CLAUSE_COMPLEMENT: ("Clause complements", "Clause complement of"),
}
SUBJECTS, PASSIVE = ("Subjects", "Subject of"), ("Passive subjects", "Passive subject of")
MODIFIERS, OBLIQUES = ("Modifiers", "Modifies"), ("Obliques", "Oblique of")
PREDICATES, VERBAL = ("Predicates", "Predicate of"), ("Verb complements", "Verb complement of")


class Token:
    def __init__(self, number, form, lemma, pos, tag, label):
        self.number, self.form, self.pos, self.tag = number, form.lower(), pos, tag
        self.word = self.form if lemma == "_" else lemma
        self.role, self.head, self.next, self.children = role_of(label), None, None, []

    def child(self, *roles, test=lambda token: True):
        return next((c for c in self.children if c.role in roles and test(c)), None)

    @property
    def subject(self):
        return self.child(Role.SUBJECT, Role.PASSIVE_SUBJECT)

    @property
    def case(self):
        return self.child(Role.CASE, test=lambda c: c.pos != "PART")

    @property
    def copula(self):
        return None if self.pos in VERBS else self.child(Role.COPULA)

    @property
    def full(self):
        below = self.child(Role.VERBAL, test=lambda c: c.pos in VERBS)
        return below.full if below and self.pos == "AUX" else self

    @property
    def is_preposition(self):
        may_be = (Role.ADJUNCT, Role.INDIRECT_OBJECT, Role.PREDICATIVE, Role.PREPOSITION_OBJECT)
        return self.role == Role.PREPOSITION or (self.pos == "ADP" and self.role in may_be)

    @property
    def first_of_list(self):
        if self.role != Role.CONJUNCT or self.subject:
            return self
        return (self.head.head if self.head.role == Role.COORDINATOR else self.head).first_of_list


def sentences_in(text):
    """The tokens of each sentence of CoNLL-U, linked to their heads and children."""
    for block in text.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()]
        tokens = [Token(int(row[0]), *row[1:5], row[7]) for row in rows]
        for token, row, following in zip(tokens, rows, [*tokens[1:], None], strict=True):
            token.next = following
            if int(row[6]):
                token.head = tokens[int(row[6]) - 1]
                token.head.children.append(token)
            else:
                token.role = Role.NONE
        yield tokens


def phrase(words, noun):
    for _ in range(3):
        if not (t := words[-1].next):
            break
        completes = t.role == Role.FIXED or (t.role, t.pos) == (Role.PREPOSITION_OBJECT, "ADP")
        if not (
            (completes and t.head in words) or (t.role, t.pos, t.head) == (Role.CASE, "ADP", noun)
        ):
            break
        words.append(t)
    name = " ".join(t.word.lower() if t.pos == "ADP" else t.form for t in words)
    return f"Phrases with {name}", f"In phrases with {name}"


def subject_arcs(t):
    head = t.head
    verb = head.full
    is_passive = verb.tag == "VVPP" and verb.head and verb.head.word == "werden"
    if is_passive:
        yield PASSIVE, verb, t.full
    if head.copula or head.pos in (*NOUNS, "ADJ"):
        yield SUBJECTS, head.copula, t
        if not head.case:
            yield PREDICATES, t, head
    elif not is_passive:
        yield SUBJECTS, verb, t.full
    if verb.pos == "AUX":
        yield PREDICATES, t, verb.child(Role.PREDICATIVE, test=lambda c: not c.is_preposition)


def relation_of(t):
    """For a token that is neither a subject nor in a prepositional phrase."""
    match t.role:
        case Role.PASSIVE_SUBJECT:
            return PASSIVE
        case Role.OPEN_COMPLEMENT:
            return VERBAL if t.pos in VERBS else PLAIN[Role.PREDICATIVE]
        case Role.VERBAL if t.head.pos != "AUX":
            return PLAIN[Role.CLAUSE_COMPLEMENT] if t.subject else VERBAL
        case Role.MODIFYING_CLAUSE if t.pos != "ADJ" or t.subject:
            return "Modifying clauses", "In clauses modifying"
        case Role.OBLIQUE if t.pos != "ADP":
            return OBLIQUES
        case Role.ADJUNCT if t.pos in (*NOUNS, *VERBS):
            return OBLIQUES if t.pos in NOUNS else None
        case Role.MODIFIER | Role.NOMINAL | Role.KERNEL | Role.ADJUNCT | Role.MODIFYING_CLAUSE:
            return None if t.pos in ("DET", "ADP") else MODIFIERS
    return PLAIN.get(t.role)


def arcs_at(t):
    if t.copula:
        yield phrase([t.case], t) if t.case else PLAIN[Role.PREDICATIVE], t.copula, t
    if not (head := t.head) or t.is_preposition:
        return
    follows = t.role in (Role.ADJUNCT, Role.INDIRECT_OBJECT) and t.pos in NOUNS
    if head.is_preposition and (
        t.role in (Role.PREPOSITION_OBJECT, Role.KERNEL) or (follows and t.number > head.number)
    ):
        above = head.head
        words = [above, head] if above.is_preposition and above.next is head else [head]
        if not (governor := (above.head if above.is_preposition else above).full).is_preposition:
            yield phrase(words, t), governor, t
    elif t.role in (Role.OBLIQUE, Role.NOMINAL) and t.case:
        yield phrase([t.case], t), head, t
    elif t.role == Role.SUBJECT:
        yield from subject_arcs(t)
    elif names := relation_of(t):
        yield names, head.full, t.full


def pairs_in(tokens):
    """Each token, relation and collocate, once."""
    found = set()
    for token in tokens:
        for (down, up), head, dependent in arcs_at(token):
            found |= {(head, down, dependent), (dependent, up, head)}
    firsts = [token.first_of_list for token in tokens]
    for token, first in zip(tokens, firsts, strict=True):
        if firsts.count(first) > 1:
            found |= {
                (token, "And/or", t) for t, f in zip(tokens, firsts, strict=True) if f is first
            }
    return {
        (node, name, other.word)
        for node, name, other in found
        if node and other and node is not other and other.pos != "PUNCT"
    }

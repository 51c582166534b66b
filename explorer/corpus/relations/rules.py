"""The relations of a word sketch, and the rules that find them in trees.

A sentence gives the same pairs whether its prepositions, copulas and auxiliaries head the
content words, as in ClearNLP and TIGER, or hang from them, as in Universal Dependencies.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, positions_in
from explorer.corpus.relations.labels import Role
from explorer.corpus.relations.trees import Trees, WordClass


class Relation(NamedTuple):
    """Its names in the sketch of the governing word, and in that of the dependent one."""

    of_head: str
    of_dependent: str


SUBJECTS = Relation("Subjects", "Subject of")
PASSIVE_SUBJECTS = Relation("Passive subjects", "Passive subject of")
MODIFIERS = Relation("Modifiers", "Modifies")
OBLIQUES = Relation("Obliques", "Oblique of")
PREDICATES = Relation("Predicates", "Predicate of")
COMPLEMENTS = Relation("Complements", "Complement of")
VERB_COMPLEMENTS = Relation("Verb complements", "Verb complement of")
CLAUSE_COMPLEMENTS = Relation("Clause complements", "Clause complement of")
MODIFYING_CLAUSES = Relation("Modifying clauses", "In clauses modifying")
PHRASES = Relation("Phrases with", "In phrases with")  # the preposition follows
AND_OR = Relation("And/or", "And/or")
_BY_ROLE = {
    Role.OBJECT: Relation("Objects", "Object of"),
    Role.INDIRECT_OBJECT: Relation("Indirect objects", "Indirect object of"),
    Role.TOPIC: Relation("Topics", "Topic of"),
    Role.POSSESSOR: Relation("Possessors", "Possessor of"),
    Role.PARTICLE: Relation("Particles", "Particle of"),
    Role.REFLEXIVE: Relation("Reflexives", "Reflexive of"),
    Role.PREDICATIVE: COMPLEMENTS,
    Role.CLAUSE_COMPLEMENT: CLAUSE_COMPLEMENTS,
    Role.OBLIQUE: OBLIQUES,
}
RELATIONS = (
    *(SUBJECTS, PASSIVE_SUBJECTS, *_BY_ROLE.values(), VERB_COMPLEMENTS, PREDICATES),
    *(MODIFIERS, MODIFYING_CLAUSES, AND_OR, PHRASES),
)
_LONGEST_PREPOSITION = 4  # words
_MOST_AUXILIARIES = 3


class Arcs(NamedTuple):
    """Pairs of tokens in one relation, with the ranges of their prepositions if they have any."""

    relation: Relation
    heads: Ints
    dependents: Ints
    prepositions: tuple[Ints, Ints] | None = None


def _one_of(values: Ints, *wanted: IntEnum) -> Mask:
    return np.logical_or.reduce([values == each.value for each in wanted])


class Rules:
    """Finds the arcs of some trees."""

    def __init__(self, trees: Trees) -> None:
        self._trees, self._heads, self._classes = trees, trees.heads, trees.classes
        core = (Role.NONE, Role.SUBJECT, Role.OBJECT, Role.CONJUNCT)
        self._roles = trees.roles.copy()
        self._roles[trees.has_particle & ~_one_of(trees.roles, *core)] = Role.OBLIQUE
        self._is_verb = self._of_class(WordClass.VERB, WordClass.AUXILIARY)
        self._is_adposition = self._of_class(WordClass.ADPOSITION)
        may_be = (Role.ADJUNCT, Role.INDIRECT_OBJECT, Role.PREDICATIVE, Role.PREPOSITION_OBJECT)
        self._is_preposition = self._has(Role.PREPOSITION) | (
            self._is_adposition & self._has(*may_be)
        )
        self._subjects = self._child(self._has(Role.SUBJECT, Role.PASSIVE_SUBJECT))
        self._copulas = np.where(self._is_verb, -1, self._child(self._has(Role.COPULA)))
        # Particles such as 's and 的 have the same label, and are no prepositions.
        self._cases = self._child(self._has(Role.CASE) & ~self._of_class(WordClass.PARTICLE))
        self._is_marked = (self._cases >= 0) | trees.has_particle
        self._full_verbs = self._find_full_verbs()

    def _has(self, *roles: Role) -> Mask:
        return _one_of(self._roles, *roles)

    def _of_class(self, *classes: WordClass) -> Mask:
        return _one_of(self._classes, *classes)

    def _child(self, wanted: Mask) -> Ints:
        """Each token's first child among those wanted, or -1."""
        children, own = np.full(len(wanted), -1), np.flatnonzero(wanted)
        heads, firsts = np.unique(self._heads[own], return_index=True)
        children[heads] = own[firsts]
        children[-1] = -1
        return children

    def _find_full_verbs(self) -> Ints:
        """For an auxiliary that heads a full verb, that verb; for any other token, itself."""
        below = self._child(self._has(Role.VERBAL) & self._is_verb)
        auxiliaries = np.flatnonzero((below >= 0) & self._of_class(WordClass.AUXILIARY))
        verbs = np.arange(len(below))
        verbs[auxiliaries], verbs[-1] = below[auxiliaries], -1
        for _ in range(_MOST_AUXILIARIES - 1):
            verbs[auxiliaries] = verbs[verbs[auxiliaries]]
        return verbs

    def _arcs(self, relation: Relation, wanted: Mask) -> Arcs:
        own = np.flatnonzero(wanted)
        return Arcs(relation, self._full_verbs[self._heads[own]], self._full_verbs[own])

    def _preposition_objects(self) -> Mask:
        heads = self._heads
        follows = self._has(Role.ADJUNCT, Role.INDIRECT_OBJECT) & self._of_class(WordClass.NOUN)
        follows &= heads < np.arange(len(heads))
        is_object = self._has(Role.PREPOSITION_OBJECT, Role.KERNEL) | follows
        return is_object & self._is_preposition[heads] & ~self._is_preposition

    def _lengthened(self, starts: Ints, ends: Ints, nouns: Ints) -> tuple[Ints, Ints]:
        """Prepositions with the words that complete them: because of, out of, à cause de."""
        for _ in range(_LONGEST_PREPOSITION - 1):
            heads, roles = self._heads[ends], self._roles[ends]
            completes = (roles == Role.FIXED) | (
                (roles == Role.PREPOSITION_OBJECT) & self._is_adposition[ends]
            )
            is_second = (roles == Role.CASE) & (heads == nouns) & self._is_adposition[ends]
            ends = ends + (is_second | (completes & (heads >= starts) & (heads < ends)))
        return starts, ends

    def _headed_phrases(self, is_object: Mask) -> Arcs:
        """Where the preposition heads its noun. It may hang from another, as in out of."""
        nouns = np.flatnonzero(is_object)
        own = self._heads[nouns]
        above = self._heads[own]
        is_nested = self._is_preposition[above]
        starts = np.where(is_nested & (above == own - 1), above, own)
        governors = self._full_verbs[np.where(is_nested, self._heads[above], above)]
        governors[self._is_preposition[governors]] = -1
        return Arcs(PHRASES, governors, nouns, self._lengthened(starts, own + 1, nouns))

    def _marked_phrases(self, nouns: Ints, governors: Ints) -> Arcs:
        """Where the preposition hangs from its noun, or is a part of it."""
        starts = np.where(self._trees.has_particle[nouns], nouns, self._cases[nouns])
        return Arcs(PHRASES, governors, nouns, self._lengthened(starts, starts + 1, nouns))

    def _subjects_and_predicates(self) -> Iterator[Arcs]:
        heads, copulas, is_subject = self._heads, self._copulas, self._has(Role.SUBJECT)
        is_passive = is_subject & self._trees.is_passive[self._full_verbs[heads]]
        yield self._arcs(PASSIVE_SUBJECTS, is_passive | self._has(Role.PASSIVE_SUBJECT))
        is_predicate = (copulas >= 0) | self._of_class(WordClass.ADJECTIVE, WordClass.NOUN)
        yield self._arcs(SUBJECTS, is_subject & ~is_passive & ~is_predicate[heads])
        # The predicate heads the clause, and any copula hangs from it.
        subjects = np.flatnonzero(is_subject & is_predicate[heads])
        yield Arcs(SUBJECTS, copulas[heads[subjects]], subjects)
        subjects = subjects[~self._is_marked[heads[subjects]]]
        yield Arcs(PREDICATES, subjects, heads[subjects])
        own = np.flatnonzero((copulas >= 0) & ~self._is_marked)
        yield Arcs(COMPLEMENTS, copulas[own], own)
        own = np.flatnonzero((copulas >= 0) & self._is_marked)
        yield self._marked_phrases(own, copulas[own])
        # The copula heads the clause. In TIGER, the subject may hang from an auxiliary above it.
        is_linked = self._of_class(WordClass.AUXILIARY)[heads] & ~self._is_preposition
        predicates = self._child(self._has(Role.PREDICATIVE) & is_linked)
        subjects = np.flatnonzero(is_subject)
        yield Arcs(PREDICATES, subjects, predicates[self._full_verbs[heads[subjects]]])

    def _complements(self) -> Iterator[Arcs]:
        is_open = self._has(Role.OPEN_COMPLEMENT)
        is_verbal = self._has(Role.VERBAL) & ~self._of_class(WordClass.AUXILIARY)[self._heads]
        has_subject = self._subjects >= 0
        yield self._arcs(COMPLEMENTS, is_open & ~self._is_verb)
        yield self._arcs(VERB_COMPLEMENTS, (is_open & self._is_verb) | (is_verbal & ~has_subject))
        yield self._arcs(CLAUSE_COMPLEMENTS, is_verbal & has_subject)

    def _modifiers(self, is_free: Mask) -> Iterator[Arcs]:
        is_noun, is_adjunct = self._of_class(WordClass.NOUN), self._has(Role.ADJUNCT)
        is_clause = self._has(Role.MODIFYING_CLAUSE)
        # Japanese and Korean count an adjective before its noun as a clause.
        is_adjective = self._of_class(WordClass.ADJECTIVE) & (self._subjects < 0)
        modifies = self._has(Role.MODIFIER, Role.NOMINAL, Role.KERNEL) | (is_clause & is_adjective)
        modifies |= is_adjunct & ~is_noun & ~self._is_verb
        modifies &= ~self._of_class(WordClass.DETERMINER, WordClass.ADPOSITION)
        yield self._arcs(MODIFIERS, modifies & is_free)
        yield self._arcs(OBLIQUES, is_adjunct & is_noun & is_free)
        yield self._arcs(MODIFYING_CLAUSES, is_clause & ~is_adjective)

    def _coordinations(self, is_node: Mask) -> Arcs:
        """Each node with every other member of its list, whichever of them it hangs from."""
        # A conjunct with a subject of its own is a clause, and no partner of the word before.
        later = np.flatnonzero(self._has(Role.CONJUNCT) & (self._subjects < 0))
        above = self._heads[later]
        above = np.where(self._roles[above] == Role.COORDINATOR, self._heads[above], above)
        firsts = np.arange(len(self._heads))
        firsts[later] = above
        for _ in range(len(later).bit_length()):  # bounded, since a source's tree may have a cycle
            firsts[later] = firsts[firsts[later]]
        members = np.union1d(later, above)
        members = members[np.argsort(firsts[members], kind="stable")]
        lists, nodes = firsts[members], members[is_node[members]]
        low, high = (np.searchsorted(lists, firsts[nodes], side) for side in ("left", "right"))
        return Arcs(AND_OR, np.repeat(nodes, high - low), members[positions_in(low, high)])

    def arcs(self, is_node: Mask) -> Iterator[Arcs]:
        """At least all those that touch a node. An end of -1 is no token."""
        is_object = self._preposition_objects()
        is_phrase = self._has(Role.OBLIQUE, Role.NOMINAL) & self._is_marked
        nouns = np.flatnonzero(is_phrase)
        yield self._marked_phrases(nouns, self._heads[nouns])
        yield self._headed_phrases(is_object)
        is_free = ~(is_object | is_phrase | self._is_preposition)
        # A preposition without its noun, as in what I took care of, has the noun's label.
        is_free &= ~(self._has(Role.OBLIQUE) & self._is_adposition)
        for role, relation in _BY_ROLE.items():
            yield self._arcs(relation, self._has(role) & is_free)
        yield from self._subjects_and_predicates()
        yield from self._complements()
        yield from self._modifiers(is_free)
        yield self._coordinations(is_node)

"""A sentence that spaCy annotated, in the terms that Universal Dependencies allows.

The English and German models have schemes of their own. Their relations are renamed, but their
trees are not rebuilt: a preposition still heads its noun.
"""

_SPACY_ROOT = "ROOT"
_RELATIONS = (
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse "
    "dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis "
    "punct reparandum root vocative xcomp"
)
_UNIVERSAL = frozenset(_RELATIONS.split())
_NEAREST = {
    # ClearNLP, for English
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
    # TIGER, for German
    "ag": "nmod",
    "app": "appos",
    "cd": "cc",
    "cj": "conj",
    "cp": "mark",
    "ep": "expl",
    "ng": "advmod",
    "oa": "obj",
    "pnc": "flat",
    "rc": "acl",
    "sb": "nsubj",
    "svp": "compound:prt",
}


def _relation(name: str) -> str:
    """One with no counterpart is the unspecified relation, dep."""
    return name if name.partition(":")[0] in _UNIVERSAL else _NEAREST.get(name, "dep")


def in_universal_terms(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """The layers for the standard columns. A source's own tree is left as it is."""
    if _SPACY_ROOT not in columns["dep"]:
        return columns
    heads, relations = list(columns["head"]), list(map(_relation, columns["dep"]))
    # A long sentence is parsed in parts, and the format has one root.
    first, *others = (place for place, name in enumerate(columns["dep"]) if name == _SPACY_ROOT)
    relations[first] = "root"
    for place in others:
        heads[place], relations[place] = str(first + 1), "parataxis"
    return columns | {
        "pos": ["X" if tag == "SPACE" else tag for tag in columns["pos"]],
        "feats": ["|".join(sorted(each.split("|"), key=str.lower)) for each in columns["feats"]],
        "head": heads,
        "dep": relations,
    }

"""Constituency trees from the source's brackets, or projected from dependencies."""

import re
from typing import Any

_PHRASES = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "NUM"), "NP"),
    **dict.fromkeys(("VERB", "AUX"), "VP"),
    "ADP": "PP",
    "ADJ": "ADJP",
    "ADV": "ADVP",
}
_IN_A_NAME = ("compound", "nummod", "nk", "goeswith", "flat")
_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "csubj", "csubjpass", "sb")


def without_traces(tree: Any, *, plain_labels: bool = False) -> Any:
    """None if nothing is left. A plain label has no function or index, as NP for NP-SBJ-1."""
    from nltk import Tree

    if isinstance(tree, str):
        return tree
    children = (without_traces(child, plain_labels=plain_labels) for child in tree)
    if tree.label() == "-NONE-" or not (kept := [child for child in children if child is not None]):
        return None
    if not tree.label() and len(kept) == 1:
        return kept[0]
    return Tree(re.sub(r"(?<=\w)[-=|].*", "", tree.label()) if plain_labels else tree.label(), kept)


def gold_tree(pieces: list[str], tags: list[str], words: list[str]) -> Any:
    """None unless the pieces make one whole tree."""
    from nltk import Tree

    written = (re.sub(r"(\(-NONE- [^()]*\))|\*", lambda m: m[1] or " @", piece) for piece in pieces)
    try:
        tree = without_traces(Tree.fromstring("".join(written)))
    except ValueError:
        return None
    if tree is None or tree.leaves() != ["@"] * len(words):
        return None
    for place, tag, word in zip(tree.treepositions("leaves"), tags, words, strict=True):
        tree[place] = Tree(tag, [word]) if tag else word
    return tree


def _projective(heads: list[int]) -> list[int]:
    """Arcs that cross others are lifted to a higher head. -1 is above every root."""
    heads = list(heads)

    def is_under(token: int, head: int) -> bool:
        for _ in heads:
            if token in (head, -1):
                break
            token = heads[token]
        return token == head

    heads = [head if is_under(token, -1) else -1 for token, head in enumerate(heads)]
    while crossing := [
        (abs(token - head), token)
        for token, head in enumerate(heads)
        if head >= 0
        and not all(is_under(t, head) for t in range(min(token, head), max(token, head)))
    ]:
        token = min(crossing)[1]
        heads[token] = heads[heads[token]]
    return heads


def projected_tree(
    words: list[str], tags: list[str], classes: list[str], heads: list[int], relations: list[str]
) -> Any:
    """A phrase for each word that has dependents, and for each noun, named after its class."""
    from nltk import Tree

    dependents: dict[int, list[int]] = {}
    for token, head in enumerate(_projective(heads)):
        dependents.setdefault(head, []).append(token)

    def phrase(head: int) -> Any:
        own, label = sorted([head, *dependents.get(head, ())]), _PHRASES.get(classes[head], "XP")
        parts = [Tree(tags[t] or "X", [words[t]]) if t == head else phrase(t) for t in own]
        if len(own) == 1 and (label != "NP" or relations[head] in _IN_A_NAME):
            return parts[0]
        subjects = [p for p, t in enumerate(own) if t != head and relations[t] in _SUBJECTS]
        if subjects and own[subjects[-1]] < head:
            cut, end = (
                subjects[-1] + 1,
                len(own) - (own[-1] != head and relations[own[-1]] == "punct"),
            )
            return Tree("S", [*parts[:cut], Tree("VP", parts[cut:end]), *parts[end:]])
        if own[0] != head and relations[own[0]] == "case":
            return Tree("PP", [parts[0], Tree(label, parts[1:])])
        return Tree("S" if subjects else label, parts)

    tops = [phrase(root) for root in dependents[-1]]
    return tops[0] if len(tops) == 1 else Tree("ROOT", tops)

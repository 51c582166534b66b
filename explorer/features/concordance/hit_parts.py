"""A concordance's search, as the rule that makes parts of its hits."""

from explorer.analyses.base import Request
from explorer.analyses.concordance import Concordance
from explorer.analyses.search_query import SearchQuery
from explorer.corpus.cql.building import exact_cql
from explorer.corpus.parts.rules import PartRule
from explorer.corpus.query import literal_query
from explorer.corpus.scope import EVERYTHING


def _is_plain(search: SearchQuery) -> bool:
    return search.form_of(search.match) == "norm"


def rule_for(search: SearchQuery) -> PartRule:
    """Each hit with its sentence. A regular expression's parts are its matches."""
    if search.cql:
        return PartRule("cql", search.cql)
    if search.regex:
        return PartRule("matches", ("" if search.keep_case else "(?i)") + search.regex)
    if search.item and not _is_plain(search):
        return PartRule("cql", exact_cql(search.match, search.item))
    return PartRule("query", search.query or " | ".join(map(literal_query, search.item)))


def caution_about(request: Request) -> str:
    """How the rule's hits may differ from the lines, if they do."""
    asked = Concordance.like(request.analysis)
    search, lines, cautions = asked.search, asked.filters, []
    if request.scope != EVERYTHING or not lines.keeps_all:
        cautions.append("Parts are made of every hit, whatever the scope and the lines' filters.")
    if search.query and not _is_plain(search):
        cautions.append("This search matches words in any case. For stems or lemmas, use CQL.")
    if search.cql and search.longest:
        cautions.append("This takes the shortest match.")
    return " ".join(cautions)

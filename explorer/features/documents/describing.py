"""The methods behind the table of documents, as a paper would state them."""

from explorer.analyses.methods import Describers, grouped
from explorer.analyses.results import Result
from explorer.features.documents.analysis import Documents
from explorer.features.documents.diversity import HDD_SAMPLE, MATTR_WINDOW, MTLD_THRESHOLD

DIVERSITY = (
    f"Lexical diversity was measured by MATTR over {MATTR_WINDOW} words (Covington and McFall "
    f"2010), and by MTLD at {MTLD_THRESHOLD} and HD-D on {HDD_SAMPLE} words "
    "(McCarthy and Jarvis 2010)."
)


def _documents(analysis: Documents, result: Result) -> list[str]:
    return [DIVERSITY if analysis.measures else "The texts were listed with their fields."]


METHODS: Describers = {
    "documents": _documents,
    "field-values": lambda analysis, result: grouped(result),
}

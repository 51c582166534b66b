"""The chart of a word's relatives."""

import numpy as np

from explorer.algorithms.strings import encoded
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import related_bars
from explorer.charts.specs import Chart


def relatives(result: Result, view: View) -> Chart:
    """Bars of the counts of those WordNet relatives of a word that occur in the subcorpus."""
    related = result["related"]
    _, rows = np.unique(encoded(related.column("item"))[0], return_index=True)
    rows = rows[related.numbers("count")[rows] > 0]
    return related_bars(result, "related", "count", rows, "Related words in the scope", view)

"""The chart of a field's values."""

from explorer.analyses.results import Result
from explorer.charts.by_field import by_group
from explorer.charts.options import View
from explorer.charts.specs import Chart


def values(result: Result, view: View) -> Chart:
    """A chart of the number of documents, or a chosen measure, for each value of a field."""
    return by_group(result, view, "documents")

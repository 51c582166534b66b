"""Exporting a chart in a worker, which loads Qt only when it has to."""

from dataclasses import dataclass
from pathlib import Path

from explorer.analyses.base import Context
from explorer.charts.options import Figure
from explorer.charts.specs import Chart
from explorer.project.inputs import refuse_overwriting
from explorer.project.snapshots import CorpusRef
from explorer.tasks.base import Task, WriteFile


@dataclass(frozen=True, eq=False)
class RenderChart(Task):
    """The chart as PNG bytes, for the preview and the clipboard."""

    is_quick = False

    chart: Chart
    figure: Figure

    def run(self, context: Context) -> bytes:
        from explorer.charts.files import chart_bytes

        context.progress("Drawing the chart")
        return chart_bytes(self.chart, self.figure, ".png")


@dataclass(frozen=True, eq=False)
class ExportChart(WriteFile):
    """Draws a chart into a PNG, SVG or PDF file in a worker, and returns the path."""

    chart: Chart
    figure: Figure
    path: Path
    ref: CorpusRef

    def run(self, context: Context) -> Path:
        from explorer.charts.files import write_chart

        refuse_overwriting(self.path, self.ref.folder)
        context.progress("Drawing the chart")
        write_chart(self.path, self.chart, self.figure)
        return self.path

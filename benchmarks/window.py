"""How soon the window appears, how late its timer gets under load, and how soon Cancel bites.

Usage: window.py FOLDER, where FOLDER holds mixed.jsonl and mixed-x10.jsonl. Needs a screen.
"""

import gc
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from measuring import Report, in_fresh_process

# Each script says when its window has been painted once, and then ends.
_WATCH = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication
class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: (print(flush=True), os._exit(0)))
        return False
run = QApplication.exec
def watched_exec(*_):
    QApplication.instance().installEventFilter(Watch(QApplication.instance()))
    run()
QApplication.exec = watched_exec
"""
_BARE = "import pyqtgraph as pg; app = pg.mkQApp(); w = pg.PlotWidget(); w.show(); app.exec()"
_OURS = "from explorer.cli import main; main([])"


def first_paint(script: str) -> float:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", _WATCH + script], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        return time.perf_counter() - start


class Tour:
    """Drives a real window while a 10 ms timer notes its longest delay in each step."""

    def __init__(self) -> None:
        from PySide6.QtCore import Qt, QTimer
        from PySide6.QtWidgets import QApplication

        from explorer.engine.startup import keep_pandas_out
        from explorer.gui.application import prepare
        from explorer.gui.main_window import MainWindow

        keep_pandas_out()
        prepare(application := QApplication([]))
        self.window = MainWindow(application)
        self.window.show()
        gc.freeze()
        self.delays: dict[str, float] = {}
        self._step, self._last = "start", time.perf_counter()
        self._timer = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self.wait(0.5)
        self.delays.clear()

    def _tick(self) -> None:
        now = time.perf_counter()
        self.delays[self._step] = max(self.delays.get(self._step, 0), now - self._last - 0.01)
        self._last = now

    def wait(self, seconds: float) -> None:
        from PySide6.QtCore import QEventLoop, QTimer

        loop = QEventLoop()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        loop.exec()

    def step(self, name: str, action: Callable[[], object]) -> None:
        self._step = name
        action()
        self.wait(0.3)
        while self.window.jobs.active:
            self.wait(0.3)

    def cancel(self, action: Callable[[], object], after: float) -> float:
        """Seconds from the click on Cancel to the last moment that a worker used a core."""
        self._step = "cancelling"
        action()
        self.wait(after)
        assert self.window.jobs.active, "the job ended before it could be cancelled"
        workers = [psutil.Process(pid) for pid in self.window.jobs.pool.pids()]

        def busy_times() -> list[float]:
            return [sum(w.cpu_times()[:2]) for w in workers if w.is_running()]

        clicked = last_busy = time.perf_counter()
        before = busy_times()
        self.window.job_bar.cancel.click()
        while time.perf_counter() - last_busy < 1:
            self.wait(0.02)
            try:
                if (now := busy_times()) != before:
                    before, last_busy = now, time.perf_counter()
            except psutil.NoSuchProcess:
                last_busy = time.perf_counter()
        return last_busy - clicked


def touring(source: str, cancel_after: str) -> dict[str, object]:
    from explorer.features.frequency.analysis import Frequency
    from explorer.registry import page_names
    from explorer.tasks.opening import OpenSources

    tour = Tour()
    window = tour.window
    cancels = [
        tour.cancel(lambda: window.opener.open(OpenSources((Path(source),))), float(cancel_after))
    ]
    tour.step("import and overview", lambda: window.opener.open(OpenSources((Path(source),))))
    workspace = window.workspace
    for name in page_names():
        tour.step(name, lambda name=name: workspace.show_page(name))
    for query in ("the", "*"):
        tour.step(
            f"lines of {query}", lambda query=query: workspace.top_bar.search.run("query", query)
        )
        tour.step("scrolling", workspace.page.table.scrollToBottom)
    tour.step("lines of the", lambda: workspace.top_bar.search.run("query", "the"))
    tour.step("reader", lambda: workspace.page.table.selectRow(1000))
    tour.step("sorting the lines", lambda: workspace.page.table.sort_by_column(3))
    for name in ("breakdown", "dispersion", "collocates", "concordance"):
        tour.step(f"{name} of the", lambda name=name: workspace.show_page(name))
    tour.step("selecting all lines", workspace.page.table.selectAll)

    tour.step("ranked search", lambda: workspace.top_bar.search.run("ranked", "oil prices"))

    def list_ngrams(n: int) -> None:
        workspace.session.show(workspace.session.request(Frequency(n=n)))

    tour.step("bigrams", lambda: list_ngrams(2))
    tour.step("sorting bigrams", lambda: workspace.page.table.sort_by_column(0))
    cancels.append(tour.cancel(lambda: list_ngrams(5), float(cancel_after)))
    window.close()
    return {"delays": tour.delays, "cancel": max(cancels)}


def compare(folder: Path, report: Report) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        pairs = [(first_paint(_OURS), first_paint(_BARE)) for _ in range(7)]
        ours, bare = map(statistics.median, zip(*pairs, strict=True))
        report.within("First window / bare pyqtgraph", ours, bare, 2)
        for name, cancel_after in (("mixed.jsonl", 0.8), ("mixed-x10.jsonl", 4)):
            found = in_fresh_process("window.py", "touring", folder / name, cancel_after)
            step, delay = max(found["delays"].items(), key=lambda pair: pair[1])
            print({step: round(1000 * d) for step, d in found["delays"].items()}, file=sys.stderr)
            report.under(f"{name}: latest timer ({step})", 1000 * delay, 100, "ms")
            report.under(f"{name}: Cancel", found["cancel"], 0.5, "s")


if __name__ == "__main__":
    if sys.argv[1] == "touring":
        print(json.dumps(touring(*sys.argv[2:])))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)

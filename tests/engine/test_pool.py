"""Real worker processes."""

import os
import subprocess
import sys
from contextlib import closing, suppress

import psutil
import pytest

from explorer.analyses.base import Request
from explorer.corpus.scope import EVERYTHING, Values
from explorer.engine.pool import ENDINGS, Job, WorkerPool
from explorer.features.frequency.two_scopes import CompareFrequencies
from explorer.features.overview.statistics import Statistics
from explorer.subprocesses import Child
from explorer.tasks.base import RunAnalysis
from explorer.tasks.opening import OpenSources
from tests.support import Die, Gated, Pid, Spin, counts, wait_for


class Watched:
    def __init__(self, pool, task):
        self.events = []
        self.job = Job(task, lambda _, *event: self.events.append(event))
        pool.submit(self.job)

    def first(self, *kinds):
        wait_for(lambda: any(kind in kinds for kind, _ in self.events))
        return next(event for event in self.events if event[0] in kinds)

    def outcome(self, expected="done"):
        kind, content = self.first(*ENDINGS)
        assert kind == expected, content
        return content


@pytest.fixture
def pool():
    pool = WorkerPool()
    yield pool
    pids = pool.pids()
    pool.close()
    assert not any(map(psutil.pid_exists, pids))


def test_an_analysis_over_two_scopes(pool, town):
    analysis = CompareFrequencies(against=Values("subject", ("market",)))
    request = Request(town.ref, Values("subject", ("weather",)), analysis)
    rows = Watched(pool, RunAnalysis(request)).outcome()["frequency"].rows()
    for side, subject in (("count_a", "weather"), ("count_b", "market")):
        expected = counts(town, where={"subject": subject}, cache=False)
        assert {row["item"]: row[side] for row in rows if row[side]} == expected


def test_a_preview_arrives_mid_job_and_is_not_cached(pool, town, tmp_path):
    task = RunAnalysis(Request(town.ref, EVERYTHING, Gated(folder=str(tmp_path))))
    first = Watched(pool, task)
    assert first.first("preview", *ENDINGS)[1]["stage"].rows() == [{"stage": 1}]
    pool.cancel(first.job)
    first.outcome("cancelled")
    (tmp_path / "open").touch()
    assert Watched(pool, task).outcome()["stage"].rows() == [{"stage": 2}]


def test_statistics_preview_their_counts_before_the_slow_measures(pool, town):
    watched = Watched(pool, RunAnalysis(Request(town.ref, EVERYTHING, Statistics())))
    (final,) = watched.outcome()["summary"].rows()
    (early,) = watched.first("preview")[1]["summary"].rows()
    assert final.keys() - early.keys() == {"mattr", "mtld", "hdd"}
    assert early.items() <= final.items()


def test_two_workers_that_want_one_result_compute_it_once(pool, town, tmp_path):
    task = RunAnalysis(Request(town.ref, EVERYTHING, Gated(folder=str(tmp_path))))
    first = Watched(pool, task)
    first.first("preview")
    second = Watched(pool, task)
    assert "Waiting" in second.first("progress")[1][0]
    (tmp_path / "open").touch()
    assert first.outcome()["stage"].rows() == second.outcome()["stage"].rows()
    assert (tmp_path / "runs").read_text() == "x"


@pytest.mark.parametrize("polite", [True, False])
def test_cancel_asks_first_and_then_kills(pool, polite):
    pid = Watched(pool, Pid(quick=False)).outcome()
    spinning = Watched(pool, Spin(polite))
    spinning.first("progress")
    pool.cancel(spinning.job, 30 if polite else 0.2)
    spinning.outcome("cancelled")
    assert psutil.pid_exists(pid) == polite
    assert (Watched(pool, Pid(quick=False)).outcome() == pid) == polite


def test_a_quick_job_never_waits_behind_long_ones(pool):
    *running, queued = [Watched(pool, Spin(polite=True)) for _ in range(3)]
    for watched in running:
        watched.first("progress")
    assert Watched(pool, Pid()).outcome() in pool.pids()
    pool.cancel(queued.job)
    assert queued.events == [("cancelled", None)]


def test_a_dead_worker_costs_one_job(pool):
    assert "stopped unexpectedly" in Watched(pool, Die()).outcome("failed")
    assert psutil.pid_exists(Watched(pool, Pid()).outcome())


def test_bad_input_comes_back_as_its_message(pool, tmp_path):
    assert "gone.txt" in Watched(pool, OpenSources((tmp_path / "gone.txt",))).outcome("failed")


@pytest.mark.parametrize("seconds", [30, 0], ids=["asked", "killed"])
def test_a_cancelled_import_leaves_nothing(pool, source_of, home, seconds):
    source = source_of(*["Some words to index. " * 5000] * 400)
    importing = Watched(pool, OpenSources((source,)))
    wait_for(lambda: list(home.glob("corpora/*/*/text.bin")))
    pool.cancel(importing.job, seconds)
    importing.outcome("cancelled")
    assert list((home / "corpora").iterdir()) == []


def test_workers_end_with_a_killed_parent(pytestconfig):
    script = (
        "from explorer.engine.pool import *; from tests.support import Spin; pool = WorkerPool()\n"
        "pool.submit(Job(Spin(True), lambda *event: print(*pool.pids(), flush=True))); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=pytestconfig.rootpath, **pipes
    ) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_an_unguarded_script_runs_once_and_leaves_no_busy_worker(tmp_path):
    (tmp_path / "script.py").write_text(
        f"import sys, threading; sys.path[:] = {sys.path!r}\n"
        "from explorer.engine.pool import Job, WorkerPool; from tests.support import Spin\n"
        "pool, busy = WorkerPool(), threading.Event()\n"
        "pool.submit(Job(Spin(polite=False), lambda *event: busy.set()))\n"
        "busy.wait(); print(*pool.pids())"
    )
    pid = int(subprocess.check_output([sys.executable, tmp_path / "script.py"], timeout=60))
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: psutil.Process(pid).status() == psutil.STATUS_ZOMBIE, 5)


def test_a_worker_that_died_while_idle_costs_no_job(pool):
    (worker := psutil.Process(Watched(pool, Pid()).outcome())).kill()
    wait_for(lambda: not pool.pids())
    assert Watched(pool, Pid()).outcome() != worker.pid


@pytest.mark.parametrize("is_worker", [True, False])
def test_only_a_worker_has_every_core_and_printing_disturbs_no_child(is_worker, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    with closing(Child(is_worker=is_worker)) as child:
        assert child.call(os.write, 1, b"noise") == 5
        assert child.call(os.getenv, "OPENBLAS_NUM_THREADS") == (None if is_worker else "1")

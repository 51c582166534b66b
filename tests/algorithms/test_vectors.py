import subprocess
import sys

LIMITED_WHILE_IMPORTING = """
import os, sys, threading
os.environ["OMP_NUM_THREADS"] = "2"
from threadpoolctl import threadpool_info
from explorer.algorithms.vectors import one_thread

with one_thread():
    importing = threading.Thread(target=__import__, args=["sklearn"])
    importing.start()
    while "sklearn" not in sys.modules:
        pass
    with one_thread():
        importing.join()
with one_thread():
    print(*(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "openmp"))
"""


def test_openmp_is_limited_though_scikit_learn_was_being_imported_at_the_first_limit():
    command = [sys.executable, "-c", LIMITED_WHILE_IMPORTING]
    assert subprocess.check_output(command, text=True).split() == ["1"]

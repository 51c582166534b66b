import pytest

from explorer.errors import Cancelled
from explorer.monitor import Monitor


class Watched(Monitor):
    is_cancelled = False

    def check(self):
        if self.is_cancelled:
            raise Cancelled

    def report(self, message, fraction):
        pytest.fail("an inner step replaced the progress")


@pytest.mark.parametrize("threads", [1, 2])
def test_a_quiet_step_reports_nothing_and_is_cancelled_with_its_job(threads):
    job = Watched(threads)
    steps = job.quiet().map(abs, [-1, -2, -3])
    assert next(steps) == 1
    job.is_cancelled = True
    with pytest.raises(Cancelled):
        next(steps)

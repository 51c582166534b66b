"""The foot of the window: the running job with its Cancel, and short notices."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from explorer.engine.pool import Job
from explorer.gui.jobs import Jobs
from explorer.gui.widgets.basics import Line, button, row, with_role

# Shorter jobs would only make the bar flicker.
_SHOWN_AFTER_SECONDS = 0.25
_NOTICE_MS = 8000


class JobBar(QFrame):
    """The status bar, with notices, and the latest slow job's progress and Cancel button."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._notice = jobs, ""
        self._job: Job | None = None
        self.text, self.progress = Line(role="muted"), QProgressBar(textVisible=False)
        self.progress.setFixedWidth(180)
        self.cancel = button("Cancel", self.cancel_job, "link")
        self.notes, self.settings = button("", None, "link"), button("", None, "quiet")
        self.changes = button("", None, "link")
        parts = (self.text, self.progress, self.cancel, 12, self.changes, self.notes, self.settings)
        with_role(self, "bottom").setLayout(row(*parts, margins=(14, 0, 6, 0)))
        self.setFixedHeight(30)
        for widget in (self.progress, self.cancel, self.changes, self.notes, self.settings):
            widget.hide()
        self._tick = QTimer(self, interval=100, singleShot=True)
        self._tick.timeout.connect(self._refresh)
        self._expiry = QTimer(self, interval=_NOTICE_MS, singleShot=True)
        self._expiry.timeout.connect(lambda: self.say(""))
        jobs.changed.connect(self._refresh)

    def say(self, notice: str) -> None:
        """Show a notice until it expires; an empty one clears it."""
        self._notice = notice
        if notice:
            self._expiry.start()
        self._refresh()

    def cancel_job(self) -> None:
        """Cancel the job whose progress is shown, if there is one."""
        if self._job is not None:
            self._jobs.cancel(self._job)

    def _refresh(self) -> None:
        active, limit = self._jobs.active, time.monotonic() - _SHOWN_AFTER_SECONDS
        lasting = [job for job, activity in active.items() if activity.started < limit]
        if len(lasting) < len(active) and not self._tick.isActive():
            self._tick.start()
        self._job = lasting[-1] if lasting else None
        self.progress.setVisible(bool(lasting))
        self.cancel.setVisible(bool(lasting))
        if self._job is None:
            self.text.say(self._notice)
            return
        activity = active[self._job]
        others = f" (and {len(lasting) - 1} more)" if len(lasting) > 1 else ""
        doing = f"{activity.title}: {activity.message or 'starting'}{others}"
        self.text.say(f"{self._notice}  ·  {doing}" if self._notice else doing)
        self.progress.setMaximum(0 if activity.fraction is None else 1000)
        self.progress.setValue(round(1000 * (activity.fraction or 0)))

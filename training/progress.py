"""Progress as plain lines, which read as well in a log as on a terminal."""

import time
from collections import defaultdict
from datetime import timedelta
from statistics import fmean

_SECONDS_BETWEEN_LINES = 15


class Progress:
    """Counts steps, and now and then prints the time left and the means of some figures."""

    def __init__(self, title: str, total: int, *, done: int = 0) -> None:
        self._title, self._total = title, total
        self._done = self._done_at_start = done
        self._started = self._printed = time.monotonic()
        self._figures: defaultdict[str, list[float]] = defaultdict(list)
        if 0 < done < total:
            print(f"{title}: resuming at {done}/{total}", flush=True)

    def advance(self, **figures: float) -> None:
        self._done += 1
        for name, value in figures.items():
            self._figures[name].append(value)
        now = time.monotonic()
        if self._done < self._total and now - self._printed < _SECONDS_BETWEEN_LINES:
            return
        pace = (now - self._started) / (self._done - self._done_at_start)
        left = timedelta(seconds=round(pace * (self._total - self._done)))
        means = "".join(f", {name} {fmean(values):.3f}" for name, values in self._figures.items())
        print(f"{self._title}: {self._done}/{self._total}, {left} left{means}", flush=True)
        self._printed = now
        self._figures.clear()

"""Numbers and dates in bins of equal width."""

from itertools import count
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, Ints, run_bounds
from explorer.algorithms.strings import Strings, strings
from explorer.errors import ExplorerError

PERIODS = {"auto": "Automatic", "day": "Day", "month": "Month", "year": "Year"}
RANGE_MARK = "–"  # between the first and last value in a bin's label
# A bin's width: None keeps each value or period apart.
Width = float | Literal["auto"] | None

_UNITS = {"day": "D", "month": "M", "year": "Y"}
# So that weeks start on Mondays, and decades in years that end in 0.
_OFFSETS = {"day": 3, "month": 0, "year": 1970}
_ENDS = np.array(["0001-01-01", "9999-12-31"], "datetime64[D]")
_DATE_BINS = [
    *(("day", 1), ("day", 7), ("month", 1), ("month", 3)),
    *(("year", width) for width in (1, 5, 10, 20, 50, 100, 500)),
]
_NAMES = {("day", 7): "week", ("month", 3): "quarter", ("year", 10): "decade"}
_MOST_STEPS = 60  # that the automatic period may span
_MOST_BINS, _FEW_BINS = 40, 12


class Binned(NamedTuple):
    """Each value's bin, and each bin's label. `step` is such as decade, for an axis."""

    numbers: Ints
    labels: Strings
    period: str = ""
    step: str = ""


def _ranges(firsts: Strings, lasts: Strings) -> Strings:
    both = pc.binary_join_element_wise(firsts, lasts, strings([RANGE_MARK])[0])
    return pc.if_else(pc.equal(firsts, lasts), firsts, both)


def _written(numbers: Floats | Ints) -> Strings:
    return pc.cast(pa.array(numbers), pa.large_string())


def _steps(values: Floats | Ints, width: float) -> Floats:
    return np.floor(np.round(values / width, 9))  # 0.3 / 0.1 falls just short of 3


def _fitting_width(keys: Floats | Ints) -> float | None:
    if len(keys) <= _MOST_BINS:
        return None
    # No narrower bin can hold as many values as some bin must.
    together = -(-len(keys) // _MOST_BINS) - 1
    power = int(np.floor(np.log10((keys[together:] - keys[:-together]).min())))
    widths = (factor * 10.0**exponent for exponent in count(power) for factor in (1, 2, 5))
    return next(w for w in widths if len(run_bounds(_steps(keys, w))) - 1 <= _MOST_BINS)


def binned_numbers(values: Floats | Ints, width: Width) -> Binned:
    """A bin of whole numbers is named by its ends, and any other by the values that it has."""
    keys: Any
    keys, numbers = np.unique(values, return_inverse=True)
    if not (width := _fitting_width(keys) if width == "auto" else width) or not len(keys):
        return Binned(numbers, _written(keys))
    runs = run_bounds(steps := _steps(keys, width))
    firsts, lasts, starts = keys[runs[:-1]], keys[runs[1:] - 1], steps[runs[:-1]] * width
    if width % 1 == 0 and not (keys % 1).any() and np.abs(keys).max() < 2**52:
        firsts = starts.astype(np.int64)
        lasts = firsts + int(width) - 1
    bins = np.repeat(np.arange(len(firsts)), np.diff(runs))[numbers]
    return Binned(bins, _ranges(_written(firsts), _written(lasts)), step=f"{width:g}")


def _date_steps(days: np.ndarray, period: str, width: int) -> Ints:
    return (
        days.astype(f"datetime64[{_UNITS[period]}]").astype(np.int64) + _OFFSETS[period]
    ) // width


def _fitting_period(days: np.ndarray) -> str:
    spans = (p for p in _UNITS if not len(days) or np.ptp(_date_steps(days, p, 1)) < _MOST_STEPS)
    return next(spans, "year")


def _fitting_bins(days: np.ndarray, period: str) -> tuple[str, int]:
    """The finest that are not too many, and that have a few values each."""
    keys, usable = np.unique(days), [each for each in _DATE_BINS if period in ("auto", each[0])]
    most = min(_MOST_BINS, max(len(days) // 3, _FEW_BINS))
    fitting = (b for b in usable if len(run_bounds(_date_steps(keys, *b))) - 1 <= most)
    return next(fitting, usable[-1])


def binned_dates(days: np.ndarray, period: str, width: Width) -> Binned:
    """`width` counts periods, so that 10 years make decades."""
    if width == "auto":
        period, width = _fitting_bins(days, period)
    elif width and width % 1:
        raise ExplorerError("A bin of dates is a whole number of days, months or years.")
    period, width = _fitting_period(days) if period == "auto" else period, int(width or 1)
    keys, numbers = np.unique(_date_steps(days, period, width), return_inverse=True)
    kind = f"datetime64[{_UNITS[period]}]"
    starts = (keys * width - _OFFSETS[period]).astype(kind)
    ends = (np.clip(each, *_ENDS.astype(kind)) for each in (starts, starts + (width - 1)))
    labels = _ranges(*(strings(each.astype(str).tolist()) for each in ends))
    step = period if width == 1 else _NAMES.get((period, width), f"{width} {period}s")
    return Binned(numbers, labels, period, step)

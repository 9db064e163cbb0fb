import csv
import io
import os
from collections.abc import Mapping, Sequence
from typing import Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from ._calls import (
    Path,
    Result,
    Scenario,
    Source,
    compute,
    file_source,
    given,
    listed,
    plain,
    scenario_source,
    source_of,
)
from ._records import Doubles, Record

Column = str | int
Columns = Column | Sequence[Column]
Recording = Path | Mapping[str, ArrayLike] | ArrayLike


class Parameter(Record):
    value: float
    uncertainty: float
    """One standard deviation; infinite if the data do not fix it."""
    unit: str


class FitResult(Result):
    parameters: Mapping[str, Parameter]
    scenario: dict[str, object]
    """With the values found."""
    rms: float
    quality: Literal["good", "imperfect", "poor"]
    has_converged: bool
    _request: Mapping[str, object]

    def __repr__(self) -> str:
        found = (f"{name}={each.value:.6g} ± {each.uncertainty:.2g}" for name, each in self.parameters.items())
        return f"FitResult({', '.join(found)}, rms={self.rms:.2g}, has_converged={self.has_converged})"

    def _drawing(self) -> tuple[str, Mapping[str, object]]:
        return "drawFit", self._request


def fit(
    recording: Recording | Sequence[Recording],
    scenario: Scenario | None = None,
    *,
    free: str | Sequence[str] | None = None,
    time: Column | None = None,
    angle: Columns | None = None,
    velocity: Columns | None = None,
    acceleration: Columns | None = None,
    x: Columns | None = None,
    y: Columns | None = None,
    length: Column | None = None,
    period: Columns | None = None,
    swings: float | str | None = None,
    amplitude: Column | None = None,
    unit: str | None = None,
    time_unit: str | None = None,
    frame_rate: float | None = None,
    counts_per_turn: float | None = None,
    sheet: str | int | Sequence[str | int] | None = None,
    run: int | None = None,
    pendulums: int | Sequence[int] | None = None,
    arms: str | Sequence[str] | None = None,
    from_time: float | None = None,
    to_time: float | None = None,
) -> FitResult:
    """Finds the `free` fields that make a model follow a recording, as `pendulum fit` does.

    The recording is a file; arrays by heading, as in a dict or a data frame; or `(times, angles)`, in s and rad unless
    `time_unit` and `unit` say otherwise. A NaN is a blank cell. `time`, `angle` and the like choose columns, by heading
    or by number from 1. A list of recordings is fitted together.

    A table of lengths and timed swings gives `gravity`. `length`, `period` (one for each trial), `swings` and
    `amplitude` (a column, or an angle such as "20deg") say what its headings do not. As arrays it is
    `fit((lengths, times), length=1, period=2, unit="cm")`.
    """
    if isinstance(scenario, np.ndarray):
        raise TypeError("scenario is an array; give the times and the angles together, as in fit((times, angles))")
    options = given(time=time, angle=angle, velocity=velocity, x=x, y=y, unit=unit, time_unit=time_unit)
    of_periods = given(length=length, period=period, swings=swings, amplitude=amplitude)
    options |= of_periods
    options |= given(acceleration=acceleration, frame_rate=frame_rate, counts_per_turn=counts_per_turn)
    options |= given(sheet=sheet, run=run)
    recordings = _recordings_in(recording)
    if all(map(_is_headed, recordings)):
        tables = [
            file_source(each)
            if isinstance(each, str | os.PathLike)
            else _table_of(dict(cast(Mapping[str, ArrayLike], each)))
            for each in recordings
        ]
    else:
        runs = [[] if _is_headed(each) else _columns_in(each) for each in recordings]
        if len(set(map(len, runs))) > 1:
            raise ValueError("the recordings must all have headings, or all be the same number of arrays")
        tables = [_table_of({f"column {number}": column for number, column in enumerate(each, 1)}) for each in runs]
        if not of_periods and all(each is None for each in (angle, velocity, acceleration, x, y)):
            others = [number for number in range(1, len(runs[0]) + 1) if number != (time or 1)]
            options = {"angle": others, **({} if counts_per_turn else {"unit": "rad"}), **options}
        if not of_periods:
            options = {"time": 1, **({} if frame_rate else {"timeUnit": "s"}), **options}
    options |= given(free=listed(free), pendulums=listed(pendulums), arms=listed(arms))
    options |= given(from_time=from_time, to_time=to_time)
    source = None if scenario is None else scenario_source(scenario)
    result = FitResult(compute("fit", recordings=tables, source=source, options=options))
    result._request = cast(Record, result.pop("drawing"))
    result["scenario"] = plain(result.scenario)
    return result


def _is_headed(recording: object) -> bool:
    """A pandas series has keys too, but is one column."""
    return isinstance(recording, str | os.PathLike) or (
        hasattr(recording, "keys") and getattr(recording, "ndim", 2) > 1
    )


def _recordings_in(recording: object) -> list[object]:
    def is_whole(part: object) -> bool:
        return _is_headed(part) or (isinstance(part, tuple) and len(part) > 1 and np.ndim(part[0]) > 0)

    is_several = isinstance(recording, tuple | list) and len(recording) > 0 and all(map(is_whole, recording))
    return list(cast(Sequence[object], recording)) if is_several else [recording]


def _columns_in(recording: object) -> list[Doubles]:
    """Of a table that lies either way, or of `(times, angles)` in which the angles may be a table themselves."""
    if isinstance(recording, tuple | list) and recording and len(recording) < np.size(recording[0]):
        return [column for part in recording for column in np.atleast_2d(np.asarray(part, dtype=np.float64).T)]
    table = np.asarray(recording, dtype=np.float64)
    if table.ndim != 2:
        raise ValueError("the recording must be a path, arrays by heading, or (times, angles)")
    return list(table.T if table.shape[0] > table.shape[1] else table)


def _table_of(columns: Mapping[str, ArrayLike]) -> Source:
    arrays = {heading: np.asarray(values, dtype=np.float64) for heading, values in columns.items()}
    shapes = {array.shape for array in arrays.values()}
    if len(shapes) != 1 or len(shapes.pop()) != 1:
        found = ", ".join(f"{heading} has the shape {array.shape}" for heading, array in arrays.items())
        raise ValueError(f"the recording's columns must be arrays of one length; {found or 'it has none'}")
    text = io.StringIO()
    # With commas between, whole numbers could be taken for decimals.
    writer = csv.writer(text, delimiter="\t")
    writer.writerow(arrays)
    writer.writerows(zip(*(np.where(np.isnan(array), "", array.astype(str)) for array in arrays.values()), strict=True))
    return source_of(text.getvalue().encode())

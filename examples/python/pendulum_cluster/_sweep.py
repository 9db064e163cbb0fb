import functools
import os
from collections.abc import Mapping, Sequence
from typing import Literal, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import Path, Result, Scenario, compute, given, listed, plain, scenario_source
from ._child import call_abreast
from ._controllers import Controller, RunAfterRun, choice_of, surroundings
from ._records import Record

Column = NDArray[np.float64 | np.int64 | np.bool_ | np.str_]


class WorstRun(Record):
    run: int
    varied: Mapping[str, float]
    scenario: dict[str, object]
    """With its `expect`, for `run`."""


class Verdict(Record):
    run_count: int
    passed_count: int
    pass_rate: float
    confidence_interval: Sequence[float]
    explaining_fields: list[Record]
    worst: WorstRun


class SweepResult(Verdict, Result):
    """Each column, and with `check` each field of the verdict, is also a field of its own."""

    columns: Mapping[str, Column]
    """Those of the CSV, with a value for each run and body; NaN or "" where there is none."""
    runs: Mapping[str, Column]
    """The varied fields, `passed` and the like, with one value for each run."""
    verdict: Verdict
    _figure: Mapping[str, str]

    @functools.cached_property
    def rows(self) -> list[Record]:
        cells = zip(*(column.tolist() for column in self.columns.values()), strict=True)
        return [Record(zip(self.columns, row, strict=True)) for row in cells]

    def __repr__(self) -> str:
        if "verdict" not in self:
            return f"SweepResult(run_count={self.run_count}, columns={list(self.columns)})"
        low, high = self.confidence_interval
        fields = [each["field"] for each in self.explaining_fields]
        return (
            f"SweepResult({self.passed_count} of {self.run_count} passed, pass_rate={self.pass_rate:.4g}, "
            f"confidence_interval=({low:.4g}, {high:.4g}), explaining_fields={fields})"
        )

    def svg(self) -> str:
        if "svg" not in self._figure:
            raise ValueError(self._figure["refusal"])
        return self._figure["svg"]


def sweep(
    scenario: Scenario,
    *,
    vary: Mapping[str, ArrayLike] | None = None,
    scatter: Mapping[str, str] | None = None,
    runs: int | None = None,
    seed: int | None = None,
    check: bool | None = None,
    controller: Controller | None = None,
    wait: float | None = None,
    jobs: int | None = None,
    measure: str | Sequence[str] | None = None,
    swing: Literal["first", "last", "all"] | None = None,
    section: bool | None = None,
    carry: bool | None = None,
    until: str | None = None,
    section_at: str | None = None,
    from_time: float | None = None,
    to_time: float | None = None,
    energy: float | None = None,
    solve: str | None = None,
    on: Literal["slurm"] | None = None,
    parts: int | None = None,
    sbatch: str | Sequence[str] | None = None,
    work_dir: Path | None = None,
    resume: bool | None = None,
) -> SweepResult:
    """Runs a scenario for each combination of `vary`, and `runs` draws of `scatter`, as `pendulum sweep` does.

    `vary` gives each field its values, or text such as "5deg..90deg:5deg"; `scatter` gives it "1..2" or "5+-0.1".
    `check` judges each run by the scenario's `expect`.

    A Python controller is called in this thread. Each run gets a new instance of a class, or a copy of an object. The
    first and last runs are put to it once more, and it is refused if its answers differ, since it would carry one
    run into another. Runs follow each other; with `jobs`, so many are computed at once, and their samples take turns.

    With `on="slurm"` the runs are a job array, and a controller is a command line. Progress goes to standard error.
    Ctrl-C cancels the tasks, and the same call goes on from the finished runs. With a controller that needs
    `resume=True`, which vouches that it is unchanged.
    """
    if isinstance(vary, Mapping):
        vary = {field: _values_of(values) for field, values in vary.items()}
    options = given(vary=vary, scatter=scatter, runs=runs, seed=seed, check=check, wait=wait, jobs=jobs, swing=swing)
    options |= given(measure=listed(measure), section=section, carry=carry, until=until, section_at=section_at)
    options |= given(from_time=from_time, to_time=to_time, energy=energy, solve=solve)
    options |= given(on=on, parts=parts, sbatch=listed(sbatch), work_dir=work_dir, resume=resume)
    request = given(source=scenario_source(scenario), controller=choice_of(controller), options=options)
    if on is not None:
        return _result_of(compute("sweep", None, **request, surroundings=surroundings(), winds_down=True))
    if controller is None or isinstance(controller, str):
        return _result_of(compute("sweep", None, **request))
    # Any other value is for the engine to refuse.
    part_count = max(1, min(int(jobs), os.cpu_count() or 1)) if isinstance(jobs, int | np.integer) else 1
    lanes = [RunAfterRun(controller) for _ in range(part_count)]
    calls = [({**request, "part": part, "partCount": part_count}, lane.answer) for part, lane in enumerate(lanes)]
    answered = call_abreast("sweepPart", calls) if part_count > 1 else None
    result = _result_of(compute("sweep", lanes[0].answer, **request, answered=answered))
    if result.run_count > 1:
        for lane in lanes:
            lane.require_no_memory()
    return result


def _values_of(values: ArrayLike) -> ArrayLike:
    """The engine takes numbers, or one text that lists values with their units."""
    if isinstance(values, str):
        return values
    array = np.atleast_1d(values)
    return ",".join(array.tolist()) if array.dtype.kind == "U" else array


def _result_of(reply: Record) -> SweepResult:
    columns = Record({name: np.asarray(cells) for name, cells in cast(Record, reply["columns"]).items()})
    for name in cast(list[str], reply["wholeColumns"]):
        columns[name] = cast(Column, columns[name]).astype(np.int64)
    starts = np.asarray(reply["runStarts"], dtype=np.intp)
    runs = Record({name: cast(Column, columns[name])[starts] for name in cast(list[str], reply["runColumns"])})
    result = SweepResult(columns, columns=columns, runs=runs, runCount=reply["runCount"], warnings=reply["warnings"])
    if "verdict" in reply:
        verdict = cast(Verdict, reply["verdict"])
        if "worst" in verdict:
            verdict.worst["scenario"] = plain(verdict.worst.scenario)
        result.update(verdict, verdict=verdict)
    result._figure = cast(Mapping[str, str], reply["figure"])
    return result

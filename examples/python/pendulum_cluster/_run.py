from collections.abc import Mapping, Sequence
from typing import Literal, cast

import numpy as np

from ._calls import Result, Scenario, Source, compute, given, listed, scenario_source
from ._controllers import Controller, answerer_of_run, choice_of
from ._records import Doubles, Expectation, Record, State, Track, Trajectory


class RunResult(State, Result):
    """The final state, as `pendulum run --json` gives it, with the way there."""

    trajectory: Trajectory
    collisions: list[Record]
    expectations: list[Expectation]
    passed: bool | None
    """None if the scenario has no `expect`."""
    measures: Mapping[str, float]
    _source: Source

    def __repr__(self) -> str:
        failed = [f"{each.field}: {each.message}" for each in self.expectations if not each.passed]
        verdict = f", passed={self.passed}" if self.expectations else ""
        return f"RunResult(time={self.time}, state_hash={self.state_hash!r}{verdict}{f', {failed=}' if failed else ''})"

    def _drawing(self) -> tuple[str, Mapping[str, object]]:
        if self.trajectory.rate == 0:
            raise ValueError("the run kept no trajectory, since `rate` was 0")
        angles = {
            kind: [{"id": track.id, "columns": {"angle": track.angle}} for track in tracks if "angle" in track]
            for kind, tracks in (("pendulums", self.trajectory.pendulums), ("carts", self.trajectory.carts))
        }
        trajectory = {"rate": self.trajectory.rate, "time": self.trajectory.time, **angles}
        return "drawRun", {"source": self._source, "result": {**self, "trajectory": None}, "trajectory": trajectory}


def run(
    scenario: Scenario,
    controller: Controller | None = None,
    *,
    rate: float | None = None,
    wait: float | None = None,
    until: str | None = None,
    measure: str | Sequence[str] | None = None,
    section_at: str | None = None,
    from_time: float | None = None,
    to_time: float | None = None,
    energy: float | None = None,
    solve: str | None = None,
    lyapunov: bool | Literal["largest"] | None = None,
    every_swing: bool | None = None,
) -> RunResult:
    """Runs a scenario, a dict or a file, to its `maxTime`, and judges it by its `expect`.

    `controller` is a function from a sample to a command, a class of such, or a command line, which has `wait` seconds
    for each answer. `rate` is the trajectory's, in Hz: by default that of `control`, or 60; 0 keeps none. The other
    options are those of `pendulum run`.
    """
    source = scenario_source(scenario)
    options = given(wait=wait, until=until, measure=listed(measure), section_at=section_at, from_time=from_time)
    options |= given(to_time=to_time, energy=energy, solve=solve, lyapunov=lyapunov, every_swing=every_swing)
    choice = choice_of(controller)
    answerer = answerer_of_run(controller)
    result = RunResult(compute("run", answerer, source=source, controller=choice, rate=rate, options=options))
    result._source = source
    _arrange(result.trajectory)
    return result


def _arrange(trajectory: Trajectory) -> None:
    for tracks in (trajectory.pendulums, trajectory.carts):
        tracks[:] = [Track(id=track.id, **cast(dict[str, Doubles], track["columns"])) for track in tracks]
    for name in ("angle", "angularVelocity", "x", "y"):
        table = trajectory[name] = np.empty((len(trajectory.time), len(trajectory.pendulums)), order="F")
        for column, track in enumerate(trajectory.pendulums):
            table[:, column] = cast(Doubles, track[name])
            track[name] = table[:, column]

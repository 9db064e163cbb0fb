from collections.abc import Mapping, Sequence

from ._calls import Scenario, compute, given, plain, scenario_source
from ._records import Record


class CsvFile(Record):
    name: str
    content: str


class StudentFile(CsvFile):
    drawn: Mapping[str, float]
    """By field, and in the field's own unit."""


class ClassSet(Record):
    """The files that `pendulum measure` writes, as text."""

    files: list[StudentFile]
    key: CsvFile
    description: str
    warnings: list[str]

    def __repr__(self) -> str:
        return f"ClassSet({len(self.files)} files, each with {self.description})"


def measure(
    scenario: Scenario,
    *,
    copies: int | None = None,
    scatter: Mapping[str, str] | None = None,
    seed: int | None = None,
    noise: float | None = None,
    rate: float | None = None,
    max_time: float | None = None,
    lengths: str | Sequence[float] | None = None,
    swings: int | None = None,
    trials: int | None = None,
    stopwatch_error: float | None = None,
) -> ClassSet:
    """A different recording for each student, or with `lengths` a table of timed swings, and an answer key.

    `scatter` gives a field "40..80" or "60+-5". Numbers are in rad, Hz, s and cm.
    """
    options = given(copies=copies, scatter=scatter, seed=seed, noise=noise, rate=rate, max_time=max_time)
    options |= given(lengths=lengths, swings=swings, trials=trials, stopwatch_error=stopwatch_error)
    return ClassSet(compute("measure", source=scenario_source(scenario), options=plain(options)))

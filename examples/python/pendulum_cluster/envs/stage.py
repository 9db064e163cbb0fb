"""Draws any member of a built-in environment, wherever it runs, by posing a copy of it here."""

from .local import Frame, LocalSimulator
from .packing import placing
from .tasks import Task, Values


class Stage:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._simulator = LocalSimulator(task.scenario(1))

    def draw(self, state: Values) -> Frame:
        self._simulator.restart()
        self._simulator.step_packed(placing(self._task, state), 0, False)
        return self._simulator.draw()

    def close(self) -> None:
        self._simulator.close()

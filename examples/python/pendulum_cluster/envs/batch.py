"""Copies of one task in one simulation, stepped together with one request."""

import numpy as np
from numpy.typing import NDArray

from .._records import Doubles
from .checks import checked_actions
from .simulator import Packed, Simulator
from .starts import Members
from .tasks import Task, Values

DOUBLE = np.dtype("<f8")


class Batch:
    def __init__(self, task: Task, size: int, simulator: Simulator) -> None:
        self.task, self.size, self.simulator = task, size, simulator
        # A row for each coordinate, and a column for each member.
        self.states = np.zeros((len(task.coordinates), size))
        self._seen = self.states.copy() if task.has_sensors else self.states
        # The members whose new start the simulator has yet to be sent.
        self._is_unsent = np.zeros(size, dtype=bool)

    def restart(self, starts: Doubles) -> None:
        """All members, from time 0."""
        self.simulator.restart()
        self.states[:], self._is_unsent[:] = starts.T, True
        self._send(0)

    def place(self, members: Members, starts: Doubles) -> None:
        """It goes out with the next step, and so costs no request of its own, unless sensors have to read it."""
        self.states[:, members], self._is_unsent[members] = starts.T, True
        if self.task.has_sensors:
            self._send(0)

    def step(self, actions: object) -> tuple[Doubles, NDArray[np.bool_]]:
        """Returns the rewards, and which members have reached the task's end."""
        task = self.task
        values = checked_actions(actions, self.size, task.choice_count)
        torques, cart_inputs = (_member_after_member(inputs, self.size) for inputs in task.inputs_of(values))
        self._send(None if task.has_sensors else task.step_s, torques, cart_inputs)
        rewards, terminations = task.judge(list(self.states), values)
        return np.full(self.size, rewards, dtype=float), np.full(self.size, terminations, dtype=bool)

    def observations(self) -> NDArray[np.float32]:
        return np.array(self.task.observe(list(self._seen)), dtype=np.float32).T.copy()

    def _send(self, seconds: float | None, torques: bytes = b"", cart_inputs: bytes = b"") -> None:
        task, members = self.task, self._is_unsent.nonzero()[0]
        pendulum_resets = cart_resets = b""
        if members.size:
            bodies, split = task.bodies_of(list(self.states[:, members])), 2 * task.pendulum_count
            pendulum_resets, cart_resets = _resets(members, bodies[:split]), _resets(members, bodies[split:])
        packed = Packed(torques, cart_inputs, pendulum_resets, cart_resets)
        doubles = np.frombuffer(self.simulator.step_packed(packed, seconds, False)[2], DOUBLE)
        self._is_unsent[members] = False
        self.states[:] = self._states_in(doubles[: self.states.size])
        if task.has_sensors:
            self._seen[:] = self._states_in(doubles[self.states.size :])

    def _states_in(self, doubles: Doubles) -> Values:
        split = 2 * self.task.pendulum_count * self.size
        pendulums, carts = doubles[:split].reshape(self.size, -1), doubles[split:].reshape(self.size, -1)
        return self.task.state_of([*pendulums.T, *carts.T])


def _resets(members: Members, bodies: Values) -> bytes:
    count = len(bodies) // 2
    rows = [((count * members + body).astype(float), *bodies[2 * body : 2 * body + 2]) for body in range(count)]
    return _member_after_member([column for row in rows for column in row], len(members))


def _member_after_member(columns: Values, member_count: int) -> bytes:
    rows = np.empty((member_count, len(columns)), DOUBLE)
    for at, column in enumerate(columns):
        rows[:, at] = column
    return rows.tobytes()

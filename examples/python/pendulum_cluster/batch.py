"""Copies of one task in one simulation, stepped together with one request."""

import numpy as np
from gymnasium import spaces
from pendulum.v1 import simulation_service_pb2 as api

from .session import Session
from .tasks import TASKS, scenario_of

DOUBLE = np.dtype("<f8")


class Batch:
    def __init__(self, task, size, server, simulation, render_mode):
        if task not in TASKS:
            raise ValueError(f"task is {task!r}; it must be one of {', '.join(TASKS)}")
        if render_mode is not None:
            raise ValueError(f"render_mode is {render_mode!r}; it must be None, since the dashboard does the drawing")
        if size < 1:
            raise ValueError(f"num_envs is {size}; it must be at least 1")
        self.task, self.size = TASKS[task], size
        self.observation_space, self.action_space = self.task.spaces()
        self.states = np.zeros((size, len(self.task.coordinates)))
        # The members whose new start the master has yet to be sent.
        self._is_unsent = np.zeros(size, dtype=bool)
        self.session = Session(server, simulation, scenario_of(self.task, size), "StepPacked", is_durable=False)

    def draw_starts(self, random, options, members):
        """`members` are indices. An option may have a value for each member of the whole batch."""
        names = self.task.coordinates
        options = {name: _finite(f"options[{name!r}]", value) for name, value in options.items()}
        for name in options.keys() - {"low", "high", *names}:
            raise ValueError(f"options has {name!r}; it may have low, high, {', '.join(names)}")
        bounds = np.array(self.task.start_bounds)
        low, high = options.get("low", -bounds), options.get("high", bounds)
        if np.any(low > high):
            raise ValueError(f"options['low'] is {low}; it must not be above options['high'], {high}")
        starts = random.uniform(low, high, (len(members), len(names)))
        for column, name in enumerate(names):
            if name in options:
                starts[:, column] = np.broadcast_to(options[name], self.size)[members]
        return starts

    def restart(self, starts):
        """All members, from time 0."""
        self.session.restart()
        self.place(slice(None), starts)
        return self._send(seconds=0, with_hash=True)

    def place(self, members, starts):
        """It goes out with the next step, and so costs no request of its own."""
        self.states[members] = starts
        self._is_unsent[members] = True

    def step(self, actions, with_hash=False):
        """Returns the response, the rewards, and which members have reached the task's end."""
        inputs = self.task.inputs_of(self._checked(actions))
        packed = {name: _packed(values) for name, values in inputs.items()}
        response = self._send(seconds=self.task.step_s, with_hash=with_hash, **packed)
        if response.ended_by != "target":
            raise RuntimeError(f"another client's {response.ended_by} cut the step short; call reset()")
        return response, *self.task.judge(self.states, inputs)

    def observations(self):
        observations = np.empty((self.size, *self.observation_space.shape), dtype=np.float32)
        for column, values in enumerate(self.task.observe(self.states)):
            observations[:, column] = values
        return observations

    def _checked(self, actions):
        values = _finite("the action", actions).ravel()
        if values.size != self.size:
            raise ValueError(f"the action has {values.size} values; it must have {self.size}")
        if not isinstance(self.action_space, spaces.Discrete):
            return values
        choices = values.clip(0, self.action_space.n - 1).astype(int)
        if (choices != values).any():
            wrong = values[choices != values][0]
            raise ValueError(f"the action has {wrong:g}; it must be a whole number from 0 to {self.action_space.n - 1}")
        return choices

    def _send(self, **fields):
        members = self._is_unsent.nonzero()[0]
        if members.size:
            pendulums, carts = self.task.bodies_of(self.states[members])
            fields.update(pendulum_resets=_resets(members, pendulums), cart_resets=_resets(members, carts))
        response = self.session.step(api.StepPackedRequest(**fields))
        self._is_unsent[members] = False
        self.states[:] = self.task.states_of(_unpacked(response.pendulums), _unpacked(response.carts))
        return response


def _finite(what, values):
    numbers = np.asarray(values, dtype=float)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{what} has {numbers[~np.isfinite(numbers)][0]}; it must be finite")
    return numbers


def _resets(members, bodies):
    per_member = len(bodies) // len(members)
    rows = np.empty((len(bodies), 3))
    rows[:, 0] = (per_member * members[:, None] + np.arange(per_member)).ravel()
    rows[:, 1:] = bodies
    return _packed(rows)


def _packed(values):
    return values.astype(DOUBLE, copy=False).tobytes()


def _unpacked(data):
    return np.frombuffer(data, DOUBLE).reshape(-1, 2)

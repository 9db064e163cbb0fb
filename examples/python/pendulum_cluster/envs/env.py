"""One built-in environment, with a simulation of its own."""

import struct

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .checks import checked_actions, checked_render_mode
from .local import Frame
from .packing import packed, placing
from .placement import open_simulator
from .simulator import Packed, PackedReply
from .stage import Stage
from .starts import Options, draw_starts
from .tasks import Values, task_named

Observation = NDArray[np.float32]
Info = dict[str, object]


class ClusterEnv(gymnasium.Env[Observation, object]):
    """`gymnasium.make` adds the limit on an episode's length."""

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self, task: str, server: str | None = None, simulation: str | None = None, render_mode: str | None = None
    ) -> None:
        self.task = task_named(task)
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {**self.metadata, "render_fps": round(1 / self.task.step_s)}
        self.observation_space, self.action_space = self.task.spaces()
        self._stage = Stage(self.task) if render_mode else None
        self._simulator = open_simulator(self.task.scenario(1), server, simulation)
        self._state: Values = (0.0,) * len(self.task.coordinates)
        self._layout = f"<{len(self._state) * (1 + self.task.has_sensors)}d"
        self._seconds = None if self.task.has_sensors else self.task.step_s

    @property
    def simulation(self) -> str | None:
        """Its name on the cluster, if it is on one."""
        return self._simulator.simulation

    def reset(self, *, seed: int | None = None, options: Options | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        start = draw_starts(self.task, self.np_random, options, [0], 1)[0].tolist()
        self._simulator.restart()
        return self._take(self._simulator.step_packed(placing(self.task, start), 0, True))

    def step(self, action: object) -> tuple[Observation, float, bool, bool, Info]:
        task = self.task
        if task.choice_count and isinstance(action, (int, np.integer)) and 0 <= action < task.choice_count:
            value = float(action)
        else:
            value = checked_actions(action, 1, task.choice_count).item()
        torques, cart_inputs = task.inputs_of(value)
        reply = self._simulator.step_packed(Packed(packed(torques), packed(cart_inputs)), self._seconds, True)
        observation, info = self._take(reply)
        reward, is_terminated = task.judge(self._state, value)
        return observation, float(reward), bool(is_terminated), False, info

    def render(self) -> Frame | None:  # type: ignore[override]
        return self._stage.draw(self._state) if self._stage else None

    def close(self) -> None:
        if self._stage:
            self._stage.close()
        self._simulator.close()

    def _take(self, reply: PackedReply) -> tuple[Observation, Info]:
        task, count = self.task, len(self._state)
        time_s, state_hash, doubles = reply
        bodies = struct.unpack(self._layout, doubles)
        self._state = task.state_of(bodies[:count])
        seen = task.state_of(bodies[count:]) if task.has_sensors else self._state
        return np.array(task.observe(seen), np.float32), {"time_s": time_s, "state_hash": state_hash}

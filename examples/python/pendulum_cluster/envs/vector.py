"""Many built-in environments in one simulation. A step of them all, with any resets, is one request."""

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .._records import Doubles
from .batch import Batch
from .checks import checked_member_count, checked_render_mode, step_limit
from .env import Info, Observation
from .local import Frame
from .placement import open_simulator
from .stage import Stage
from .starts import Members, Options, draw_starts
from .tasks import task_named

Flags = NDArray[np.bool_]


class ClusterVectorEnv(VectorEnv[Observation, object, Doubles | Flags]):
    # Gymnasium closes even one whose construction has failed.
    closed = True

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        server: str | None = None,
        simulation: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        self.task = task_named(task)
        self.num_envs = checked_member_count(num_envs)
        self.render_mode = checked_render_mode(render_mode)
        self.max_episode_steps = step_limit(self.task.episode_steps if max_episode_steps is None else max_episode_steps)
        self.metadata = {
            "render_modes": ["rgb_array"],
            "render_fps": round(1 / self.task.step_s),
            "autoreset_mode": AutoresetMode(autoreset_mode),
        }
        self.single_observation_space, self.single_action_space = self.task.spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._stage = Stage(self.task) if render_mode else None
        self._batch = Batch(self.task, num_envs, open_simulator(self.task.scenario(num_envs), server, simulation))
        self.closed = False
        self._step_counts = np.zeros(num_envs, dtype=int)
        self._is_over = np.zeros(num_envs, dtype=bool)

    @property
    def simulation(self) -> str | None:
        """Its name on the cluster, if it is on one."""
        return self._batch.simulator.simulation

    def reset(self, *, seed: int | None = None, options: Options | None = None) -> tuple[Observation, Info]:
        """With `options["reset_mask"]`, only the members that it marks."""
        super().reset(seed=seed)
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        if mask is None:
            self._batch.restart(self._draw_starts(np.arange(self.num_envs), options))
            self._step_counts[:], self._is_over[:] = 0, False
        else:
            marks = np.asarray(mask)
            if marks.dtype != bool or marks.shape != (self.num_envs,):
                raise ValueError(f"options['reset_mask'] must be {self.num_envs} booleans, one for each member")
            self._reset_members(marks.nonzero()[0], options)
        return self._batch.observations(), {}

    def step(self, actions: object) -> tuple[Observation, Doubles, Flags, Flags, Info]:
        mode = self.metadata["autoreset_mode"]
        were_over = self._is_over.nonzero()[0]
        if were_over.size and mode is AutoresetMode.DISABLED:
            raise RuntimeError(f"member {were_over[0]}'s episode is over; reset it with options['reset_mask'] first")
        rewards, terminations = self._batch.step(actions)
        self._step_counts += 1
        if were_over.size:
            # Their step is only the reset, so what they did in it is dropped.
            self._reset_members(were_over)
            rewards[were_over], terminations[were_over] = 0, False
        truncations = self._step_counts >= (self.max_episode_steps or np.inf)
        self._is_over = terminations | truncations
        infos = self._reset_at_once() if mode is AutoresetMode.SAME_STEP and self._is_over.any() else {}
        return self._batch.observations(), rewards, terminations, truncations, infos

    def render(self) -> tuple[Frame, ...] | None:  # type: ignore[override]
        """A frame for each member."""
        return tuple(self._stage.draw(state) for state in self._batch.states.T.tolist()) if self._stage else None

    def close_extras(self, **_: object) -> None:
        if self._stage:
            self._stage.close()
        self._batch.simulator.close()

    def _draw_starts(self, members: Members, options: Options | None) -> Doubles:
        return draw_starts(self.task, self.np_random, options, members, self.num_envs)

    def _reset_members(self, members: Members, options: Options | None = None) -> None:
        self._batch.place(members, self._draw_starts(members, options))
        self._step_counts[members], self._is_over[members] = 0, False

    def _reset_at_once(self) -> Info:
        infos: Info = {}
        observations, members = self._batch.observations(), self._is_over.nonzero()[0]
        for member in members.tolist():
            self._add_info(infos, {"final_obs": observations[member], "final_info": {}}, member)
        self._reset_members(members)
        return infos

"""Many environments in one simulation. A step of them all, with any resets, is one request."""

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from .batch import Batch
from .connection import DEFAULT_SERVER


class ClusterVectorEnv(VectorEnv):
    # Gymnasium closes even one whose construction has failed.
    closed = True

    def __init__(
        self,
        task,
        num_envs=1,
        server=DEFAULT_SERVER,
        simulation=None,
        max_episode_steps=None,
        autoreset_mode=AutoresetMode.NEXT_STEP,
        render_mode=None,
    ):
        self.metadata = {"render_modes": [], "autoreset_mode": AutoresetMode(autoreset_mode)}
        self._batch = batch = Batch(task, num_envs, server, simulation, render_mode)
        self.closed = False
        self.num_envs = num_envs
        self.simulation = batch.session.simulation
        self.max_episode_steps = max_episode_steps or batch.task.episode_steps
        self.single_observation_space, self.single_action_space = batch.observation_space, batch.action_space
        self.observation_space = batch_space(batch.observation_space, num_envs)
        self.action_space = batch_space(batch.action_space, num_envs)
        self._step_counts = np.zeros(num_envs, dtype=int)
        self._is_over = np.zeros(num_envs, dtype=bool)

    def reset(self, *, seed=None, options=None):
        """With `options["reset_mask"]`, only the members that it marks."""
        super().reset(seed=seed)
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        if mask is None:
            self._batch.restart(self._batch.draw_starts(self.np_random, options, np.arange(self.num_envs)))
            self._step_counts[:], self._is_over[:] = 0, False
        else:
            mask = np.asarray(mask)
            if mask.dtype != bool or mask.shape != (self.num_envs,):
                raise ValueError(f"options['reset_mask'] must be {self.num_envs} booleans, one for each member")
            self._reset_members(mask.nonzero()[0], options)
        return self._batch.observations(), {}

    def step(self, actions):
        mode = self.metadata["autoreset_mode"]
        were_over = self._is_over.nonzero()[0]
        if were_over.size and mode is AutoresetMode.DISABLED:
            raise RuntimeError(f"member {were_over[0]}'s episode is over; reset it with options['reset_mask'] first")
        _, rewards, terminations = self._batch.step(actions)
        self._step_counts += 1
        if were_over.size:
            # Their step is only the reset, so what they did in it is dropped.
            self._reset_members(were_over, {})
            rewards[were_over], terminations[were_over] = 0, False
        truncations = self._step_counts >= self.max_episode_steps
        self._is_over = terminations | truncations
        infos = self._reset_at_once() if mode is AutoresetMode.SAME_STEP and self._is_over.any() else {}
        return self._batch.observations(), rewards, terminations, truncations, infos

    def close_extras(self, **_):
        self._batch.session.close()

    def _reset_members(self, members, options):
        self._batch.place(members, self._batch.draw_starts(self.np_random, options, members))
        self._step_counts[members], self._is_over[members] = 0, False

    def _reset_at_once(self):
        infos, observations, members = {}, self._batch.observations(), self._is_over.nonzero()[0]
        for member in members:
            self._add_info(infos, {"final_obs": observations[member], "final_info": {}}, member)
        self._reset_members(members, {})
        return infos

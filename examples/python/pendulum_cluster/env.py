"""One environment, with a simulation of its own."""

import gymnasium

from .batch import Batch
from .connection import DEFAULT_SERVER


class ClusterEnv(gymnasium.Env):
    """`gymnasium.make` adds the limit on an episode's length."""

    def __init__(self, task, server=DEFAULT_SERVER, simulation=None, render_mode=None):
        self._batch = Batch(task, 1, server, simulation, render_mode)
        self.simulation = self._batch.session.simulation
        self.observation_space, self.action_space = self._batch.observation_space, self._batch.action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        response = self._batch.restart(self._batch.draw_starts(self.np_random, options or {}, [0]))
        return self._batch.observations()[0], _info_of(response)

    def step(self, action):
        response, rewards, terminations = self._batch.step(action, with_hash=True)
        return self._batch.observations()[0], float(rewards[0]), bool(terminations[0]), False, _info_of(response)

    def close(self):
        self._batch.session.close()


def _info_of(response):
    return {"time_s": response.time, "state_hash": response.state_hash}

"""Gymnasium environments on a pendulum cluster. Importing this registers them."""

import gymnasium

from ._calls import PendulumWarning, load
from ._controllers import Command
from ._fit import FitResult, fit
from ._linearize import LinearModel, linearize
from ._records import Record, Sample, State, Trajectory
from ._run import RunResult, run
from ._simulation import Simulation
from ._sweep import SweepResult, sweep
from .tasks import TASKS

for _name, _task in TASKS.items():
    gymnasium.register(
        _task.env_id,
        entry_point="pendulum_cluster.env:ClusterEnv",
        vector_entry_point="pendulum_cluster.vector:ClusterVectorEnv",
        max_episode_steps=_task.episode_steps,
        reward_threshold=_task.reward_threshold,
        kwargs={"task": _name},
    )

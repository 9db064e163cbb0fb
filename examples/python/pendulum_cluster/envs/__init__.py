"""The Gymnasium environments. Importing this registers them."""

import gymnasium

from .scenario_env import ScenarioEnv
from .tasks import TASKS

__all__ = ["ScenarioEnv"]

for _name, _task in TASKS.items():
    gymnasium.register(
        _task.env_id,
        entry_point=f"{__name__}.env:ClusterEnv",
        vector_entry_point=f"{__name__}.vector:ClusterVectorEnv",
        max_episode_steps=_task.episode_steps,
        reward_threshold=_task.reward_threshold,
        kwargs={"task": _name},
    )

gymnasium.register(
    "ClusterScenario-v0",
    entry_point=f"{__name__}.scenario_env:ScenarioEnv",
    vector_entry_point=f"{__name__}.scenario_env:ScenarioVectorEnv",
)

"""Plays ClusterPendulum-v0 with the swing-up controller."""

import argparse
import json
import math

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

from pendulum_cluster.envs.env import Observation
from pendulum_cluster.envs.tasks import PendulumTask
from swing_up import wanted_torque_nm

ENV_ID = PendulumTask.env_id


def play_episode(env: gymnasium.Env[Observation, object], seed: int) -> dict[str, object]:
    """With the swing-up controller as the policy."""
    first, _ = env.reset(seed=seed)
    observation, total_reward, is_over = first, 0.0, False
    while not is_over:
        cos, sin, velocity_rad_per_s = observation.tolist()
        share = wanted_torque_nm(math.atan2(sin, cos), velocity_rad_per_s) / PendulumTask.TORQUE_LIMIT_NM
        observation, reward, _, is_over, info = env.step(np.clip([share], -1, 1).astype(np.float32))
        total_reward += float(reward)
    return {"seed": seed, "first": first.tolist(), "last": observation.tolist(), "reward": total_reward, **info}


def main() -> None:
    parser = argparse.ArgumentParser(description="Checks the environment, and plays an episode for each seed.")
    parser.add_argument("--server", help="a master's host:port; by default PENDULUM_SERVER, or else no cluster")
    parser.add_argument("--simulation", help="an existing simulation to use, in place of a new one")
    parser.add_argument("seeds", nargs="*", type=int, default=[0])
    arguments = parser.parse_args()
    with gymnasium.make(ENV_ID, server=arguments.server, simulation=arguments.simulation) as env:
        check_env(env.unwrapped)
        for seed in arguments.seeds:
            print(json.dumps(play_episode(env, seed)))


if __name__ == "__main__":
    main()

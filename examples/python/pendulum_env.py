"""The plant as a Gymnasium environment. Importing this registers ClusterPendulum-v0; running it plays an episode."""

import argparse
import json
import math

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

from plant import DEFAULT_SERVER, TORQUE_LIMIT_NM, Plant
from swing_up import wanted_torque_nm

ENV_ID = "ClusterPendulum-v0"
EPISODE_S = 10.0
# A fall from the top gives under 9 rad/s, and a whole episode at full torque 40 more.
TOP_SPEED_RAD_PER_S = 50.0


class PendulumEnv(gymnasium.Env):
    """
    Observation: the cosine and sine of the angle from straight down, and the angular velocity in rad/s.
    Action: the share of the motor's torque, from -1 to 1.
    Reward: 0 for standing upright and still with no torque, and less for anything else.
    """

    def __init__(self, server=DEFAULT_SERVER, simulation=None):
        bounds = np.array([1, 1, TOP_SPEED_RAD_PER_S], dtype=np.float32)
        self.observation_space = gymnasium.spaces.Box(-bounds, bounds)
        self.action_space = gymnasium.spaces.Box(-1, 1, shape=(1,), dtype=np.float32)
        self._plant = Plant(server, EPISODE_S, simulation)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        state = self._plant.reset(self.np_random.uniform(-math.pi, math.pi), self.np_random.uniform(-1, 1))
        return _observation_of(state), _info_of(state)

    def step(self, action):
        state = self._plant.step(TORQUE_LIMIT_NM * float(action[0]))
        pendulum = state.pendulums[0]
        tilt_rad = math.remainder(pendulum.angle - math.pi, math.tau)
        reward = -(tilt_rad**2 + 0.1 * pendulum.angular_velocity**2 + 0.001 * pendulum.torque**2)
        return _observation_of(state), reward, False, state.is_finished, _info_of(state)

    def close(self):
        self._plant.close()


def _observation_of(state):
    pendulum = state.pendulums[0]
    return np.array([math.cos(pendulum.angle), math.sin(pendulum.angle), pendulum.angular_velocity], dtype=np.float32)


def _info_of(state):
    return {"time_s": state.time, "state_hash": state.state_hash}


gymnasium.register(ENV_ID, entry_point=PendulumEnv)


def play_episode(env, seed):
    """With the swing-up controller as the policy."""
    first, _ = env.reset(seed=seed)
    observation, total_reward, is_over = first, 0.0, False
    while not is_over:
        cos, sin, velocity_rad_per_s = observation.tolist()
        share = wanted_torque_nm(math.atan2(sin, cos), velocity_rad_per_s) / TORQUE_LIMIT_NM
        observation, reward, _, is_over, info = env.step(np.clip([share], -1, 1).astype(np.float32))
        total_reward += reward
    return {"seed": seed, "first": first.tolist(), "last": observation.tolist(), "reward": total_reward, **info}


def main():
    parser = argparse.ArgumentParser(description="Checks the environment, and plays an episode for each seed.")
    parser.add_argument("--server", default=DEFAULT_SERVER, help="the master's host:port")
    parser.add_argument("--simulation", help="an existing simulation to use, in place of a new one")
    parser.add_argument("seeds", nargs="*", type=int, default=[0])
    arguments = parser.parse_args()
    with gymnasium.make(ENV_ID, server=arguments.server, simulation=arguments.simulation) as env:
        check_env(env.unwrapped)
        for seed in arguments.seeds:
            print(json.dumps(play_episode(env, seed)))


if __name__ == "__main__":
    main()

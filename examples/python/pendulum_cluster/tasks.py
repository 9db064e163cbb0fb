"""
What each environment simulates, observes and rewards, for any number of members at once.

A task's `states` have a row for each member, in its own coordinates and SI units. The simulator's `pendulums` and
`carts` have a row of [coordinate, rate] for each body, in rad from straight down and in cm, member after member.
"""

import math

import numpy as np
from gymnasium import spaces
from pendulum.v1 import scenario_pb2

CM_PER_M = 100.0
UNBOUNDED = np.finfo(np.float32).max
NO_BODIES = np.empty((0, 2))


def _box(*bounds):
    high = np.array(bounds, dtype=np.float32)
    return spaces.Box(-high, high)


def _wrapped(angles_rad):
    return np.remainder(angles_rad + math.pi, math.tau) - math.pi


class PendulumTask:
    """Swing 1 kg on 0.5 m up, with a motor of 1 N·m."""

    env_id = "ClusterPendulum-v0"
    step_s = 1 / 60
    episode_steps = 600
    reward_threshold = None
    coordinates = ("angle", "angular_velocity")
    start_bounds = (math.pi, 1.0)

    MASS_KG = 1.0
    LENGTH_M = 0.5
    GRAVITY_M_PER_S2 = 9.81
    TORQUE_LIMIT_NM = 1.0
    # A fall from the top gives under 9 rad/s, and a whole episode at full torque 40 more.
    TOP_SPEED_RAD_PER_S = 50.0

    def spaces(self):
        return _box(1, 1, self.TOP_SPEED_RAD_PER_S), _box(1)

    def add_member(self, scenario, index, pivot):
        length_cm = CM_PER_M * self.LENGTH_M
        scenario.pendulums.add(length=length_cm, mass=self.MASS_KG, gravity=self.GRAVITY_M_PER_S2, **pivot)

    def bodies_of(self, states):
        return states, NO_BODIES

    def states_of(self, pendulums, carts):
        return pendulums

    def inputs_of(self, actions):
        return {"torques": self.TORQUE_LIMIT_NM * actions.clip(-1, 1)}

    def observe(self, states):
        return np.cos(states[:, 0]), np.sin(states[:, 0]), states[:, 1]

    def judge(self, states, inputs):
        costs = _wrapped(states[:, 0] - math.pi) ** 2 + 0.1 * states[:, 1] ** 2 + 0.001 * inputs["torques"] ** 2
        return -costs, np.zeros(len(states), dtype=bool)


class CartPoleTask:
    """Keep a pole up by pushing its cart left or right. The sizes, limits and rewards are those of CartPole-v1."""

    env_id = "ClusterCartPole-v0"
    step_s = 0.02
    episode_steps = 500
    reward_threshold = 475.0
    coordinates = ("position", "velocity", "tilt", "tilt_rate")
    start_bounds = (0.05,) * 4

    FORCES_N = np.array([-10.0, 10.0])
    MOST_POSITION_M = 2.4
    MOST_TILT_RAD = math.radians(12)

    def spaces(self):
        return _box(2 * self.MOST_POSITION_M, UNBOUNDED, 2 * self.MOST_TILT_RAD, UNBOUNDED), spaces.Discrete(2)

    def add_member(self, scenario, index, pivot):
        cart = scenario.carts.add(id=f"cart-{index}", mass=1.0)
        scenario.pendulums.add(cart=cart.id, length=100.0, mass=0.0, rod_mass=0.1, gravity=9.8, **pivot)

    # The tilt is from straight up, toward +x.
    def bodies_of(self, states):
        return (math.pi, 0.0) - states[:, 2:], CM_PER_M * states[:, :2]

    def states_of(self, pendulums, carts):
        return np.concatenate((carts / CM_PER_M, (math.pi, 0.0) - pendulums), axis=1)

    def inputs_of(self, actions):
        return {"cart_inputs": self.FORCES_N[actions]}

    def observe(self, states):
        return states.T

    def judge(self, states, inputs):
        has_failed = (np.abs(states[:, 0]) > self.MOST_POSITION_M) | (np.abs(states[:, 2]) > self.MOST_TILT_RAD)
        return np.ones(len(states)), has_failed


class AcrobotTask:
    """Swing the tip of two links up, with a motor at the elbow. As Acrobot-v1, but that the speeds are not capped."""

    env_id = "ClusterAcrobot-v0"
    step_s = 0.2
    episode_steps = 500
    reward_threshold = -100.0
    coordinates = ("shoulder", "elbow", "shoulder_rate", "elbow_rate")
    start_bounds = (0.1,) * 4

    TORQUES_NM = np.array([[0.0, -1.0], [0.0, 0.0], [0.0, 1.0]])
    LINK = {"length": 100.0, "mass": 1.0, "mass_offset": 50.0, "inertia": 1.0, "gravity": 9.8}

    def spaces(self):
        return _box(1, 1, 1, 1, UNBOUNDED, UNBOUNDED), spaces.Discrete(3)

    def add_member(self, scenario, index, pivot):
        scenario.pendulums.add(**self.LINK, **pivot)
        scenario.pendulums.add(**self.LINK, parent=2 * index)

    # The elbow's angle is from the upper link, where the simulator's are all from straight down.
    def bodies_of(self, states):
        upper = states[:, ::2]
        return np.concatenate((upper, upper + states[:, 1::2]), axis=1).reshape(-1, 2), NO_BODIES

    def states_of(self, pendulums, carts):
        upper, lower = pendulums[::2], pendulums[1::2]
        return np.stack((upper, lower - upper), axis=2).reshape(-1, 4)

    def inputs_of(self, actions):
        return {"torques": self.TORQUES_NM[actions]}

    def observe(self, states):
        shoulder, elbow, *rates = states.T
        return np.cos(shoulder), np.sin(shoulder), np.cos(elbow), np.sin(elbow), *rates

    def judge(self, states, inputs):
        is_up = -np.cos(states[:, 0]) - np.cos(states[:, 0] + states[:, 1]) > 1
        return is_up - 1.0, is_up


TASKS = {"pendulum": PendulumTask(), "cart-pole": CartPoleTask(), "acrobot": AcrobotTask()}


def scenario_of(task, member_count):
    """Members never touch. They stand in a square, to be told apart on the dashboard."""
    spacing_cm, columns = 500.0, math.isqrt(member_count - 1) + 1
    scenario = scenario_pb2.Scenario(max_time=0, on_collision="pass-through")
    for index in range(member_count):
        row, column = divmod(index, columns)
        task.add_member(scenario, index, {"pivot_x": spacing_cm * column, "pivot_y": spacing_cm * row})
    return scenario

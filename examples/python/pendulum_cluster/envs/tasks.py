"""
What each built-in environment simulates, observes and rewards.

Every value is a float for one member, or an array for many: on one number, NumPy would cost more than the simulator
does. A `state` is a task's own coordinates, in SI units. `bodies` are the coordinate and the rate of each pendulum and
then of each cart, in rad from straight down and in cm.
"""

import abc
import math
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._records import Doubles
from .simulator import Json

Value = float | Doubles
Values = Sequence[Value]
Flag = bool | NDArray[np.bool_]

CM_PER_M = 100.0
UNBOUNDED = float(np.finfo(np.float32).max)


def symmetric_box(*bounds: float) -> spaces.Box:
    high = np.array(bounds, dtype=np.float32)
    return spaces.Box(-high, high)


def _tilt_rad(angle_rad: Value) -> Value:
    """From straight up, the shorter way round."""
    return (angle_rad - math.pi + math.pi) % math.tau - math.pi


def _is_beyond(value: Value, bound: float) -> Flag:
    return (value > bound) | (value < -bound)


class Task(abc.ABC):
    env_id: ClassVar[str]
    step_s: ClassVar[float]
    episode_steps: ClassVar[int]
    reward_threshold: ClassVar[float | None] = None
    coordinates: ClassVar[tuple[str, ...]]
    start_bounds: ClassVar[tuple[float, ...]]
    observation_bounds: ClassVar[tuple[float, ...]]
    # With none, an action is a number from -1 to 1.
    choice_count: ClassVar[int | None] = None
    pendulum_count: ClassVar[int] = 1
    cart_count: ClassVar[int] = 0
    has_sensors: ClassVar[bool] = False

    @abc.abstractmethod
    def member(self, index: int, pivot: Json) -> tuple[list[Json], list[Json]]:
        """Its pendulums and its carts, as a scenario has them."""

    def bodies_of(self, state: Values) -> Values:
        return state

    def state_of(self, bodies: Values) -> Values:
        return bodies

    @abc.abstractmethod
    def inputs_of(self, action: Value) -> tuple[Values, Values]:
        """For its pendulums, and for its carts. Either may be left empty."""

    def observe(self, state: Values) -> Values:
        return state

    @abc.abstractmethod
    def judge(self, state: Values, action: Value) -> tuple[Value, Flag]:
        """The reward, and whether the task has ended, by the true state."""

    def spaces(self) -> tuple[spaces.Box, spaces.Space[object]]:
        actions: spaces.Space[object]
        actions = spaces.Discrete(self.choice_count) if self.choice_count else symmetric_box(1)
        return symmetric_box(*self.observation_bounds), actions

    def scenario(self, member_count: int) -> Json:
        """Members never touch. They stand in a square, to be told apart on the dashboard."""
        spacing_cm, columns = 500.0, math.isqrt(member_count - 1) + 1
        members = [
            self.member(index, {"pivotX": spacing_cm * (index % columns), "pivotY": spacing_cm * (index // columns)})
            for index in range(member_count)
        ]
        return {
            "maxTime": 0,
            "onCollision": "pass-through",
            **({"control": {"rate": 1 / self.step_s}} if self.has_sensors else {}),
            "pendulums": [pendulum for pendulums, _ in members for pendulum in pendulums],
            "carts": [cart for _, carts in members for cart in carts],
        }


class PendulumTask(Task):
    """Swing 1 kg on 0.5 m up, with a motor of 1 N·m."""

    MASS_KG = 1.0
    LENGTH_M = 0.5
    GRAVITY_M_PER_S2 = 9.81
    TORQUE_LIMIT_NM = 1.0
    # A fall from the top gives under 9 rad/s, and a whole episode at full torque 40 more.
    TOP_SPEED_RAD_PER_S = 50.0

    env_id = "ClusterPendulum-v0"
    step_s = 1 / 60
    episode_steps = 600
    coordinates = ("angle", "angular_velocity")
    start_bounds = (math.pi, 1.0)
    observation_bounds = (1, 1, TOP_SPEED_RAD_PER_S)

    def member(self, index: int, pivot: Json) -> tuple[list[Json], list[Json]]:
        return [
            {"length": CM_PER_M * self.LENGTH_M, "mass": self.MASS_KG, "gravity": self.GRAVITY_M_PER_S2, **pivot}
        ], []

    def inputs_of(self, action: Value) -> tuple[Values, Values]:
        return (self.TORQUE_LIMIT_NM * action,), ()

    def observe(self, state: Values) -> Values:
        angle, rate = state
        return np.cos(angle), np.sin(angle), rate

    def judge(self, state: Values, action: Value) -> tuple[Value, Flag]:
        tilt, rate, torque = _tilt_rad(state[0]), state[1], self.TORQUE_LIMIT_NM * action
        return -(tilt * tilt + 0.1 * (rate * rate) + 0.001 * (torque * torque)), False


class CartPoleTask(Task):
    """Keep a pole up by pushing its cart left or right. The sizes, limits and rewards are those of CartPole-v1."""

    FORCE_N = 10.0
    MOST_POSITION_M = 2.4
    MOST_TILT_RAD = math.radians(12)

    env_id = "ClusterCartPole-v0"
    step_s = 0.02
    episode_steps = 500
    reward_threshold = 475.0
    coordinates = ("position", "velocity", "tilt", "tilt_rate")
    start_bounds = (0.05,) * 4
    observation_bounds = (2 * MOST_POSITION_M, UNBOUNDED, 2 * MOST_TILT_RAD, UNBOUNDED)
    choice_count = 2
    cart_count = 1

    def member(self, index: int, pivot: Json) -> tuple[list[Json], list[Json]]:
        pole = {"cart": f"cart-{index}", "length": 100.0, "mass": 0.0, "rodMass": 0.1, "gravity": 9.8, **pivot}
        return [pole], [{"id": pole["cart"], "mass": 1.0}]

    # The tilt is from straight up, toward +x.
    def bodies_of(self, state: Values) -> Values:
        position, velocity, tilt, tilt_rate = state
        return math.pi - tilt, 0.0 - tilt_rate, CM_PER_M * position, CM_PER_M * velocity

    def state_of(self, bodies: Values) -> Values:
        angle, rate, position_cm, velocity_cm_per_s = bodies
        return position_cm / CM_PER_M, velocity_cm_per_s / CM_PER_M, math.pi - angle, 0.0 - rate

    def inputs_of(self, action: Value) -> tuple[Values, Values]:
        return (), (self.FORCE_N * (2 * action - 1),)

    def judge(self, state: Values, action: Value) -> tuple[Value, Flag]:
        return 1.0, _is_beyond(state[0], self.MOST_POSITION_M) | _is_beyond(state[2], self.MOST_TILT_RAD)


class AcrobotTask(Task):
    """Swing the tip of two links up, with a motor at the elbow. As Acrobot-v1, but that the speeds are not capped."""

    env_id = "ClusterAcrobot-v0"
    step_s = 0.2
    episode_steps = 500
    reward_threshold = -100.0
    coordinates = ("shoulder", "elbow", "shoulder_rate", "elbow_rate")
    start_bounds = (0.1,) * 4
    observation_bounds = (1, 1, 1, 1, UNBOUNDED, UNBOUNDED)
    choice_count = 3
    pendulum_count = 2

    def member(self, index: int, pivot: Json) -> tuple[list[Json], list[Json]]:
        link = {"length": 100.0, "mass": 1.0, "massOffset": 50.0, "inertia": 1.0, "gravity": 9.8}
        return [{**link, **pivot}, {**link, "parent": 2 * index}], []

    # The elbow's angle is from the upper link, where the simulator's are all from straight down.
    def bodies_of(self, state: Values) -> Values:
        shoulder, elbow, shoulder_rate, elbow_rate = state
        return shoulder, shoulder_rate, shoulder + elbow, shoulder_rate + elbow_rate

    def state_of(self, bodies: Values) -> Values:
        upper, upper_rate, lower, lower_rate = bodies
        return upper, lower - upper, upper_rate, lower_rate - upper_rate

    def inputs_of(self, action: Value) -> tuple[Values, Values]:
        return (0.0, action - 1), ()

    def observe(self, state: Values) -> Values:
        shoulder, elbow, *rates = state
        return np.cos(shoulder), np.sin(shoulder), np.cos(elbow), np.sin(elbow), *rates

    def judge(self, state: Values, action: Value) -> tuple[Value, Flag]:
        is_up = -np.cos(state[0]) - np.cos(state[0] + state[1]) > 1
        return is_up - np.float64(1), is_up


class RotaryPendulumTask(Task):
    """Swing a desktop rotary pendulum up and hold it, by its arm's motor, and seen through two encoders."""

    SUPPLY_V = 8.0
    ENCODER_STEP_RAD = math.tau / 4096

    env_id = "ClusterRotaryPendulum-v0"
    step_s = 0.01
    episode_steps = 1000
    coordinates = ("arm", "angle", "arm_rate", "angular_velocity")
    start_bounds = (0.1, math.pi, 0.1, 1.0)
    observation_bounds = (UNBOUNDED, 1, 1, UNBOUNDED, UNBOUNDED)
    cart_count = 1
    has_sensors = True

    def member(self, index: int, pivot: Json) -> tuple[list[Json], list[Json]]:
        sensor = {"resolution": self.ENCODER_STEP_RAD}
        motor = {"resistance": 8.4, "torqueConstant": 0.042, "inertia": 0.000004}
        arm = {"id": f"arm-{index}", "armLength": 8.5, "inertia": 0.00023, "damping": 1.2, "motor": motor}
        pole = {"cart": arm["id"], "length": 12.9, "mass": 0.0, "rodMass": 0.024, "radius": 0.5, "damping": 0.4}
        # An arm's pendulum has its pivotX from the arm's tip, so the members stand one above another.
        placed = {**pole, "pivotY": 40.0 * index, "sensor": sensor}
        return [placed], [{**arm, "sensor": sensor, "actuator": {"limit": self.SUPPLY_V}}]

    def bodies_of(self, state: Values) -> Values:
        arm, angle, arm_rate, rate = state
        return angle, rate, arm, arm_rate

    def state_of(self, bodies: Values) -> Values:
        angle, rate, arm, arm_rate = bodies
        return arm, angle, arm_rate, rate

    def inputs_of(self, action: Value) -> tuple[Values, Values]:
        return (), (self.SUPPLY_V * action,)

    def observe(self, state: Values) -> Values:
        arm, angle, *rates = state
        return arm, np.cos(angle), np.sin(angle), *rates

    def judge(self, state: Values, action: Value) -> tuple[Value, Flag]:
        arm, angle, arm_rate, rate = state
        tilt = _tilt_rad(angle)
        return -(tilt * tilt + 0.1 * arm * arm + 0.001 * (rate * rate + arm_rate * arm_rate + action * action)), False


TASKS: Mapping[str, Task] = {
    "pendulum": PendulumTask(),
    "cart-pole": CartPoleTask(),
    "acrobot": AcrobotTask(),
    "rotary-pendulum": RotaryPendulumTask(),
}


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise ValueError(f"task is {name!r}; it must be one of {', '.join(TASKS)}")
    return TASKS[name]

"""What the engine gives: dicts with the keys of its JSON, whose fields are also attributes, in snake_case."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._names import camel_case, snake_case

Doubles = NDArray[np.float64]


class Record(dict[str, object]):
    """`state.state_hash`, `state["state_hash"]` and `state["stateHash"]` are the same."""

    def _key_of(self, name: object) -> object:
        return camel_case(name) if isinstance(name, str) and not super().__contains__(name) else name

    def __missing__(self, name: str) -> object:
        if name not in self:
            raise KeyError(name)
        return self[camel_case(name)]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(self._key_of(name))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(snake_case(key) for key in self if key.isidentifier())]

    def __getattr__(self, name: str) -> object:
        value = dict.get(self, camel_case(name), self)
        if value is self:
            value = dict.get(self, name, self)
        if value is self:
            raise AttributeError(f"there is no {name} here, only {', '.join(map(snake_case, self))}")
        return value

    # A type checker keeps the signatures of dict.
    if not TYPE_CHECKING:

        def get(self, name, default=None):
            return super().get(self._key_of(name), default)

        def __setattr__(self, name, value):
            if name.startswith("_"):
                super().__setattr__(name, value)
            else:
                self[self._key_of(name)] = value


# The classes below tell a type checker the commonest fields. A body has only those of its kind and its parts.


class Pendulum(Record):
    id: int
    angle: float
    angular_velocity: float
    x: float
    y: float
    current: float
    length: float
    hoist_speed: float
    stretch: float
    stretch_velocity: float
    period: float
    amplitude: float


class Cart(Record):
    id: str
    position: float
    velocity: float
    angle: float
    angular_velocity: float
    current: float


class Sample(Record):
    """What a controller is given: the sensors' readings, and the true values of bodies that have none."""

    sample: int
    time: float
    pendulums: list[Pendulum]
    carts: list[Cart]


class State(Record):
    time: float
    state_hash: str
    is_finished: bool
    pendulums: list[Pendulum]
    carts: list[Cart]
    collision_count: int
    energy: Record
    warnings: list[str]


class Expectation(Record):
    field: str
    passed: bool
    message: str


class Track(Record):
    """One body's part of a trajectory, with a value for each time; NaN while it is absent."""

    id: int | str
    angle: Doubles
    angular_velocity: Doubles
    x: Doubles
    y: Doubles
    position: Doubles
    velocity: Doubles
    current: Doubles
    command: Doubles
    measured_angle: Doubles
    measured_angular_velocity: Doubles
    measured_position: Doubles
    measured_velocity: Doubles


class Trajectory(Record):
    """`angle` and the like have a row for each time, and a column for each of `pendulums`."""

    rate: float
    time: Doubles
    angle: Doubles
    angular_velocity: Doubles
    x: Doubles
    y: Doubles
    pendulums: list[Track]
    carts: list[Track]

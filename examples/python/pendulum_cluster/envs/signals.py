"""A scenario's actuators, sensors and states, by the names and in the SI units that `linearize` gives them."""

from collections.abc import Mapping, Sequence
from typing import TypedDict, cast

import numpy as np

from .checks import finite
from .simulator import Json, State
from .tasks import CM_PER_M

# How many of the simulator's units make an SI unit.
_PER_SI_UNIT = {
    **dict.fromkeys(("angle", "angularVelocity", "current"), 1.0),
    **dict.fromkeys(("position", "velocity", "x", "y", "length", "hoistSpeed", "stretch", "stretchVelocity"), CM_PER_M),
}


class Signal(TypedDict):
    name: str
    unit: str
    # A pendulum's id is a number, and a cart's is text.
    body: int | str
    field: str


class Action(Signal):
    limit: float


class Description(TypedDict):
    """From src/bridge/environments/describe.ts."""

    scenario: Json
    warnings: list[str]
    rate: float
    actions: list[Action]
    observations: list[Signal]
    starts: list[Signal]


class TrueValues(dict[str, float]):
    def __missing__(self, name: str) -> float:
        raise KeyError(f"the state has no {name!r}, only {', '.join(self)}")


def inputs_of(actions: Sequence[Action], shares: Sequence[float]) -> Json:
    inputs: dict[str, list[Json]] = {"torques": [], "carts": []}
    for action, share in zip(actions, shares, strict=True):
        group, noun = ("carts", "cart") if isinstance(action["body"], str) else ("torques", "pendulum")
        inputs[group].append({noun: action["body"], action["field"]: share * action["limit"]})
    return inputs


def measured_in(state: State, signals: Sequence[Signal]) -> list[float]:
    """A body with no sensor is seen as it is."""
    bodies: dict[object, dict[str, float]] = {body["id"]: dict(body) for body in state["pendulums"] + state["carts"]}
    values = []
    for signal in signals:
        body, field = bodies.get(signal["body"], {}), signal["field"]
        if field not in body:
            raise RuntimeError(f"{signal['name']} is observed, but an event has taken it away by {state['time']} s")
        values.append(body.get(f"measured{field[0].upper()}{field[1:]}", body[field]) / _PER_SI_UNIT[field])
    return values


def true_values_in(state: State) -> TrueValues:
    values = TrueValues(time=float(state["time"]), collisionCount=state["collisionCount"])
    for prefix, bodies in (("", state["pendulums"]), ("cart.", state["carts"])):
        # A plain dict is far quicker than a record to say that it lacks a key.
        for body in map(dict, bodies):
            for field, per_si_unit in _PER_SI_UNIT.items():
                if field in body:
                    values[f"{prefix}{body['id']}.{field}"] = body[field] / per_si_unit
    return values


def checked_ranges(what: str, given: Mapping[str, object], starts: Sequence[Signal]) -> dict[str, tuple[float, float]]:
    """Each of `given` is a number, or the two ends of a range."""
    names, ranges = [signal["name"] for signal in starts], {}
    for name, value in given.items():
        if name not in names:
            raise ValueError(f"{what} has {name!r}; it may have {', '.join(names)}")
        ends = finite(f"{what}[{name!r}]", value)
        if ends.shape not in ((), (2,)) or ends.flat[0] > ends.flat[-1]:
            raise ValueError(f"{what}[{name!r}] is {value}; it must be a number, or (low, high)")
        ranges[name] = float(ends.flat[0]), float(ends.flat[-1])
    return ranges


def draw_episode(
    description: Description, ranges: Mapping[str, tuple[float, float]], random: np.random.Generator
) -> Json:
    """The scenario with noise of its own, and with those starting values."""
    scenario = dict(description["scenario"])
    scenario["seed"] = cast(int, scenario.get("seed", 0)) ^ int(random.integers(2**32))
    drawn: dict[object, dict[str, float]] = {}
    for signal in description["starts"]:
        if signal["name"] in ranges:
            value = random.uniform(*ranges[signal["name"]]) * _PER_SI_UNIT[signal["field"]]
            drawn.setdefault(signal["body"], {})[signal["field"]] = value
    for group in ("pendulums", "carts"):
        scenario[group] = [{**body, **drawn.get(body["id"], {})} for body in cast(list[Json], scenario[group])]
    return scenario

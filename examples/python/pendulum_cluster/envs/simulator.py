"""What an environment steps: a simulation in the Node child, or one on a cluster. Both give the same bits."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol, TypedDict

Json = Mapping[str, object]


class State(TypedDict):
    """The part of the simulator's state that environments read, in its units. A body has its `id` too."""

    time: float
    stateHash: str
    isFinished: bool
    collisionCount: int
    warnings: list[str]
    pendulums: list[dict[str, float]]
    carts: list[dict[str, float]]


class Packed(NamedTuple):
    """The doubles of StepPackedRequest."""

    torques: bytes = b""
    cart_inputs: bytes = b""
    pendulum_resets: bytes = b""
    cart_resets: bytes = b""


# The time in s, the hash if it was asked for, and doubles: the coordinate and the rate of each pendulum and then of
# each cart, and all that again as measured, if any body has a sensor.
PackedReply = tuple[float, str, bytes]


class NotResetError(RuntimeError):
    def __init__(self, message: str = "call reset() before the first step, and again after a step has failed") -> None:
        super().__init__(message)


class ClosedError(RuntimeError):
    def __init__(self, message: str = "the environment has been closed") -> None:
        super().__init__(message)


class Simulator(Protocol):
    """A copy, a pickle and a forked process each go on from the present state, by themselves."""

    @property
    def simulation(self) -> str | None:
        """Its name on the cluster."""

    def restart(self) -> None:
        """From time 0, for packed steps."""

    def step_packed(self, packed: Packed, seconds: float | None, with_hash: bool) -> PackedReply: ...

    def load(self, scenario: Json) -> State:
        """From time 0, for steps with named inputs."""

    def step(self, inputs: Json) -> State: ...

    def close(self) -> None: ...

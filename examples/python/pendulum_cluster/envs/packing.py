"""One member's values as the doubles of a packed step, without NumPy."""

import struct

from .simulator import Packed
from .tasks import Task, Values


def packed(values: Values) -> bytes:
    return struct.pack(f"<{len(values)}d", *values) if values else b""


def placing(task: Task, state: Values) -> Packed:
    """The resets that put the only member of a simulation in that state."""
    bodies = task.bodies_of(state)
    indices = [*range(task.pendulum_count), *range(task.cart_count)]
    rows = [packed((index, bodies[2 * at], bodies[2 * at + 1])) for at, index in enumerate(indices)]
    return Packed(b"", b"", b"".join(rows[: task.pendulum_count]), b"".join(rows[task.pendulum_count :]))

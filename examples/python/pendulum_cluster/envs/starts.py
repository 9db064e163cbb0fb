"""Where the members of a built-in environment start."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .._records import Doubles
from .checks import finite
from .tasks import Task

Options = Mapping[str, object]
Members = NDArray[np.intp]


def draw_starts(
    task: Task, random: np.random.Generator, options: Options | None, members: Members | Sequence[int], size: int
) -> Doubles:
    """A row for each of `members`, which are indices. An option may have a value for each of all `size` members."""
    names = task.coordinates
    for name in (options or {}).keys() - {"low", "high", *names}:
        raise ValueError(f"options has {name!r}; it may have low, high, {', '.join(names)}")
    given = {name: finite(f"options[{name!r}]", value) for name, value in (options or {}).items()}
    bounds = np.array(task.start_bounds)
    low, high = given.get("low", -bounds), given.get("high", bounds)
    if given and np.any(low > high):
        raise ValueError(f"options['low'] is {low}; it must not be above options['high'], {high}")
    # What `uniform` computes, without the time that it takes to check arrays.
    starts = low + (high - low) * random.random((len(members), len(names)))
    for column, name in enumerate(names):
        if name in given:
            starts[:, column] = np.broadcast_to(given[name], size)[members]
    return starts

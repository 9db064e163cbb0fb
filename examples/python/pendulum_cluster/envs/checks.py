"""What a user gives an environment, checked before anything changes."""

import inspect

import gymnasium
import numpy as np

from .._records import Doubles


def finite(what: str, values: object) -> Doubles:
    numbers = np.asarray(values, dtype=float)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{what} has {numbers[~np.isfinite(numbers)][0]}; it must be finite")
    return numbers


def checked_actions(actions: object, count: int, choice_count: int | None = None) -> Doubles:
    """Whole numbers below `choice_count`. With none, any numbers, which are clipped to ±1."""
    values = finite("the action", actions).ravel()
    if values.size != count:
        raise ValueError(f"the action has {values.size} values; it must have {count}")
    if choice_count is None:
        return np.minimum(np.maximum(values, -1.0), 1.0)
    wrong = values[values != values.clip(0, choice_count - 1).round()]
    if wrong.size:
        raise ValueError(f"the action has {wrong[0]:g}; it must be a whole number from 0 to {choice_count - 1}")
    return values


def checked_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode is {render_mode!r}; it must be 'rgb_array' or None")
    return render_mode


def checked_member_count(num_envs: int) -> int:
    if num_envs < 1:
        raise ValueError(f"num_envs is {num_envs}; it must be at least 1")
    return num_envs


def step_limit(max_episode_steps: int | None) -> int | None:
    """None, for no limit."""
    if max_episode_steps is not None and max_episode_steps < 1 and max_episode_steps != -1:
        raise ValueError(f"max_episode_steps is {max_episode_steps}; it must be at least 1, or -1 for no limit")
    return None if max_episode_steps == -1 else max_episode_steps


def step_limit_given_to_make() -> int | None:
    """`gymnasium.make` keeps `max_episode_steps` from the environment that it makes, so it is read from that call."""
    frame = inspect.currentframe()
    while frame and frame.f_code is not gymnasium.make.__code__:
        frame = frame.f_back
    given: int | None = frame.f_locals["max_episode_steps"] if frame else None
    return given

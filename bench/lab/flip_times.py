"""Prints the times at which a double pendulum's lower link first flips, by heyoka and by SciPy, and their cost."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable, Sequence

import heyoka as hy
import numpy as np
from scipy.integrate import solve_ivp

GRAVITY = 9.81
END_SECONDS = 10.0


Function = Callable[[float], float]


def rates(state: Sequence[float], sin: Function, cos: Function) -> list[float]:
    """For two links of 1 m with equal bobs. heyoka's expressions pass for numbers."""
    upper, lower, upper_speed, lower_speed = state
    apart_sin, apart_cos = sin(upper - lower), cos(upper - lower)
    first = -apart_sin * lower_speed**2 - 2 * GRAVITY * sin(upper)
    second = apart_sin * upper_speed**2 - GRAVITY * sin(lower)
    determinant = 2 - apart_cos**2
    return [
        upper_speed,
        lower_speed,
        (first - apart_cos * second) / determinant,
        (2 * second - apart_cos * first) / determinant,
    ]


def by_heyoka(starts: list[list[float]]) -> dict[str, object]:
    """One integrator, compiled once, takes the ensemble through its widest lanes. A flipped lane stands still."""
    lanes = hy.recommended_simd_size()
    state = hy.make_vars("upper", "lower", "upper_speed", "lower_speed")
    flips = np.full(lanes, np.nan)

    def note(integrator: hy.taylor_adaptive_batch_dbl, _sign: int, lane: int) -> bool:
        flips[lane] = integrator.time[lane]
        integrator.state[:, lane] = 0
        return True

    flip = hy.t_event_batch(state[1] ** 2 - np.pi**2, callback=note, direction=hy.event_direction.positive)
    integrator = hy.taylor_adaptive_batch(
        list(zip(state, rates(state, hy.sin, hy.cos), strict=True)), np.zeros((4, lanes)), t_events=[flip]
    )
    began = time.process_time()
    times = []
    for first in range(0, len(starts), lanes):
        group = np.array(starts[first : first + lanes]).T
        flips[:] = np.nan
        integrator.set_time(0.0)
        integrator.reset_cooldowns()
        integrator.state[:] = 0
        integrator.state[:2, : group.shape[1]] = group
        integrator.propagate_until(END_SECONDS)
        times += [None if np.isnan(each) else each for each in flips[: group.shape[1]].tolist()]
    return {"seconds": time.process_time() - began, "times": times}


def by_scipy(starts: list[list[float]]) -> dict[str, object]:
    def flip(_: float, state: Sequence[float]) -> float:
        return state[1] ** 2 - np.pi**2

    vars(flip)["terminal"] = True
    began = time.process_time()
    runs = [
        solve_ivp(
            lambda _, state: rates(state, np.sin, np.cos),
            (0, END_SECONDS),
            [*start, 0, 0],
            "DOP853",
            events=flip,
            rtol=1e-12,
            atol=1e-12,
        )
        for start in starts
    ]
    return {
        "seconds": time.process_time() - began,
        "times": [next(iter(run.t_events[0].tolist()), None) for run in runs],
    }


asked = json.load(sys.stdin)
print(json.dumps({"heyoka": by_heyoka(asked["heyoka"]), "SciPy": by_scipy(asked["SciPy"])}))

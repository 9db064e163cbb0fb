"""Prints the times at which a double pendulum's lower link first flips, by heyoka and by SciPy, and their processor times."""

import json
import sys
import time

import heyoka as hy
import numpy as np
from scipy.integrate import solve_ivp

GRAVITY = 9.81
END_SECONDS = 10.0


def rates(upper, lower, upper_speed, lower_speed, sin, cos):
    """For two links of 1 m with equal bobs."""
    apart_sin, apart_cos = sin(upper - lower), cos(upper - lower)
    first = -apart_sin * lower_speed**2 - 2 * GRAVITY * sin(upper)
    second = apart_sin * upper_speed**2 - GRAVITY * sin(lower)
    determinant = 2 - apart_cos**2
    return [upper_speed, lower_speed, (first - apart_cos * second) / determinant, (2 * second - apart_cos * first) / determinant]


def by_heyoka(starts):
    """One integrator, compiled once, takes the ensemble through its widest lanes. A lane that has flipped stands still."""
    lanes = hy.recommended_simd_size()
    state = hy.make_vars("upper", "lower", "upper_speed", "lower_speed")
    flips = np.full(lanes, np.nan)

    def note(integrator, _sign, lane):
        flips[lane] = integrator.time[lane]
        integrator.state[:, lane] = 0
        return True

    flip = hy.t_event_batch(state[1] ** 2 - np.pi**2, callback=note, direction=hy.event_direction.positive)
    integrator = hy.taylor_adaptive_batch(list(zip(state, rates(*state, hy.sin, hy.cos))), np.zeros((4, lanes)), t_events=[flip])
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


def by_scipy(starts):
    def flip(_, state):
        return state[1] ** 2 - np.pi**2

    flip.terminal = True
    began = time.process_time()
    runs = [
        solve_ivp(lambda _, state: rates(*state, np.sin, np.cos), (0, END_SECONDS), [*start, 0, 0], "DOP853", events=flip, rtol=1e-12, atol=1e-12)
        for start in starts
    ]
    return {"seconds": time.process_time() - began, "times": [next(iter(run.t_events[0].tolist()), None) for run in runs]}


asked = json.load(sys.stdin)
print(json.dumps({"heyoka": by_heyoka(asked["heyoka"]), "SciPy": by_scipy(asked["SciPy"])}))

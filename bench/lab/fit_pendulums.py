"""fit_pendulums.py lone|triple FILE GUESSES: prints what SciPy fits, and the processor seconds that it takes."""

import json
import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares

Array = NDArray[np.float64]
Rates = Callable[[float, Array, Array, Array], object]

GRAVITY = 981.0
# The loosest powers of ten that still give the same answer.
TOLERANCES = {"rtol": 1e-6, "atol": 1e-8}
MASSES = np.ones(3)
CARRIED = np.cumsum(MASSES[::-1])[::-1]
SHARED = CARRIED[np.maximum.outer(np.arange(3), np.arange(3))]


def lone_rates(_time: float, state: Array, lengths: Array, dampings: Array) -> list[float]:
    angle, speed = state
    return [speed, -GRAVITY / lengths[0] * np.sin(angle) - dampings[0] * speed]


def triple_rates(_time: float, state: Array, lengths: Array, dampings: Array) -> Array:
    angles, speeds = state[:3], state[3:]
    gaps = angles[:, None] - angles
    coupling = SHARED * np.outer(lengths, lengths)
    losses = dampings * MASSES * lengths**2 * (speeds - [0, speeds[0], speeds[1]])
    torques = -(coupling * np.sin(gaps)) @ speeds**2 - GRAVITY * CARRIED * lengths * np.sin(angles) - losses
    torques[:2] += losses[1:]
    return np.concatenate([speeds, np.linalg.solve(coupling * np.cos(gaps), torques)])


def residuals(values: Array, rates: Rates, times: Array, measured: Array) -> Array:
    lengths, dampings, angles, speeds, zeros = values.reshape(5, -1)
    start = np.concatenate([angles, speeds])
    motion = solve_ivp(rates, (0, times[-1]), start, "DOP853", times, args=(lengths, dampings), **TOLERANCES)
    misses: Array = motion.y[: len(zeros)] + zeros[:, None] - measured
    return misses.ravel()


def main() -> None:
    kind, path, guesses = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
    started = time.process_time()
    times, *columns = np.loadtxt(path, delimiter=",", skiprows=1).T
    measured = np.array(columns)
    speeds = [np.polyfit(times[:5], column[:5], 2)[1] for column in measured]
    values = np.concatenate([guesses["lengths"], guesses["dampings"], measured[:, 0], speeds, np.zeros(len(measured))])
    rates = lone_rates if kind == "lone" else triple_rates
    for end in [*guesses["windowSeconds"], np.inf]:
        kept = times <= end
        # A window only leads to the next.
        tolerance = 1e-8 if end == np.inf else 1e-3
        data = (rates, times[kept], measured[:, kept])
        values = least_squares(residuals, values, args=data, x_scale="jac", ftol=tolerance).x
    lengths, dampings = values.reshape(5, -1)[:2].tolist()
    fit_seconds = time.process_time() - started
    print(json.dumps({"values": lengths + dampings, "fitSeconds": fit_seconds, "wholeSeconds": time.process_time()}))


main()

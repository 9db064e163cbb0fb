"""Prints the seconds that SciPy takes for each drive torque given, and its last angle: examples/lab/driven.yaml."""

import json
import math
import sys
import time
from collections.abc import Sequence

from scipy.integrate import solve_ivp

LENGTH_M = 0.11044009
DAMPING_PER_S = 4.71238898

for torque_nm in map(float, sys.argv[1:]):

    def slope(
        t: float, state: Sequence[float], drive: float = torque_nm / LENGTH_M**2, weight: float = 9.81 / LENGTH_M
    ) -> tuple[float, float]:
        angle, rate = state
        return rate, drive * math.cos(math.tau * t) - weight * math.sin(angle) - DAMPING_PER_S * rate

    start_s = time.perf_counter()
    solution = solve_ivp(slope, (0, 500), (-math.pi / 2, 0), "DOP853", range(400, 501), rtol=1e-10, atol=1e-10)
    print(json.dumps({"seconds": time.perf_counter() - start_s, "angle": solution.y[0][-1]}))

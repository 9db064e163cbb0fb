"""Prints heyoka's processor time for a tick of one chain, in its widest lanes, and the first chain's last angles."""

import json
import sys
import time

import heyoka as hy
import numpy as np

GRAVITY = 9.81
TICK_SECONDS = 1 / 60


def equations_of(links: list[dict[str, float]]) -> list[tuple[hy.expression, hy.expression]]:
    angles = [hy.expression(f"angle{index}") for index in range(len(links))]
    speeds = [hy.expression(f"speed{index}") for index in range(len(links))]
    lengths = [link["length"] / 100 for link in links]
    carried = [sum(link["mass"] for link in links[index:]) for index in range(len(links))]
    # Newton's equations with the mass matrix eliminated symbolically, which is the quickest form for so few links.
    count = len(links)
    rows = [
        [
            carried[max(i, j)]
            * lengths[j]
            * (hy.cos(angles[min(i, j)] - angles[max(i, j)]) if i != j else hy.expression(1.0))
            for j in range(count)
        ]
        + [
            -carried[i] * GRAVITY * hy.sin(angles[i])
            - hy.sum(
                [
                    carried[max(i, j)] * lengths[j] * sine_between(angles, i, j) * speeds[j] ** 2
                    for j in range(count)
                    if j != i
                ]
            )
        ]
        for i in range(count)
    ]
    for pivot in range(count):
        for below in range(pivot + 1, count):
            factor = rows[below][pivot] / rows[pivot][pivot]
            rows[below] = [entry - factor * above for entry, above in zip(rows[below], rows[pivot], strict=True)]
    accelerations: dict[int, hy.expression] = {}
    for i in reversed(range(count)):
        of_later_links = hy.sum([rows[i][j] * known for j, known in accelerations.items()])
        accelerations[i] = (rows[i][count] - of_later_links) / rows[i][i]
    return [*zip(angles, speeds, strict=True), *((speeds[i], accelerations[i]) for i in range(count))]


def sine_between(angles: list[hy.expression], i: int, j: int) -> hy.expression:
    return hy.sin(angles[i] - angles[j]) if i < j else -hy.sin(angles[j] - angles[i])


def main() -> None:
    chains, ticks = json.load(sys.stdin)
    lanes = hy.recommended_simd_size()
    starts = np.array([[link["angle"] for link in chain] + [0.0] * len(chain) for chain in chains]).T
    integrator = hy.taylor_adaptive_batch(equations_of(chains[0]), starts[:, :lanes].copy())
    times_us = []
    for _ in range(5):
        before = time.process_time()
        for first in reversed(range(0, len(chains), lanes)):
            integrator.set_time(0.0)
            integrator.state[:] = starts[:, first : first + lanes]
            integrator.propagate_until(ticks * TICK_SECONDS, max_delta_t=TICK_SECONDS)
        times_us.append(1e6 * (time.process_time() - before) / ticks / len(chains))
    angles = integrator.state[: len(chains[0]), 0].tolist()
    print(json.dumps({"tickUs": float(np.median(times_us)), "lanes": lanes, "angles": angles}))


main()

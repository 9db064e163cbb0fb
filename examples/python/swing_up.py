"""Swings the pendulum up from rest and balances it. Prints every tick as CSV."""

import argparse
import math
from collections.abc import Iterator

from pendulum_cluster.envs.placement import open_simulator, server_to_use
from pendulum_cluster.envs.tasks import PendulumTask

INERTIA_KG_M2 = PendulumTask.MASS_KG * PendulumTask.LENGTH_M**2
# What it takes to hold the rod level. The motor has a fifth of that, so it has to swing.
GRAVITY_TORQUE_NM = PendulumTask.MASS_KG * PendulumTask.GRAVITY_M_PER_S2 * PendulumTask.LENGTH_M
CATCH_ANGLE_RAD = 0.3
PUMP_GAIN_NM_PER_J = 3.0
STIFFNESS_NM_PER_RAD = 3 * GRAVITY_TORQUE_NM
# Critical damping for the stiffness that gravity leaves over.
DAMPING_NM_S_PER_RAD = 2 * math.sqrt((STIFFNESS_NM_PER_RAD - GRAVITY_TORQUE_NM) * INERTIA_KG_M2)


def wanted_torque_nm(angle_rad: float, velocity_rad_per_s: float) -> float:
    """Pumps in the energy of standing upright, and near the top switches to a PD controller."""
    # The simulator never wraps the angle.
    tilt_rad = math.remainder(angle_rad - math.pi, math.tau)
    if abs(tilt_rad) < CATCH_ANGLE_RAD:
        return -STIFFNESS_NM_PER_RAD * tilt_rad - DAMPING_NM_S_PER_RAD * velocity_rad_per_s
    missing_j = GRAVITY_TORQUE_NM * (1 + math.cos(angle_rad)) - INERTIA_KG_M2 * velocity_rad_per_s**2 / 2
    return PUMP_GAIN_NM_PER_J * missing_j * math.copysign(1, velocity_rad_per_s)


def ticks_on_cluster(server: str, simulation: str | None) -> Iterator[tuple[float, ...]]:
    from plant import Plant

    with Plant(server, simulation=simulation) as plant:
        state = plant.reset()
        while not state.is_finished:
            before = state.pendulums[0]
            state = plant.step(wanted_torque_nm(before.angle, before.angular_velocity))
            after = state.pendulums[0]
            yield state.time, after.angle, after.angular_velocity, after.torque


def ticks_here(simulation: str | None) -> Iterator[tuple[float, ...]]:
    scenario = {**PendulumTask().scenario(1), "maxTime": 10}
    simulator = open_simulator(scenario, "", simulation)
    state, limit_nm = simulator.load(scenario), PendulumTask.TORQUE_LIMIT_NM
    while not state["isFinished"]:
        before = state["pendulums"][0]
        torque_nm = max(-limit_nm, min(limit_nm, wanted_torque_nm(before["angle"], before["angularVelocity"])))
        state = simulator.step({"torques": [{"pendulum": 0, "torque": torque_nm}]})
        after = state["pendulums"][0]
        yield state["time"], after["angle"], after["angularVelocity"], after["torque"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", help="a master's host:port; by default PENDULUM_SERVER, or else no cluster")
    parser.add_argument("--simulation", help="an existing simulation to use, in place of a new one")
    arguments = parser.parse_args()
    server = server_to_use(arguments.server)
    print("time_s,angle_rad,velocity_rad_per_s,torque_nm")
    for tick in ticks_on_cluster(server, arguments.simulation) if server else ticks_here(arguments.simulation):
        print(*map(float, tick), sep=",")


if __name__ == "__main__":
    main()

"""Swings the pendulum up from rest and balances it. Prints every tick as CSV."""

import argparse
import math

from plant import DEFAULT_SERVER, GRAVITY_TORQUE_NM, INERTIA_KG_M2, Plant

CATCH_ANGLE_RAD = 0.3
PUMP_GAIN_NM_PER_J = 3.0
STIFFNESS_NM_PER_RAD = 3 * GRAVITY_TORQUE_NM
# Critical damping for the stiffness that gravity leaves over.
DAMPING_NM_S_PER_RAD = 2 * math.sqrt((STIFFNESS_NM_PER_RAD - GRAVITY_TORQUE_NM) * INERTIA_KG_M2)


def wanted_torque_nm(angle_rad, velocity_rad_per_s):
    """Pumps in the energy of standing upright, and near the top switches to a PD controller."""
    # The simulator never wraps the angle.
    tilt_rad = math.remainder(angle_rad - math.pi, math.tau)
    if abs(tilt_rad) < CATCH_ANGLE_RAD:
        return -STIFFNESS_NM_PER_RAD * tilt_rad - DAMPING_NM_S_PER_RAD * velocity_rad_per_s
    missing_j = GRAVITY_TORQUE_NM * (1 + math.cos(angle_rad)) - INERTIA_KG_M2 * velocity_rad_per_s**2 / 2
    return PUMP_GAIN_NM_PER_J * missing_j * math.copysign(1, velocity_rad_per_s)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default=DEFAULT_SERVER, help="the master's host:port")
    parser.add_argument("--simulation", help="an existing simulation to use, in place of a new one")
    arguments = parser.parse_args()
    with Plant(arguments.server, simulation=arguments.simulation) as plant:
        state = plant.reset()
        print("time_s,angle_rad,velocity_rad_per_s,torque_nm")
        while not state.is_finished:
            before = state.pendulums[0]
            state = plant.step(wanted_torque_nm(before.angle, before.angular_velocity))
            after = state.pendulums[0]
            print(state.time, after.angle, after.angular_velocity, after.torque, sep=",")


if __name__ == "__main__":
    main()

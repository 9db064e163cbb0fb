"""One torque-limited pendulum, driven through the Step stream."""

import math

from pendulum.v1 import scenario_pb2, simulation_service_pb2 as api
from pendulum_cluster.connection import DEFAULT_SERVER
from pendulum_cluster.session import Session

MASS_KG = 1.0
LENGTH_M = 0.5
GRAVITY_M_PER_S2 = 9.81
INERTIA_KG_M2 = MASS_KG * LENGTH_M**2
# What it takes to hold the rod level. The motor has a fifth of that, so it has to swing.
GRAVITY_TORQUE_NM = MASS_KG * GRAVITY_M_PER_S2 * LENGTH_M
TORQUE_LIMIT_NM = 1.0


class Plant:
    """
    Call `reset`, then `step` until the State that it returns `is_finished`.
    It replaces the scenario of the `simulation` named. With none, it makes its own, and deletes that on closing.
    """

    def __init__(self, server=DEFAULT_SERVER, max_time_s=10.0, simulation=None):
        pendulum = scenario_pb2.Pendulum(length=100 * LENGTH_M, mass=MASS_KG, gravity=GRAVITY_M_PER_S2)
        scenario = scenario_pb2.Scenario(max_time=max_time_s, pendulums=[pendulum])
        self._session = Session(server, simulation, scenario, "Step", is_durable=True)
        self.simulation = self._session.simulation

    def reset(self, angle_rad=0.0, velocity_rad_per_s=0.0):
        return self._session.restart([api.StartingState(id=0, angle=angle_rad, angular_velocity=velocity_rad_per_s)])

    def step(self, torque_nm):
        """Holds the torque, cut to the motor's limit, for one tick of 1/60 s."""
        if math.isnan(torque_nm):
            raise ValueError("the torque is nan; it must be a number")
        torque = api.Torque(pendulum=0, torque=max(-TORQUE_LIMIT_NM, min(TORQUE_LIMIT_NM, torque_nm)))
        return self._session.step(api.StepRequest(torques=[torque])).state

    def close(self):
        self._session.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

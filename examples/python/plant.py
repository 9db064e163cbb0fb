"""One torque-limited pendulum on a cluster, driven through the Step stream."""

import math

from pendulum.v1 import scenario_pb2
from pendulum.v1 import simulation_service_pb2 as api
from pendulum.v1.state_pb2 import State

from pendulum_cluster.cluster.session import Session
from pendulum_cluster.connection import DEFAULT_SERVER
from pendulum_cluster.envs.tasks import CM_PER_M, PendulumTask


class Plant:
    """
    Call `reset`, then `step` until the State that it returns `is_finished`.
    It replaces the scenario of the `simulation` named. With none, it makes its own, and deletes that on closing.
    """

    def __init__(self, server: str = DEFAULT_SERVER, max_time_s: float = 10.0, simulation: str | None = None) -> None:
        pendulum = scenario_pb2.Pendulum(
            length=CM_PER_M * PendulumTask.LENGTH_M, mass=PendulumTask.MASS_KG, gravity=PendulumTask.GRAVITY_M_PER_S2
        )
        scenario = scenario_pb2.Scenario(max_time=max_time_s, pendulums=[pendulum])
        self._session = Session(server, simulation, scenario, is_durable=True)
        self.simulation = self._session.simulation

    def reset(self, angle_rad: float = 0.0, velocity_rad_per_s: float = 0.0) -> State:
        return self._session.restart([api.StartingState(id=0, angle=angle_rad, angular_velocity=velocity_rad_per_s)])

    def step(self, torque_nm: float) -> State:
        """Holds the torque, cut to the motor's limit, for one tick of 1/60 s."""
        if math.isnan(torque_nm):
            raise ValueError("the torque is nan; it must be a number")
        limit_nm = PendulumTask.TORQUE_LIMIT_NM
        torque = api.Torque(pendulum=0, torque=max(-limit_nm, min(limit_nm, torque_nm)))
        return self._session.step(api.StepRequest(torques=[torque])).state

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> "Plant":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

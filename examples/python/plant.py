"""One torque-limited pendulum, driven through the Step stream."""

import queue
import uuid

from connection import open_channel, token_metadata
from pendulum.v1 import scenario_pb2, simulation_service_pb2 as api, simulation_service_pb2_grpc

DEFAULT_SERVER = "127.0.0.1:50051"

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
        self.simulation = simulation or f"python-{uuid.uuid4().hex}"
        self._owns_simulation = not simulation
        self._channel = open_channel(server)
        self._master = simulation_service_pb2_grpc.SimulationServiceStub(self._channel)
        pendulum = scenario_pb2.Pendulum(length=100 * LENGTH_M, mass=MASS_KG, gravity=GRAVITY_M_PER_S2)
        scenario = scenario_pb2.Scenario(max_time=max_time_s, pendulums=[pendulum])
        if self._owns_simulation:
            self._call("CreateSimulation", scenario=scenario)
        else:
            self._call("LoadScenario", scenario=scenario)
        self._requests = queue.SimpleQueue()
        self._responses = self._master.Step(iter(self._requests.get, None), metadata=token_metadata())
        self._is_closed = False

    def _call(self, method, **fields):
        request = getattr(api, f"{method}Request")(simulation=self.simulation, **fields)
        return getattr(self._master, method)(request, metadata=token_metadata())

    def reset(self, angle_rad=0.0, velocity_rad_per_s=0.0):
        start = api.StartingState(id=0, angle=angle_rad, angular_velocity=velocity_rad_per_s)
        self._call("Reset", pendulums=[start])
        return self._call("Start", manual=True).state

    def step(self, torque_nm):
        """Holds the torque, cut to the motor's limit, for one tick of 1/60 s."""
        torque = api.Torque(pendulum=0, torque=max(-TORQUE_LIMIT_NM, min(TORQUE_LIMIT_NM, torque_nm)))
        self._requests.put(api.StepRequest(simulation=self.simulation, torques=[torque]))
        return next(self._responses).state

    def close(self):
        if self._is_closed:
            return
        self._is_closed = True
        self._requests.put(None)
        with self._channel:
            if self._owns_simulation:
                self._call("DeleteSimulation")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

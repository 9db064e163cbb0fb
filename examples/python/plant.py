"""One torque-limited pendulum, in a simulation of its own, driven through the Step stream."""

import queue
import uuid

import grpc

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
    """Call `reset`, then `step` until the State that it returns `is_finished`. Closing deletes the simulation."""

    def __init__(self, server=DEFAULT_SERVER, max_time_s=10.0):
        self.simulation = f"python-{uuid.uuid4().hex}"
        # Otherwise http_proxy captures loopback too.
        self._channel = grpc.insecure_channel(server, options=[("grpc.enable_http_proxy", 0)])
        self._master = simulation_service_pb2_grpc.SimulationServiceStub(self._channel)
        pendulum = scenario_pb2.Pendulum(length=100 * LENGTH_M, mass=MASS_KG, gravity=GRAVITY_M_PER_S2)
        scenario = scenario_pb2.Scenario(max_time=max_time_s, pendulums=[pendulum])
        self._master.CreateSimulation(api.CreateSimulationRequest(simulation=self.simulation, scenario=scenario))
        self._requests = queue.SimpleQueue()
        self._responses = self._master.Step(iter(self._requests.get, None))
        self._is_closed = False

    def reset(self, angle_rad=0.0, velocity_rad_per_s=0.0):
        start = api.StartingState(id=0, angle=angle_rad, angular_velocity=velocity_rad_per_s)
        self._master.Reset(api.ResetRequest(simulation=self.simulation, pendulums=[start]))
        return self._master.Start(api.StartRequest(simulation=self.simulation, manual=True)).state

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
            self._master.DeleteSimulation(api.DeleteSimulationRequest(simulation=self.simulation))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

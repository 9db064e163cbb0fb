"""One simulation on a master, and a stream of steps to it."""

import atexit
import queue
import time
import uuid

import grpc
from pendulum.v1 import simulation_service_pb2 as api, simulation_service_pb2_grpc

from .connection import open_channel, token_metadata

# How long a call waits for a master that is being restarted.
MOST_WAIT_S = 30.0
RETRY_S = 0.1


class Session:
    """
    It replaces the scenario of the `simulation` named. With none, it makes its own, and deletes that on closing.
    After any error, `restart` makes it whole again.
    """

    def __init__(self, server, simulation, scenario, stream_method, is_durable):
        self.simulation = simulation or f"python-{uuid.uuid4().hex}"
        self._owns_simulation = not simulation
        self._scenario = scenario
        self._is_durable = is_durable
        self._channel = open_channel(server)
        self._master = simulation_service_pb2_grpc.SimulationServiceStub(self._channel)
        self._open_stream = getattr(self._master, stream_method)
        self._requests = self._responses = None
        self._is_closed = False
        # A wrong address is told at once.
        self._load(wait_s=0)
        atexit.register(self.close)

    def restart(self, starts=()):
        """From time 0. Returns the State."""
        try:
            self._call("Reset", pendulums=starts)
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.NOT_FOUND:
                raise
            # One that is not durable goes with its master.
            self._load(MOST_WAIT_S)
            self._call("Reset", pendulums=starts)
        state = self._call("Start", manual=True).state
        self._end_stream()
        self._requests = queue.SimpleQueue()
        self._responses = self._open_stream(iter(self._requests.get, None), metadata=token_metadata())
        return state

    def step(self, request):
        if self._requests is None:
            raise RuntimeError("call reset() before the first step, and again after a step has failed")
        request.simulation = self.simulation
        self._requests.put(request)
        try:
            return next(self._responses)
        except BaseException:
            # After an interrupt too, since its answer would be taken for the next step's.
            self._end_stream()
            raise

    def close(self):
        if self._is_closed:
            return
        self._is_closed = True
        self._end_stream()
        atexit.unregister(self.close)
        with self._channel:
            try:
                if self._owns_simulation:
                    self._call("DeleteSimulation", MOST_WAIT_S if self._is_durable else 0)
            except grpc.RpcError as error:
                has_gone_with_master = error.code() == grpc.StatusCode.UNAVAILABLE and not self._is_durable
                if error.code() != grpc.StatusCode.NOT_FOUND and not has_gone_with_master:
                    raise

    def _load(self, wait_s):
        if self._owns_simulation:
            self._call("CreateSimulation", wait_s, scenario=self._scenario, durable=self._is_durable)
        else:
            self._call("LoadScenario", wait_s, scenario=self._scenario)

    def _call(self, method, wait_s=MOST_WAIT_S, **fields):
        request = getattr(api, f"{method}Request")(simulation=self.simulation, request_id=uuid.uuid4().hex, **fields)
        give_up_s = time.monotonic() + wait_s
        while True:
            try:
                return getattr(self._master, method)(request, metadata=token_metadata())
            except grpc.RpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE or time.monotonic() >= give_up_s:
                    raise
            time.sleep(RETRY_S)

    def _end_stream(self):
        if self._requests is not None:
            self._requests.put(None)
            self._responses.cancel()
        self._requests = self._responses = None

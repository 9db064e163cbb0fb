"""One simulation on a master, and a stream of steps to it."""

import os
import time
import uuid
import weakref
from collections.abc import Sequence

import grpc
from pendulum.v1 import simulation_service_pb2 as api
from pendulum.v1.scenario_pb2 import Scenario
from pendulum.v1.state_pb2 import State

from ..envs.simulator import NotResetError
from .link import Link, MasterError
from .relay import RelayedLink, open_link

# How long a call waits for a master that is being restarted.
MOST_WAIT_S = 30.0
RETRY_S = 0.1
# Closing does not wait longer on a cut link, for a simulation that is not durable.
MOST_CLOSING_S = 5.0


class Session:
    """
    It replaces the scenario of the `simulation` named. With none, it makes its own, and deletes that on closing.
    After any error, `restart` makes it whole again.
    """

    def __init__(self, server: str, simulation: str | None, scenario: Scenario, is_durable: bool) -> None:
        self.simulation = simulation or f"python-{uuid.uuid4().hex}"
        self._owns_simulation = not simulation
        self._is_durable = is_durable
        self._scenario = scenario
        self._is_started = False
        self._link = open_link(server)
        try:
            # A wrong address is told at once.
            self._load(wait_s=0)
        except BaseException:
            self._link.close()
            raise
        owned = self.simulation if self._owns_simulation else None
        self.close = weakref.finalize(self, _close, self._link, owned, is_durable, os.getpid())

    def restart(self, starts: Sequence[api.StartingState] = (), scenario: Scenario | None = None) -> State:
        """From time 0, and with another scenario if one is given."""
        self._end_stream()
        try:
            if scenario is not None:
                self._scenario = scenario
                self._call("LoadScenario", scenario=scenario)
            else:
                self._call("Reset", pendulums=starts)
        except MasterError as error:
            if error.code() != grpc.StatusCode.NOT_FOUND:
                raise
            # One that is not durable goes with its master.
            self._load(MOST_WAIT_S)
            self._call("Reset", pendulums=starts)
        state = api.StartResponse.FromString(self._call("Start", manual=True)).state
        self._is_started = True
        return state

    def step(self, request: api.StepRequest) -> api.StepResponse:
        return api.StepResponse.FromString(self._send("Step", request))

    def step_packed(self, request: api.StepPackedRequest) -> api.StepPackedResponse:
        return api.StepPackedResponse.FromString(self._send("StepPacked", request))

    def _send(self, method: str, request: api.StepRequest | api.StepPackedRequest) -> bytes:
        if not self._is_started:
            raise NotResetError
        request.simulation = self.simulation
        try:
            return self._link.send(method, request.SerializeToString())
        except BaseException:
            # After an interrupt too, since its answer would be taken for the next step's.
            self._end_stream()
            raise

    def _load(self, wait_s: float) -> None:
        if self._owns_simulation:
            self._call("CreateSimulation", wait_s, scenario=self._scenario, durable=self._is_durable)
        else:
            self._call("LoadScenario", wait_s, scenario=self._scenario)

    def _call(self, method: str, wait_s: float = MOST_WAIT_S, **fields: object) -> bytes:
        return _call(self._link, method, wait_s, None, simulation=self.simulation, **fields)

    def _end_stream(self) -> None:
        self._is_started = False
        self._link.end_stream()


def _call(link: Link | RelayedLink, method: str, wait_s: float, timeout_s: float | None, **fields: object) -> bytes:
    request = getattr(api, f"{method}Request")(request_id=uuid.uuid4().hex, **fields).SerializeToString()
    give_up_s = time.monotonic() + wait_s
    while True:
        try:
            return link.call(method, request, timeout_s)
        except MasterError as error:
            if error.code() != grpc.StatusCode.UNAVAILABLE or time.monotonic() >= give_up_s:
                raise
        time.sleep(RETRY_S)


def _close(link: Link | RelayedLink, owned: str | None, is_durable: bool, pid: int) -> None:
    # What a forked process has inherited is still its parent's.
    if os.getpid() != pid:
        return
    try:
        link.end_stream()
        if owned:
            wait_s, timeout_s = (MOST_WAIT_S, None) if is_durable else (0, MOST_CLOSING_S)
            _call(link, "DeleteSimulation", wait_s, timeout_s, simulation=owned)
    except MasterError as error:
        is_out_of_reach = error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)
        if error.code() != grpc.StatusCode.NOT_FOUND and (is_durable or not is_out_of_reach):
            raise
    finally:
        link.close()

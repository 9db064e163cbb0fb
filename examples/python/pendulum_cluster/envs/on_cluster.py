"""A simulation on a cluster.

A run depends only on its scenario and its steps, so it keeps those: a copy, a pickle or a forked process plays them
again in a simulation of its own, when it is first used.
"""

import os
from typing import cast

from google.protobuf.json_format import MessageToDict, ParseDict
from pendulum.v1 import simulation_service_pb2 as api
from pendulum.v1 import state_pb2
from pendulum.v1.scenario_pb2 import Scenario

from ..cluster.session import Session
from .simulator import ClosedError, Json, NotResetError, Packed, PackedReply, State

MOST_KEPT_BYTES = 32 * 2**20
# About what Python takes to keep one, besides its content.
_STEP_OVERHEAD_BYTES = 50


class ClusterSimulator:
    def __init__(self, scenario: Json, server: str, simulation: str | None) -> None:
        self._server, self._scenario = server, scenario
        self._is_packed = self._is_started = self._is_closed = False
        self._steps: list[bytes] = []
        self._kept_bytes = 0
        # What the latest step came to, which playing them all again must come to as well.
        self._outcome = b""
        self._session: Session | None = Session(server, simulation, _message_of(scenario), is_durable=False)
        self._pid = os.getpid()

    def __getstate__(self) -> dict[str, object]:
        self._require_all_steps()
        return {**self.__dict__, "_session": None, "_steps": self._steps.copy()}

    @property
    def simulation(self) -> str:
        return self._own_session().simulation

    def restart(self) -> None:
        self._forget_run()
        self._own_session().restart()
        self._is_started = self._is_packed = True

    def step_packed(self, packed: Packed, seconds: float | None, with_hash: bool) -> PackedReply:
        request = api.StepPackedRequest(seconds=seconds, with_hash=with_hash, **packed._asdict())
        response = self._begin_step().step_packed(request)
        if response.ended_by != "target":
            raise RuntimeError(f"another client's {response.ended_by} cut the step short; call reset()")
        self._keep(request, _doubles_in(response))
        return response.time, response.state_hash, self._outcome

    def load(self, scenario: Json) -> State:
        self._forget_run()
        state = self._own_session().restart(scenario=_message_of(scenario))
        self._scenario, self._is_started, self._is_packed = scenario, True, False
        return _plain(state)

    def step(self, inputs: Json) -> State:
        request = ParseDict(dict(inputs), api.StepRequest())
        response = self._begin_step().step(request)
        if response.ended_by not in ("target", "finish"):
            raise RuntimeError(f"another client's {response.ended_by} cut the step short; call reset()")
        self._keep(request, response.state.state_hash.encode())
        return _plain(response.state)

    def close(self) -> None:
        self._forget_run()
        self._is_closed = True
        if self._session:
            self._session.close()

    def _begin_step(self) -> Session:
        """Whatever goes wrong from here on, it takes a reset to go on."""
        session = self._own_session()
        if not self._is_started:
            raise NotResetError
        self._is_started = False
        return session

    def _keep(self, request: api.StepRequest | api.StepPackedRequest, outcome: bytes) -> None:
        self._is_started, self._outcome = True, outcome
        if self._kept_bytes <= MOST_KEPT_BYTES:
            self._steps.append(request.SerializeToString())
            self._kept_bytes += len(self._steps[-1]) + _STEP_OVERHEAD_BYTES
        else:
            self._steps.clear()

    def _forget_run(self) -> None:
        self._is_started, self._steps, self._kept_bytes, self._outcome = False, [], 0, b""

    def _require_all_steps(self) -> None:
        if self._is_started and self._kept_bytes > MOST_KEPT_BYTES:
            raise RuntimeError(
                "on a cluster, a copy plays the steps since reset() again, and they have passed the "
                f"{MOST_KEPT_BYTES // 2**20} MiB that are kept; call reset() first, or use no server"
            )

    def _own_session(self) -> Session:
        if self._is_closed:
            raise ClosedError
        if self._session is None or self._pid != os.getpid():
            self._require_all_steps()
            self._session = Session(self._server, None, _message_of(self._scenario), is_durable=False)
            self._pid = os.getpid()
            if self._is_started:
                self._play_again(self._session)
        return self._session

    def _play_again(self, session: Session) -> None:
        self._is_started, outcome = False, b""
        session.restart()
        for step in self._steps:
            if self._is_packed:
                outcome = _doubles_in(session.step_packed(api.StepPackedRequest.FromString(step)))
            else:
                outcome = session.step(api.StepRequest.FromString(step)).state.state_hash.encode()
        if outcome != self._outcome:
            raise RuntimeError("another client had changed the simulation that this is a copy of; call reset()")
        self._is_started = True


def _message_of(scenario: Json) -> Scenario:
    message = Scenario()
    ParseDict(dict(scenario), message)
    return message


def _doubles_in(response: api.StepPackedResponse) -> bytes:
    return response.pendulums + response.carts + response.measured_pendulums + response.measured_carts


def _plain(state: state_pb2.State) -> State:
    return cast(State, {"warnings": [], "pendulums": [], "carts": [], **MessageToDict(state)})

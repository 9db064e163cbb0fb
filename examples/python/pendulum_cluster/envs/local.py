"""A simulation in the Node child. src/bridge/environments is the other end."""

import contextlib
import math
import os
import struct
import sys
import weakref
from typing import TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from .._child import Child, shared_child
from .._records import Doubles
from .simulator import ClosedError, Json, NotResetError, Packed, PackedReply, State

Frame = NDArray[np.uint8]

_REQUEST_HEAD = struct.Struct("=7d")
_REPLY_HEAD = struct.Struct("=d16s")


class _Picture(TypedDict):
    widthPx: int
    rgba: Doubles


class LocalSimulator:
    simulation: str | None = None

    def __init__(self, scenario: Json) -> None:
        self.__setstate__((scenario, None, False, False))
        self._attach()

    def __getstate__(self) -> tuple[Json, str | None, bool, bool]:
        self._save()
        return self._scenario, self._saved, self._is_restart_due, self._is_closed

    def __setstate__(self, state: tuple[Json, str | None, bool, bool]) -> None:
        # `_saved` is a snapshot of the present, if one has been taken since the last change.
        self._scenario, self._saved, self._is_restart_due, self._is_closed = state
        self._is_started = self._saved is not None or self._is_restart_due
        self._child: Child | None = None
        self._handle = 0
        _simulators.add(self)

    def restart(self) -> None:
        """It goes out with the next step, and so costs no request of its own."""
        self._forget_run()
        self._is_started = self._is_restart_due = True

    def step_packed(self, packed: Packed, seconds: float | None, with_hash: bool) -> PackedReply:
        child = self._begin_step()
        torques, cart_inputs, pendulum_resets, cart_resets = packed
        head = _REQUEST_HEAD.pack(
            self._is_restart_due,
            with_hash,
            math.nan if seconds is None else seconds,
            len(torques),
            len(cart_inputs),
            len(pendulum_resets),
            len(cart_resets),
        )
        self._is_restart_due = False
        reply = child.exchange(self._handle, head + torques + cart_inputs + pendulum_resets + cart_resets)
        self._is_started = True
        time_s, state_hash = _REPLY_HEAD.unpack_from(reply)
        return time_s, state_hash.decode() if with_hash else "", reply[_REPLY_HEAD.size :]

    def load(self, scenario: Json) -> State:
        self._forget_run()
        state = self._attach().call("loadEnvironment", handle=self._handle, scenario=scenario)
        self._is_started = True
        return cast(State, state)

    def step(self, inputs: Json) -> State:
        state = self._begin_step().call("stepEnvironment", handle=self._handle, inputs=inputs)
        self._is_started = True
        return cast(State, state)

    def draw(self) -> Frame:
        picture = cast(_Picture, self._attach().call("drawEnvironment", handle=self._handle, framing=self._scenario))
        return picture["rgba"].view(np.uint8).reshape(-1, picture["widthPx"], 4)[:, :, :3].copy()

    def close(self) -> None:
        """It makes no call, since garbage collection may close a vector in the middle of another's."""
        if self._child:
            self._release()
        self._child, self._saved, self._is_started, self._is_closed = None, None, False, True

    def _begin_step(self) -> Child:
        """Whatever goes wrong from here on, it takes a reset to go on."""
        if not self._is_started:
            raise ClosedError if self._is_closed else NotResetError
        child = self._child or self._attach()
        self._is_started, self._saved = False, None
        return child

    def _forget_run(self) -> None:
        if self._is_closed:
            raise ClosedError
        if self._child and not self._child.is_alive:
            self._child = None
        self._is_started, self._saved = False, None

    def _attach(self) -> Child:
        if self._is_closed:
            raise ClosedError
        if self._child is None:
            child = shared_child("environments")
            if self._saved is None:
                handle = child.call("openEnvironment", scenario=self._scenario)
            else:
                handle = child.call("restoreEnvironment", saved=self._saved)
            self._child, self._handle = child, cast(int, handle)
            self._release = weakref.finalize(self, child.release, self._handle)
        return self._child

    def _save(self) -> None:
        if self._child and self._is_started and self._saved is None and not self._is_restart_due:
            self._saved = cast(str, self._child.call("saveEnvironment", handle=self._handle))


_simulators: weakref.WeakSet[LocalSimulator] = weakref.WeakSet()


def _save_all() -> None:
    """A forked process cannot share the Node child, so it will go on from these, in one of its own."""
    for simulator in list(_simulators):
        # One whose child is gone needs a reset in either process.
        with contextlib.suppress(RuntimeError):
            simulator._save()


def _detach_all() -> None:
    for simulator in list(_simulators):
        simulator._child = None
        simulator.__setstate__(simulator.__getstate__())


if sys.platform != "win32":
    os.register_at_fork(before=_save_all, after_in_child=_detach_all)

import os
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import cast

from ._calls import Scenario, Source, given, scenario_source, warn_of
from ._child import Child, EngineLostError, shared_child
from ._controllers import Command
from ._records import Record, Sample, State
from ._values import decode, encode

_Entries = Sequence[Mapping[str, object]]
# The scenario, a snapshot if there is one, the calls since then, and the warnings given.
_Kept = tuple[Source, str | None, bytes, set[str]]

_MOST_JOURNAL_BYTES = 1 << 16


class Simulation:
    """A started simulation, whose time moves only in `advance` and `step`.

    It keeps a snapshot and what it was told since, and does that again if its engine is lost. So an interrupted call
    is undone, and a copy, a pickle or a forked process goes on from the same state.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.__setstate__((scenario_source(scenario), None, b"", set()))
        self.state()

    def __getstate__(self) -> _Kept:
        saved, journal = self._past
        return self._source, saved, bytes(journal), set(self._warned)

    def __setstate__(self, state: _Kept) -> None:
        self._source, saved, journal, self._warned = state
        self._past = saved, bytearray(journal)
        self._place: tuple[Child, int] | None = None
        self._turns: dict[int, threading.Lock] = {}

    def advance(self, seconds: float) -> list[Record]:
        """Ends at `maxTime` at the latest and, in lockstep, at the next sample. Returns the collisions on the way."""
        return cast(list[Record], self._do("advance", seconds))

    def step(
        self,
        command: Command | None = None,
        /,
        *,
        torques: _Entries | None = None,
        carts: _Entries | None = None,
        seconds: float | None = None,
    ) -> list[Record]:
        """Gives the inputs, through any actuators, and goes on: by default a tick or, with `control`, to the next
        sample. Returns the collisions on the way."""
        if command is not None and not isinstance(command, Mapping):
            raise TypeError(f'the command is {command!r}; it must be a dict, such as {{"torques": [...]}}')
        request = {**(command or {}), **given(torques=torques, carts=carts, seconds=seconds)}
        return cast(list[Record], self._do("step", request))

    def command(self, command: Command) -> None:
        """Answers the sample that it names. In lockstep it acts now, and otherwise at the next sample."""
        self._do("command", command)

    def add_events(self, events: Scenario) -> list[Record]:
        """Schedules all or none. One with no `time` acts now; the records of those say whether they could."""
        records = cast(list[Record], self._do("addEvents", scenario_source(events)))
        self.state()
        return records

    def sample(self) -> Sample:
        """What a controller is given for the latest sample."""
        return cast(Sample, self._do("sample", None, is_change=False))

    def state(self) -> State:
        state = cast(State, self._do("state", None, is_change=False))
        news = [message for message in state.warnings if message not in self._warned]
        self._warned.update(news)
        warn_of(news)
        return state

    def _do(self, method: str, argument: object, *, is_change: bool = True) -> object:
        entry = encode([method, argument]) + b"\n" if is_change else b""
        # A lock for each process, since one that was held at a fork is never let go.
        with self._turns.setdefault(os.getpid(), threading.Lock()):
            try:
                return self._call(method, argument, entry)
            except EngineLostError:
                return self._call(method, argument, entry)

    def _call(self, method: str, argument: object, entry: bytes) -> object:
        # Until the journal and the engine agree again, an interruption must leave no place to go on from.
        place, self._place = self._place, None
        child, handle = place = place or self._open()
        try:
            result = child.call_for_quantities("onSimulation", handle=handle, method=method, argument=argument)
        except ValueError:
            self._place = place if child.is_alive else None
            raise
        except RuntimeError:
            # It may have broken down midway, where the journal cannot follow. So that call is undone.
            child.release(handle)
            raise
        saved, journal = self._past
        journal += entry
        # These two leave no collision unreported, which a snapshot would lose.
        if method in ("advance", "step") and len(journal) > max(_MOST_JOURNAL_BYTES, len(saved or "")):
            saved = cast(str, child.call("onSimulation", handle=handle, method="save", argument=None))
            self._past = saved, bytearray()
        self._place = place
        return result

    def _open(self) -> tuple[Child, int]:
        child = shared_child("simulations")
        saved, journal = self._past
        handle = cast(int, child.call("openSimulation", source=self._source, saved=saved))
        weakref.finalize(self, child.release, handle)
        for entry in bytes(journal).splitlines():
            method, argument = cast(list[object], decode(entry, b""))
            child.call("onSimulation", handle=handle, method=method, argument=argument)
        return child, handle

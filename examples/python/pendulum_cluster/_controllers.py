"""A controller, as the engine is told of it and as it answers the engine's samples."""

import copy
import functools
import inspect
import os
from collections.abc import Callable, Mapping
from typing import cast

from ._calls import warn_of
from ._child import Answerer
from ._records import Sample
from ._values import decode, encode, with_floats

Command = Mapping[str, object]
Law = Callable[[Sample], Command | None]
Controller = Law | type | str

# Runs are put to a controller again, to see whether it remembers others. This bounds the memory that that takes.
_MOST_PROBED_SAMPLES = 100_000
_REMEMBERS = (
    "the controller answered sample {} of a run differently when it was asked again, so one run would change "
    "another. Give a class, of which each run gets a new instance; or leave `jobs` out, and "
    'let the function start afresh when sample["sample"] is 0'
)
_UNREPEATABLE = (
    "a new instance of the controller answered sample {} of a run differently, so the sweep cannot be "
    "repeated: it draws unseeded random numbers, or its instances share a memory"
)


def surroundings() -> dict[str, object]:
    """What a program that the engine starts is to find."""
    return {"folder": os.getcwd(), "environment": dict(os.environ)}


def choice_of(controller: Controller | None) -> object:
    if controller is None:
        return None
    if isinstance(controller, str):
        return {"command": controller, **surroundings()}
    if not callable(controller):
        raise TypeError(f"controller is {controller!r}; it must be a function of a sample, a class or a command line")
    return "python"


def _instance_of(kind: type) -> Law:
    law: object = kind()
    if not callable(law):
        raise TypeError(f"the controller's class, {kind.__name__}, must have a method __call__(self, sample)")
    return cast(Law, law)


def _answer(law: Law, sample_json: bytes) -> bytes:
    return encode(law(cast(Sample, decode(with_floats(sample_json), b""))))


def answerer_of_run(controller: Controller | None) -> Answerer | None:
    if controller is None or isinstance(controller, str):
        return None
    return functools.partial(_answer, _instance_of(controller) if isinstance(controller, type) else controller)


class RunAfterRun:
    """Keeps runs apart. Each gets a new instance of a class, or a copy of an object. A function cannot be copied, and
    an object may keep its memory elsewhere, so it is shown the first run again before the second, and the first and
    the last at the end."""

    def __init__(self, controller: Law | type) -> None:
        self._controller = controller
        self._can_be_copied = not inspect.isfunction(controller)
        self._law: Law | None = None
        self._run_count = 0
        self._first_run: list[tuple[bytes, bytes]] = []
        self._latest_run = self._first_run
        self._has_warned = False

    def answer(self, sample_json: bytes) -> bytes:
        if self._law is None or sample_json.startswith(b'{"sample":0,'):
            self._run_count += 1
            if self._run_count == 2:
                self._require_same(self._first_run)
            if self._run_count > 1:
                self._latest_run = []
            self._law = self._fresh_law()
        command = _answer(self._law, sample_json)
        if len(self._latest_run) < _MOST_PROBED_SAMPLES:
            self._latest_run.append((sample_json, command))
        return command

    def _fresh_law(self) -> Law:
        if isinstance(self._controller, type):
            return _instance_of(self._controller)
        if self._can_be_copied:
            try:
                return copy.deepcopy(self._controller)
            except TypeError:
                # It holds a lock, a file or the like, and is tried as a function is.
                self._can_be_copied = False
        return self._controller

    def require_no_memory(self) -> None:
        self._require_same(self._first_run)
        if self._run_count > 1:
            self._require_same(self._latest_run)

    def _require_same(self, exchanges: list[tuple[bytes, bytes]]) -> None:
        if not exchanges or self._has_warned:
            return
        law = self._fresh_law()
        for number, (sample_json, command) in enumerate(exchanges):
            if _answer(law, sample_json) == command:
                continue
            if not isinstance(self._controller, type):
                raise ValueError(_REMEMBERS.format(number))
            self._has_warned = True
            warn_of([_UNREPEATABLE.format(number)])
            return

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

# So many of the first run's samples are put to a controller again, to see whether it remembers that run.
_PROBED_SAMPLES = 50
_REMEMBERS = (
    "the controller answered sample {} of the first run differently when it was asked again, so one run would change "
    "another. Give a class, of which each run gets a new instance; or leave `jobs` out, and "
    'let the function start afresh when sample["sample"] is 0'
)
_UNREPEATABLE = (
    "a new instance of the controller answered sample {} of the first run differently, so the sweep cannot be "
    "repeated: it draws unseeded random numbers, or its instances share a memory"
)


def choice_of(controller: Controller | None) -> object:
    if controller is None:
        return None
    if isinstance(controller, str):
        return {"command": controller, "folder": os.getcwd(), "environment": dict(os.environ)}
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
    an object may keep its memory elsewhere, so before the second run it is shown the start of the first again."""

    def __init__(self, controller: Law | type) -> None:
        self._controller = controller
        self._can_be_copied = not inspect.isfunction(controller)
        self._law: Law | None = None
        self._run_count = 0
        self._first_exchanges: list[tuple[bytes, bytes]] = []

    def answer(self, sample_json: bytes) -> bytes:
        if self._law is None or sample_json.startswith(b'{"sample":0,'):
            self._run_count += 1
            if self._run_count == 2:
                self.require_no_memory()
            self._law = self._fresh_law()
        command = _answer(self._law, sample_json)
        if self._run_count == 1 and len(self._first_exchanges) < _PROBED_SAMPLES:
            self._first_exchanges.append((sample_json, command))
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
        exchanges, self._first_exchanges = self._first_exchanges, []
        if not exchanges:
            return
        law = self._fresh_law()
        for number, (sample_json, command) in enumerate(exchanges):
            if _answer(law, sample_json) == command:
                continue
            if not isinstance(self._controller, type):
                raise ValueError(_REMEMBERS.format(number))
            warn_of([_UNREPEATABLE.format(number)])
            return

"""The Node child that runs the engine, and the frames that go to and from it. src/bridge is the other end.

The two sides take turns. A call that is interrupted leaves a turn half taken, so its child is ended, and the next call
starts another. Long calls therefore borrow a child that holds nothing, and only objects with a state share one.
"""

import atexit
import contextlib
import os
import pathlib
import signal
import struct
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, cast

from ._names import in_python_names
from ._node import find_node
from ._values import decode, encode, with_floats

_MAIN = pathlib.Path(__file__).resolve().parent / "engine" / "main.js"
# A tag, the number of doubles, and the bytes of the JSON that follows them.
_HEAD = struct.Struct("=III4x")
_RESULT, _FAILURE, _QUESTION = range(3)
_PIPE_BYTES = 1 << 16
_MOST_WIND_DOWN_S = 60
_ERRORS: dict[str, type[Exception]] = {
    "INVALID_ARGUMENT": ValueError,
    "NOT_FOUND": ValueError,
    "ALREADY_EXISTS": ValueError,
    "DEADLINE_EXCEEDED": TimeoutError,
}

# Given the JSON of a question, it gives the JSON of the answer.
Answerer = Callable[[bytes], bytes]


class EngineLostError(RuntimeError):
    """The child has ended, and what it held with it."""


def _frame_of(text: bytes) -> bytes:
    return _HEAD.pack(0, 0, len(text)) + text


def _error_in(text: bytes) -> Exception:
    failure = cast(dict[str, str], decode(text, b""))
    return _ERRORS.get(failure["code"], RuntimeError)(failure.get("stack") or in_python_names(failure["message"]))


class Child:
    """One Node process. Threads may share it, and take turns."""

    def __init__(self) -> None:
        if not _MAIN.exists():
            raise FileNotFoundError(f"the engine is not built ({_MAIN} is missing); run `npm run build` in the clone")
        self._process = subprocess.Popen(
            [find_node(), _MAIN, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            # Ctrl-C at a terminal is for Python to act on.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._pipes = (self._process.stdin, self._process.stdout)
        self._to_child, self._from_child = (pipe.fileno() for pipe in self._pipes)
        self._turn = threading.Lock()
        self._released: list[int] = []
        self._why_lost: str | None = None
        _children.add(self)
        self._converse(b"")

    @property
    def is_alive(self) -> bool:
        """False once it has ended, and in a forked process, which must start its own."""
        return self._why_lost is None and self._process.poll() is None

    def call(self, name: str, /, **request: object) -> object:
        """Makes one of the calls that src/bridge/main.ts lists. A Float64Array in its result is a NumPy array here."""
        doubles, text = self._converse(self._request(name, request))
        return decode(text, doubles)

    def call_for_quantities(self, name: str, /, **request: object) -> object:
        """The same, but a field that is no count or id is a float even if it is whole."""
        doubles, text = self._converse(self._request(name, request))
        return decode(with_floats(text), doubles)

    def exchange(self, handle: int, doubles: bytes) -> bytes:
        """The fast way, with no JSON: gives packed doubles to the `exchange` of a held object, and returns its own."""
        return self._converse(_HEAD.pack(handle, len(doubles) >> 3, 0) + doubles)[0]

    def release(self, handle: int) -> None:
        """Lets a held object go, with the next call. It takes no lock, so a finalizer may call it."""
        self._released.append(handle)

    def close(self, why: str = "it was closed") -> None:
        self._why_lost = self._why_lost or why
        if self._process.returncode is None:
            if sys.platform == "win32":
                self._process.kill()
            else:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        # A thread that is still reading closes them itself, lest it read from a number that is used again.
        if not self._turn.locked():
            self._close_pipes()

    def wind_down(self) -> None:
        """Lets a call undo what it began elsewhere, such as Slurm's tasks. The child then finds its pipes closed."""
        self._process.terminate()
        self._close_pipes()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_MOST_WIND_DOWN_S)

    def _request(self, name: str, request: Mapping[str, object]) -> bytes:
        released = self._released[:]
        frame = _frame_of(encode({"call": name, "request": request, "released": released}))
        for handle in released:
            # Another thread may be sending it too.
            with contextlib.suppress(ValueError):
                self._released.remove(handle)
        return frame

    def _converse(self, frame: bytes) -> tuple[bytes, bytes]:
        with self._turn:
            if self._why_lost:
                raise self._loss()
            try:
                self._send(frame)
                tag, doubles, text = self._receive()
            except BaseException:
                self.close("a call was interrupted")
                self._close_pipes()
                raise
        if tag == _FAILURE:
            raise _error_in(text)
        return doubles, text

    def _send(self, frame: bytes) -> None:
        try:
            sent = os.write(self._to_child, frame) if frame else 0
            while sent < len(frame):
                sent += os.write(self._to_child, memoryview(frame)[sent:])
        except BrokenPipeError:
            raise self._loss() from None

    def _receive(self) -> tuple[int, bytes, bytes]:
        reply = os.read(self._from_child, _PIPE_BYTES)
        if len(reply) < _HEAD.size:
            reply = self._read_on(reply, _HEAD.size)
        tag, double_count, text_bytes = _HEAD.unpack_from(reply)
        text_start = _HEAD.size + 8 * double_count
        if len(reply) < text_start + text_bytes:
            reply = self._read_on(reply, text_start + text_bytes)
        return tag, reply[_HEAD.size : text_start], reply[text_start:]

    def _read_on(self, start: bytes, wanted_bytes: int) -> bytes:
        reply = bytearray(start)
        while len(reply) < wanted_bytes:
            more = os.read(self._from_child, _PIPE_BYTES)
            if not more:
                raise self._loss()
            reply += more
        return bytes(reply)

    def _loss(self) -> EngineLostError:
        if not self._why_lost:
            status = self._process.wait()
            self._why_lost = f"it got signal {-status}" if status < 0 else f"it exited with status {status}"
        return EngineLostError(f"the engine's Node process is gone, with what it held, since {self._why_lost}")

    def _close_pipes(self) -> None:
        for pipe in self._pipes:
            pipe.close()

    def _disown(self) -> None:
        self._why_lost = "it belongs to the process that this one was forked from"
        self._turn = threading.Lock()
        self._process.returncode = 0
        self._close_pipes()


_children: weakref.WeakSet[Child] = weakref.WeakSet()
_idle: list[Child] = []
_shared: dict[str, Child] = {}
_starting = threading.Lock()


def shared_child(kind: Literal["simulations", "environments"]) -> Child:
    """The child for objects with a state. Keep it with the handle, which means nothing to its successor.

    Simulations outlive an interrupt and episodes do not, so they are held apart.
    """
    with _starting:
        if kind not in _shared or not _shared[kind].is_alive:
            if kind in _shared:
                _shared[kind].close("it ended")
            _shared[kind] = Child()
        return _shared[kind]


@contextlib.contextmanager
def borrowed_child() -> Iterator[Child]:
    """A child that no other call is using, and whose end would cost nothing but this call."""
    child = None
    with _starting:
        while _idle and not (child := _idle.pop()).is_alive:
            child.close()
            child = None
    child = child or Child()
    try:
        yield child
    finally:
        if child.is_alive and len(_idle) < (os.cpu_count() or 1):
            _idle.append(child)
        else:
            child.close()


def call_abreast(name: str, calls: Sequence[tuple[Mapping[str, object], Answerer | None]]) -> list[object]:
    """Makes each call in a borrowed child. They compute at once, and their questions are answered here, in turn."""
    with contextlib.ExitStack() as stack:
        children = [stack.enter_context(borrowed_child()) for _ in calls]
        results: list[object] = [None] * len(calls)
        busy = dict(enumerate(children))
        try:
            for child, (request, _) in zip(children, calls, strict=True):
                child._send(child._request(name, request))
            while busy:
                for place, child in list(busy.items()):
                    tag, doubles, text = child._receive()
                    if tag == _QUESTION and (answerer := calls[place][1]):
                        child._send(_frame_of(answerer(text)))
                        continue
                    del busy[place]
                    if tag == _FAILURE:
                        raise _error_in(text)
                    results[place] = decode(with_floats(text), doubles)
        finally:
            for place, child in busy.items():
                stack.callback(child.close, "a call was interrupted")
                if calls[place][0].get("windsDown"):
                    child.wind_down()
    return results


@atexit.register
def _close_all() -> None:
    for child in list(_children):
        child.close("Python is exiting")


def _disown_all() -> None:
    global _starting
    _starting = threading.Lock()
    for child in list(_children):
        child._disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)

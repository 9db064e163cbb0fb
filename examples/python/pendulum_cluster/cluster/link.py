"""A channel to a master, with at most one stream on it, that carries messages as bytes."""

import ctypes
import os
import queue
import sys
import weakref

import grpc

from ..connection import open_channel, token_metadata

SERVICE = "/pendulum.v1.SimulationService/"


class MasterError(grpc.RpcError):  # type: ignore[misc]
    """Unlike grpc's own errors it can be pickled, as a vector of processes must do to report it."""

    def __init__(self, details: str, code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(details)
        self._code = code

    def code(self) -> grpc.StatusCode:
        return self._code

    def details(self) -> str:
        return str(self)


class Link:
    def __init__(self, server: str) -> None:
        self._server = server
        self._channel = open_channel(server)
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._responses: grpc._CallIterator[bytes] | None = None
        _links.add(self)

    def call(self, method: str, request: bytes, timeout_s: float | None) -> bytes:
        try:
            response: bytes = self._channel.unary_unary(SERVICE + method)(request, timeout_s, token_metadata())
        except grpc.RpcError as error:
            raise self._failure(error) from None
        return response

    def send(self, method: str, request: bytes) -> bytes:
        """On the stream, which the first request opens."""
        if self._responses is None:
            self._requests = queue.SimpleQueue()
            requests = iter(self._requests.get, None)
            self._responses = self._channel.stream_stream(SERVICE + method)(requests, metadata=token_metadata())
        self._requests.put(request)
        try:
            response: bytes = next(self._responses)
        except grpc.RpcError as error:
            raise self._failure(error) from None
        return response

    def end_stream(self) -> None:
        if self._responses is not None:
            self._requests.put(None)
            self._responses.cancel()
        self._responses = None

    def close(self) -> None:
        self.end_stream()
        self._channel.close()

    def _failure(self, error: grpc.RpcError) -> MasterError:
        return MasterError(f"{error.code().name} from {self._server}: {error.details()}", error.code())


_links: weakref.WeakSet[Link] = weakref.WeakSet()


def _never_free_links() -> None:
    """Freeing one would cancel the parent's stream on their common socket, or wait for threads that are not here."""
    for link in _links:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(link))


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_never_free_links)

"""A link for a forked process.

gRPC's threads do not survive a fork, so there even a new channel hangs, and its own fork support ends a child that was
forked with a stream open. So the link is kept by a fresh interpreter, which this module is also the program of.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from typing import cast

import grpc

from .. import _forks
from .link import Link, MasterError

_LOOK_FOR_PARENT_S = 0.1


class RelayedLink:
    def __init__(self, server: str) -> None:
        self._server = server
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, method: str, request: bytes, timeout_s: float | None) -> bytes:
        return self._ask("call", method, request, timeout_s)

    def send(self, method: str, request: bytes) -> bytes:
        return self._ask("send", method, request)

    def end_stream(self) -> None:
        if self._process:
            self._ask("end_stream")

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(BrokenPipeError), process:
                process.kill()

    def _ask(self, *question: object) -> bytes:
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-c", f"from {__name__} import serve; serve()", self._server, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(question, self._process.stdin)
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
        except BaseException as error:
            # After an interrupt too, since its answer would be taken for the next question's.
            self.close()
            if isinstance(error, EOFError | BrokenPipeError):
                raise MasterError("the process that kept the link has ended", grpc.StatusCode.UNAVAILABLE) from None
            raise
        if isinstance(answer, Exception):
            raise answer
        return cast(bytes, answer)


def open_link(server: str) -> Link | RelayedLink:
    return RelayedLink(server) if _forks.has_forked_grpc else Link(server)


def serve() -> None:
    server, parent_pid = sys.argv[1:]
    threading.Thread(target=_end_with, args=(int(parent_pid),), daemon=True).start()
    link = Link(server)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            method, *arguments = pickle.load(sys.stdin.buffer)
            try:
                answer = getattr(link, method)(*arguments)
            except MasterError as error:
                answer = error
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)


def _end_with(parent_pid: int) -> None:
    while os.getppid() == parent_pid:
        time.sleep(_LOOK_FOR_PARENT_S)
    os._exit(0)

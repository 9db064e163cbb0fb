"""Whether gRPC came into this process through a fork. Noted here, since the cluster's modules are imported late."""

import os
import sys

has_forked_grpc = False


def _note_grpc() -> None:
    global has_forked_grpc
    has_forked_grpc = "grpc" in sys.modules


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_note_grpc)

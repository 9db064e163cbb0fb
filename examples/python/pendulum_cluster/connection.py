"""Connects as the `pendulum` command does: with TLS if PENDULUM_TLS_CA is set, and with PENDULUM_TOKEN if that is."""

import os
import pathlib

import grpc

DEFAULT_SERVER = "127.0.0.1:50051"


def open_channel(server):
    options = [
        # Otherwise http_proxy captures loopback too.
        ("grpc.enable_http_proxy", 0),
        # Otherwise a master that is back is not tried for up to two minutes.
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1000),
    ]
    ca_path = os.environ.get("PENDULUM_TLS_CA")
    if not ca_path:
        return grpc.insecure_channel(server, options)
    roots = None if ca_path == "system" else pathlib.Path(ca_path).read_bytes()
    return grpc.secure_channel(server, grpc.ssl_channel_credentials(roots), options)


def token_metadata():
    token = os.environ.get("PENDULUM_TOKEN", "").strip()
    return [("authorization", f"Bearer {token}")] if token else []

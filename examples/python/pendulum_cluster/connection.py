"""Connects as the `pendulum` command does: with TLS if PENDULUM_TLS_CA is set, and with PENDULUM_TOKEN if that is."""

import os
import pathlib

import grpc

DEFAULT_SERVER = "127.0.0.1:50051"
# A link that has been silent for the first of these is pinged, and is given up after the second.
PING_AFTER_MS = 5_000
PING_TIMEOUT_MS = 10_000


def open_channel(server: str) -> grpc.Channel:
    options = [
        # Otherwise http_proxy captures loopback too.
        ("grpc.enable_http_proxy", 0),
        # Otherwise a master that is back is not tried for up to two minutes.
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1000),
        # Otherwise a cut link is waited on for ever. A deadline would not do, since a step may rightly take long.
        ("grpc.keepalive_time_ms", PING_AFTER_MS),
        ("grpc.keepalive_timeout_ms", PING_TIMEOUT_MS),
        ("grpc.http2.ping_timeout_ms", PING_TIMEOUT_MS),
        ("grpc.http2.max_pings_without_data", 0),
    ]
    ca_path = os.environ.get("PENDULUM_TLS_CA")
    if not ca_path:
        return grpc.insecure_channel(server, options)
    roots = None if ca_path == "system" else pathlib.Path(ca_path).read_bytes()
    return grpc.secure_channel(server, grpc.ssl_channel_credentials(roots), options)


def token_metadata() -> tuple[tuple[str, str], ...]:
    token = os.environ.get("PENDULUM_TOKEN", "").strip()
    return (("authorization", f"Bearer {token}"),) if token else ()

"""Connects as the `pendulum` command does: with TLS if PENDULUM_TLS_CA is set, and with PENDULUM_TOKEN if that is."""

import os
import pathlib

import grpc


def open_channel(server):
    # Otherwise http_proxy captures loopback too.
    options = [("grpc.enable_http_proxy", 0)]
    ca_path = os.environ.get("PENDULUM_TLS_CA")
    if not ca_path:
        return grpc.insecure_channel(server, options)
    roots = None if ca_path == "system" else pathlib.Path(ca_path).read_bytes()
    return grpc.secure_channel(server, grpc.ssl_channel_credentials(roots), options)


def token_metadata():
    token = os.environ.get("PENDULUM_TOKEN", "").strip()
    return [("authorization", f"Bearer {token}")] if token else []

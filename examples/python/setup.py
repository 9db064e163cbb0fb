"""Builds the stubs into the package, from the contracts beside it."""

import pathlib
import subprocess
import sys
from importlib.metadata import version

from setuptools import setup

HERE = pathlib.Path(__file__).resolve().parent
PROTOS = HERE.parent.parent / "proto"

# A source distribution has the stubs already, and no contracts.
if PROTOS.is_dir():
    outputs = [f"--{kind}_out={HERE}" for kind in ("python", "pyi", "grpc_python")]
    files = sorted(PROTOS.glob("pendulum/v1/*.proto"))
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *files], check=True)

# Generated code refuses a runtime that is older than its generator.
setup(install_requires=[f"grpcio>={version('grpcio-tools')}", f"protobuf>={version('protobuf')}", "gymnasium>=1.1"])

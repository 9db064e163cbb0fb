"""Builds the engine and the gRPC stubs into the package, from the sources beside it."""

import os
import pathlib
import runpy
import subprocess
import sys
from importlib.metadata import version

from setuptools import setup

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PROTOS = ROOT / "proto"
PACKAGE = HERE / "pendulum_cluster"


def build_engine() -> None:
    """npm's package and a source distribution have the engine already, and nothing to build it from."""
    is_built = (PACKAGE / "engine/main.js").exists()
    if not (ROOT / "src/bridge").is_dir():
        if not is_built:
            sys.exit("The engine is missing. Install from a whole clone, or from node_modules/pendulum-cluster.")
        return
    try:
        node = runpy.run_path(str(PACKAGE / "_node.py"))["find_node"]()
    except FileNotFoundError as error:
        if not is_built:
            sys.exit(str(error))
        print(f"The engine is taken as it was last built: {error}", file=sys.stderr)
        return
    # It builds only what is stale, with the npm that came with this Node.
    path = os.pathsep.join([os.path.dirname(node), os.environ.get("PATH", os.defpath)])
    subprocess.run([node, "scripts/bootstrap.js"], cwd=ROOT, env={**os.environ, "PATH": path}, check=True)


build_engine()

# A source distribution has the stubs already, and no contracts.
if PROTOS.is_dir():
    outputs = [f"--{kind}_out={HERE}" for kind in ("python", "pyi", "grpc_python")]
    files = sorted(PROTOS.glob("pendulum/v1/*.proto"))
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *files], check=True)

# Generated code refuses a runtime that is older than its generator.
GRPC = [f"grpcio>={version('grpcio-tools')}", f"protobuf>={version('protobuf')}"]
setup(install_requires=[*GRPC, "cloudpickle", "gymnasium>=1.1", "numpy>=1.23"])

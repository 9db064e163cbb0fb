"""Finds a Node that can run the engine, or says how to get one. setup.py uses it too, so it imports no sibling."""

import os
import shutil
import subprocess
import sys

# The oldest minor release of each major that has one; the rest of package.json's `engines` is "24 or later".
_OLDEST_MINOR = {20: 19, 22: 12}
_OLDEST_WHOLE_MAJOR = 24
_ADVICE = (
    "pendulum-cluster runs its engine in Node.js 20.19+, 22.12+ or 24+. Install it from https://nodejs.org, or with "
    "`conda install -c conda-forge nodejs`, and put `node` on the PATH or its path in PENDULUM_NODE."
)


class NodeNotFoundError(FileNotFoundError, RuntimeError):
    """There is no Node.js that can run the engine."""


def find_node() -> str:
    chosen = os.environ.get("PENDULUM_NODE")
    # A notebook's kernel often runs in an environment that was never activated.
    node = shutil.which(chosen or "node") or (not chosen and shutil.which("node", path=os.path.dirname(sys.executable)))
    if not node:
        problem = f"PENDULUM_NODE is {chosen!r}, which is not a program" if chosen else "Node.js was not found"
        raise NodeNotFoundError(f"{problem}. {_ADVICE}")
    version = subprocess.run([node, "--version"], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    try:
        major, minor = map(int, version.stdout.removeprefix("v").split(".")[:2])
    except ValueError:
        said = (version.stdout + version.stderr).strip()
        raise NodeNotFoundError(f"{node} does not answer --version as Node.js does: {said!r}. {_ADVICE}") from None
    if major < _OLDEST_WHOLE_MAJOR and minor < _OLDEST_MINOR.get(major, sys.maxsize):
        raise NodeNotFoundError(f"{node} is Node.js {version.stdout.strip()}, which is too old. {_ADVICE}")
    return node

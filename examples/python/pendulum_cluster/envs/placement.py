"""Where an environment's simulation runs."""

import os

from .local import LocalSimulator
from .simulator import Json, Simulator


def server_to_use(server: str | None) -> str | None:
    """An empty one means no cluster, whatever PENDULUM_SERVER says."""
    return (os.environ.get("PENDULUM_SERVER") if server is None else server) or None


def open_simulator(scenario: Json, server: str | None, simulation: str | None) -> Simulator:
    if server := server_to_use(server):
        from .on_cluster import ClusterSimulator

        return ClusterSimulator(scenario, server, simulation)
    if simulation:
        raise ValueError(
            f"simulation is {simulation!r}, which is on a cluster; give server too, or set PENDULUM_SERVER"
        )
    return LocalSimulator(scenario)

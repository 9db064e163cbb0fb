"""An exact, deterministic pendulum simulator. Importing this also registers its Gymnasium environments."""

from . import _forks  # noqa: F401
from ._calls import PendulumWarning, load
from ._controllers import Command
from ._fit import FitResult, fit
from ._linearize import LinearModel, linearize
from ._measure import ClassSet, measure
from ._records import Record, Sample, State, Trajectory
from ._run import RunResult, run
from ._simulation import Simulation
from ._sweep import SweepResult, sweep
from .envs import ScenarioEnv

__all__ = [
    "ClassSet",
    "Command",
    "FitResult",
    "LinearModel",
    "PendulumWarning",
    "Record",
    "RunResult",
    "Sample",
    "ScenarioEnv",
    "Simulation",
    "State",
    "SweepResult",
    "Trajectory",
    "fit",
    "linearize",
    "load",
    "measure",
    "run",
    "sweep",
]

"""Gymnasium environments on a pendulum cluster. Importing this registers them."""

from ._calls import PendulumWarning, load
from ._controllers import Command
from ._fit import FitResult, fit
from ._linearize import LinearModel, linearize
from ._records import Record, Sample, State, Trajectory
from ._run import RunResult, run
from ._simulation import Simulation
from ._sweep import SweepResult, sweep
from .envs import ScenarioEnv

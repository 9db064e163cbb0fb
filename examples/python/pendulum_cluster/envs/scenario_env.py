"""Any scenario as an environment, alone or as a vector."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import SupportsFloat, cast

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import TimeLimit

from .._calls import Scenario, listed, scenario_source, warn_of
from .._child import shared_child
from .._records import Doubles
from .checks import checked_actions, checked_member_count, checked_render_mode, step_limit, step_limit_given_to_make
from .env import Info, Observation
from .local import Frame, LocalSimulator
from .placement import open_simulator
from .portable import Portable, WithPortableSpec
from .signals import Description, checked_ranges, draw_episode, inputs_of, measured_in, true_values_in
from .simulator import State
from .starts import Options
from .tasks import UNBOUNDED, symmetric_box

Reward = Callable[[Mapping[str, float], Doubles], SupportsFloat]
End = Callable[[Mapping[str, float]], object]

# Of a run, as the simulator lists them. Many have a time in them, so each episode could bring new ones.
MOST_WARNINGS = 100


class ScenarioEnv(WithPortableSpec, gymnasium.Env[Observation, object]):
    """
    A step lasts one sample. An action has a number from -1 to 1 for each actuator, which is a share of its limit. An
    observation has the reading and the rate of each sensor, in SI units; with no sensor at all, the true state.

    `reward(state, action)` and `end(state)` get the true state by name, such as `state["0.angle"]`. The scenario's
    `maxTime` truncates an episode, unless `max_episode_steps` takes its place or `is_endless`. `start`, and the options
    of `reset`, give starting values by the same names, each as a number or as (low, high). `inputs` names what the
    actuators drive, such as "0.hoistAcceleration".
    """

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        scenario: Scenario,
        reward: Reward,
        end: End | None = None,
        *,
        start: Options | None = None,
        inputs: Sequence[str] | None = None,
        server: str | None = None,
        simulation: str | None = None,
        render_mode: str | None = None,
        is_endless: bool = False,
    ) -> None:
        if not callable(reward):
            raise TypeError(f"reward is {reward!r}; it must be a function of the state and the action")
        if end is not None and not callable(end):
            raise TypeError(f"end is {end!r}; it must be a function of the state, or None")
        self._reward, self._end = Portable(reward), Portable(end) if end else None
        self.render_mode = checked_render_mode(render_mode)
        self._is_endless = is_endless or step_limit_given_to_make() is not None
        described = shared_child("environments").call(
            "describeEnvironment", source=scenario_source(scenario), inputs=listed(inputs), isEndless=self._is_endless
        )
        self._description = cast(Description, described)
        self._start = checked_ranges("start", start or {}, self._description["starts"])
        self._warned: set[str] = set()
        self._warn(self._description["warnings"])

        actions, observations = self._description["actions"], self._description["observations"]
        self.action_names = [action["name"] for action in actions]
        self.action_units = [action["unit"] for action in actions]
        self.action_limits = [float(action["limit"]) for action in actions]
        self.observation_names = [observation["name"] for observation in observations]
        self.observation_units = [observation["unit"] for observation in observations]
        self.action_space = symmetric_box(*[1] * len(actions))
        self.observation_space = symmetric_box(*[UNBOUNDED] * len(observations))
        self.metadata = {**self.metadata, "render_fps": self._description["rate"]}

        self._simulator = open_simulator(self._description["scenario"], server, simulation)
        # A cluster draws nothing, so a twin here takes the same steps, to be drawn.
        needs_twin = render_mode and not isinstance(self._simulator, LocalSimulator)
        self._twin = LocalSimulator(self._description["scenario"]) if needs_twin else None
        self._is_finished = False

    @property
    def simulation(self) -> str | None:
        """Its name on the cluster, if it is on one."""
        return self._simulator.simulation

    def reset(self, *, seed: int | None = None, options: Options | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        ranges = self._start | checked_ranges("options", options or {}, self._description["starts"])
        episode = draw_episode(self._description, ranges, self.np_random)
        if self._twin:
            self._twin.load(episode)
        return self._take(self._simulator.load(episode))

    def step(self, action: object) -> tuple[Observation, float, bool, bool, Info]:
        shares = checked_actions(action, len(self.action_names))
        if self._is_finished:
            raise RuntimeError("the episode has reached the scenario's maxTime; call reset(), or set max_episode_steps")
        inputs = inputs_of(self._description["actions"], shares.tolist())
        state = self._simulator.step(inputs)
        if self._twin:
            self._twin.step(inputs)
        observation, info = self._take(state)
        values = true_values_in(state)
        reward = float(self._reward(values, shares))
        return observation, reward, bool(self._end and self._end(values)), self._is_finished, info

    def render(self) -> Frame | None:  # type: ignore[override]
        return cast(LocalSimulator, self._twin or self._simulator).draw() if self.render_mode else None

    def close(self) -> None:
        if self._twin:
            self._twin.close()
        self._simulator.close()

    def _keywords_to_remake(self) -> dict[str, object]:
        return {"is_endless": True} if self._is_endless else {}

    def _take(self, state: State) -> tuple[Observation, Info]:
        self._is_finished = state["isFinished"]
        self._warn(state["warnings"])
        observation = np.array(measured_in(state, self._description["observations"]), np.float32)
        return observation, {"time_s": float(state["time"]), "state_hash": state["stateHash"]}

    def _warn(self, texts: Sequence[str]) -> None:
        for text in texts:
            if text not in self._warned and len(self._warned) < MOST_WARNINGS:
                self._warned.add(text)
                warn_of([text])


class ScenarioVectorEnv(WithPortableSpec, SyncVectorEnv):
    """A simulation for each member, since each has its own time, events and collisions. Keywords are ScenarioEnv's."""

    # Gymnasium closes even one whose construction has failed.
    closed = True

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **keywords: object,
    ) -> None:
        if keywords.get("simulation") and num_envs > 1:
            raise ValueError("simulation names one, but each member of a vector of scenarios needs its own")
        if max_episode_steps is not None:
            keywords["is_endless"] = True
        make = Portable(functools.partial(_member, step_limit(max_episode_steps), keywords))
        super().__init__([make] * checked_member_count(num_envs), autoreset_mode=AutoresetMode(autoreset_mode))
        self.closed = False
        first = cast(ScenarioEnv, self.envs[0].unwrapped)
        self.action_names, self.action_units = first.action_names, first.action_units
        self.action_limits = first.action_limits
        self.observation_names, self.observation_units = first.observation_names, first.observation_units


def _member(max_episode_steps: int | None, keywords: Mapping[str, object]) -> gymnasium.Env[Observation, object]:
    env = ScenarioEnv(**keywords)  # type: ignore[arg-type]
    return TimeLimit(env, max_episode_steps) if max_episode_steps else env

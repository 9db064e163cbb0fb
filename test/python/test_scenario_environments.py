"""Any scenario as an environment."""

import math
import pathlib
import re
import subprocess
import sys

import gymnasium
import numpy as np
from environment_case import RIG_OPTIONS, SCENARIO_ID, Case
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose, assert_array_equal

import pendulum_cluster

EXAMPLES = pathlib.Path(__file__).resolve().parents[2] / "examples"
MOTOR = {"actuator": {"limit": 2}}


class Scenarios(Case):
    def of(self, scenario, **options):
        """It keeps what its reward was last given."""

        def reward(state, action):
            self.state, self.action = state, action
            return 0

        return self.make(SCENARIO_ID, scenario=scenario, reward=reward, **options).unwrapped

    def test_a_file_gives_the_spaces_and_passes_the_checker(self):
        env = self.of(EXAMPLES / "lqr/scenario.yaml")
        self.assertEqual((env.action_names, env.action_units, env.action_limits), (["cart.cart.force"], ["N"], [20]))
        names = ["0.angle", "0.angularVelocity", "cart.cart.position", "cart.cart.velocity"]
        self.assertEqual((env.observation_names, env.observation_units), (names, ["rad", "rad/s", "m", "m/s"]))
        check_env(env)
        self.assertEqual(self.of(str(EXAMPLES / "rotary-pendulum.yaml")).action_names, ["cart.arm.voltage"])

    def test_the_readmes_code_prints_what_it_says(self):
        [code] = re.findall("```python(.*?)```", (EXAMPLES / "python/README.md").read_text("utf8"), re.DOTALL)
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=EXAMPLES.parent, text=True)
        self.assertEqual(printed.splitlines(), re.findall("print.*# (.*)", code))

    def test_only_bodies_with_instruments_count_and_the_others_keep_their_inputs(self):
        env = self.of({"pendulums": [{"torque": 0.5, "sensor": {}}, {"pivotX": 500, **MOTOR}]})
        self.assertEqual((env.action_names, env.observation_names), (["1.torque"], ["0.angle", "0.angularVelocity"]))
        env.reset()
        env.step([0.25])
        self.assertGreater(self.state["0.angle"], 0)
        self.assertEqual(self.state["0.angle"], self.state["1.angle"])

    def test_with_no_sensor_the_whole_state_is_seen_and_an_actuator_can_drive_a_hoist(self):
        env = self.of({"pendulums": [{"length": "2 m", "hoistSpeed": 0, **MOTOR}]}, inputs=["0.hoistAcceleration"])
        self.assertEqual(env.observation_names, ["0.angle", "0.angularVelocity", "0.length", "0.hoistSpeed"])
        env.reset()
        assert_allclose(env.step([3])[0], [0, 0, 2 + 1 / 60**2, 2 / 60], rtol=1e-6)
        assert_array_equal(self.action, [1])

    def test_observations_go_through_the_sensors_and_actions_through_the_actuators(self):
        pendulum = {"actuator": {"limit": 2, "delay": 0.2}, "sensor": {"resolution": 0.01, "delay": 0.1}}
        env = self.of({"control": {"rate": 10}, "pendulums": [pendulum]})
        env.reset()
        seen, true = zip(*((env.step([1])[0][0], self.state["0.angle"]) for _ in range(6)), strict=True)
        self.assertTrue(true[1] == 0 < true[2])
        assert_allclose(seen[1:], np.round(true[:-1], 2), atol=1e-7)

    def test_its_hashes_are_the_simulators(self):
        scenario = {"control": {"rate": 10}, "pendulums": [{"angle": 1, **MOTOR}]}
        env, simulation = self.of(scenario), pendulum_cluster.Simulation(scenario)
        env.reset()
        simulation.step(torques=[{"pendulum": 0, "torque": -1}])
        self.assertEqual(env.step([-0.5])[4]["state_hash"], simulation.state().state_hash)

    def test_noise_differs_between_episodes_and_members_and_follows_the_seed(self):
        envs = self.make_vec(SCENARIO_ID, 2, **RIG_OPTIONS)
        first, second, again = (envs.reset(seed=seed)[0][:, 0].tolist() for seed in (1, None, 1))
        self.assertEqual(len({*first, *second}), 4)
        self.assertEqual(again, first)

    def test_the_end_terminates_and_max_time_truncates(self):
        env = self.of({"maxTime": 0.05, "pendulums": [MOTOR]}, end=lambda state: state["0.angle"] > 1)
        env.reset()
        self.assertEqual([env.step([0])[2:4] for _ in range(3)], [(False, False), (False, False), (False, True)])
        self.assertRaisesRegex(RuntimeError, "maxTime", env.step, [0])
        env.reset(options={"0.angle": 2})
        self.assertEqual(env.step([0])[2:4], (True, False))

    def test_max_episode_steps_takes_the_place_of_max_time(self):
        options = {"scenario": {"maxTime": 0.05, "pendulums": [MOTOR]}, "reward": lambda *_: 0}
        for limit, expected in ((None, 3), (5, 5), (-1, None)):
            env = self.make(SCENARIO_ID, max_episode_steps=limit, **options)
            vectors = [
                self.make_vec(SCENARIO_ID, 1, vectorization_mode=mode, max_episode_steps=limit, **options)
                for mode in (None, "sync")
            ]
            for each in (env, gymnasium.make(env.spec), *vectors):
                each.reset()
                ends = (count for count in range(1, 9) if each.step(each.action_space.sample())[3])
                self.assertEqual(next(ends, None), expected)

    def test_starts_are_drawn_in_si_units(self):
        scenario = {"carts": [{"id": "c", "mass": 1, **MOTOR}], "pendulums": [{"cart": "c", "angle": 0.5}]}
        env = self.of(scenario, start={"cart.c.position": (1, 2)})
        starts = np.array([env.reset(seed=seed)[0] for seed in range(3)])
        self.assertTrue(((starts[:, 2] > 1) & (starts[:, 2] < 2)).all() and len(set(starts[:, 2])) == 3)
        assert_array_equal(env.reset(options={"cart.c.position": 0.25})[0], [0.5, 0, 0.25, 0])

    def test_says_what_is_wrong(self):
        for scenario, options, message in [
            ({"pendulums": [{}]}, {}, "no actuator"),
            ({"pendulums": [{"actuator": {}}]}, {}, "pendulum 0 needs an actuator.limit above 0, in N·m"),
            ({"pendulums": [{"lenght": 1}]}, {}, "did you mean length"),
            ({"pendulums": [MOTOR]}, {"start": {"angle": 1}}, "may have 0.angle, 0.angularVelocity"),
            ({"pendulums": [MOTOR]}, {"start": {"0.angle": (2, 1)}}, "low, high"),
            ({"pendulums": [MOTOR]}, {"inputs": "0.force"}, "`inputs` 0.force: it must be one of 0.torque"),
        ]:
            self.assertRaisesRegex(ValueError, message, self.of, scenario, **options)
        env = self.of({"pendulums": [MOTOR]})
        self.assertRaisesRegex(RuntimeError, "reset", env.step, [0])
        env.reset()
        for action in ([math.nan], [0, 0]):
            self.assertRaises(ValueError, env.step, action)
        self.assertEqual(env.step([0])[4]["time_s"], 1 / 60)
        self.assertRaisesRegex(KeyError, "no 'angle', only time.*0.angle", lambda: self.state["angle"])

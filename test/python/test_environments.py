"""Run by test/processes/example-programs.test.ts, against the installed package and the master at MASTER_ADDRESS."""

import math
import os
import unittest

import gymnasium
import numpy as np
from gymnasium.envs.classic_control import acrobot
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose, assert_array_equal

from pendulum_cluster.env import ClusterEnv
from plant import Plant

SERVER = os.environ["MASTER_ADDRESS"]
ENV_IDS = ["ClusterPendulum-v0", "ClusterCartPole-v0", "ClusterAcrobot-v0"]


class Case(unittest.TestCase):
    def make(self, env_id, **options):
        env = gymnasium.make(env_id, server=SERVER, **options)
        self.addCleanup(env.close)
        return env

    def make_vec(self, env_id, count, **options):
        envs = gymnasium.make_vec(env_id, count, server=SERVER, **options)
        self.addCleanup(envs.close)
        return envs


class OneEnvironment(Case):
    def test_each_passes_the_checker(self):
        for env_id in ENV_IDS:
            check_env(self.make(env_id, render_mode=None).unwrapped)

    def test_cart_pole_follows_gymnasiums_equations(self):
        env, theirs = self.make("ClusterCartPole-v0"), gymnasium.make("CartPole-v1").unwrapped
        env.reset(options={"position": 0.3, "velocity": -0.2, "tilt": 0.05, "tilt_rate": 0.1})
        theirs.reset()
        # Their Euler steps converge on the exact motion as they get shorter.
        theirs.state, theirs.tau = np.array([0.3, -0.2, 0.05, 0.1]), 0.02 / 1000
        for action in [1, 1, 0, 1, 0, 0]:
            for _ in range(1000):
                expected, *_ = theirs.step(action)
            observation, reward, is_terminated, *_ = env.step(action)
            assert_allclose(observation, expected, atol=3e-5)
            self.assertEqual((reward, is_terminated), (1, False))
        while not is_terminated:
            self.assertLessEqual(abs(observation[2]), math.radians(12))
            observation, _, is_terminated, *_ = env.step(0)
        self.assertGreater(observation[2], math.radians(12))

    def test_acrobot_follows_gymnasiums_equations(self):
        env, theirs = self.make("ClusterAcrobot-v0"), acrobot.AcrobotEnv()
        state = [0.5, -1.0, 1.0, 2.0]
        env.reset(options=dict(zip(["shoulder", "elbow", "shoulder_rate", "elbow_rate"], state)))
        for action in [2, 0, 1, 2, 2, 0]:
            theirs.state = state = acrobot.rk4(theirs._dsdt, [*state, action - 1], np.linspace(0, 0.2, 101))
            observation, reward, is_terminated, *_ = env.step(action)
            assert_allclose(observation, theirs._get_ob(), atol=1e-6)
            self.assertEqual((reward, is_terminated), (-1, False))
        env.reset(options={"shoulder": 3, "elbow": 0})
        self.assertEqual(env.step(1)[1:3], (0, True))

    def test_a_bad_action_changes_nothing(self):
        for env_id, good, bad in [
            ("ClusterPendulum-v0", [0.5], [[math.nan], [math.inf], [0, 0], "left"]),
            ("ClusterCartPole-v0", 1, [math.nan, 2, -1, 0.5]),
        ]:
            env = self.make(env_id).unwrapped
            env.reset(seed=1)
            expected = env.step(good)[4]
            env.reset(seed=1)
            for action in bad:
                self.assertRaises(ValueError, env.step, action)
            self.assertEqual(env.step(good)[4], expected)
        with Plant(SERVER) as plant:
            plant.reset()
            self.assertRaisesRegex(ValueError, "nan", plant.step, math.nan)

    def test_options_choose_the_start(self):
        env = self.make("ClusterPendulum-v0")
        assert_allclose(env.reset(options={"angle": math.pi / 2, "angular_velocity": 3})[0], [0, 1, 3], atol=1e-7)
        self.assertTrue(2 <= env.reset(options={"low": 2, "high": 2.1})[0][2] <= 2.1)
        for options, message in [({"angel": 1}, "angel.*angle"), ({"angle": math.nan}, "nan"), ({"low": 9}, "above")]:
            self.assertRaisesRegex(ValueError, message, env.reset, options=options)

    def test_says_what_is_wrong_with_its_use(self):
        self.assertRaisesRegex(ValueError, "render_mode", ClusterEnv, "pendulum", SERVER, render_mode="human")
        self.assertRaisesRegex(RuntimeError, "reset", self.make("ClusterPendulum-v0").unwrapped.step, [0])

    def test_reset_mends_a_step_too_many(self):
        with Plant(SERVER, max_time_s=1 / 60) as plant:
            plant.reset()
            self.assertTrue(plant.step(0).is_finished)
            self.assertRaisesRegex(Exception, "finished", plant.step, 0)
            plant.reset()
            self.assertTrue(plant.step(0).is_finished)
        with gymnasium.make("ClusterPendulum-v0", server=SERVER, render_mode=None) as env:
            env.reset()
            self.assertEqual([env.step([0])[3] for _ in range(601)].index(True), 599)
            env.reset()
            self.assertFalse(env.step([0])[3])


class ManyEnvironments(Case):
    def test_each_member_moves_as_a_lone_environment_does(self):
        for env_id in ENV_IDS:
            envs, lone = self.make_vec(env_id, 5), self.make(env_id)
            names = lone.unwrapped._batch.task.coordinates
            starts = np.random.default_rng(1).uniform(-0.04, 0.04, (len(names), 5))
            envs.reset(options=dict(zip(names, starts)))
            lone.reset(options=dict(zip(names, starts[:, 3])))
            envs.action_space.seed(2)
            for _ in range(5):
                actions = envs.action_space.sample()
                together, alone = envs.step(actions), lone.step(actions[3])
                self.assertIn(together[0], envs.observation_space)
                for column, value in zip(together[:4], alone):
                    assert_array_equal(column[3], value)

    def test_a_member_starts_again_at_its_next_step_and_the_others_go_on(self):
        envs, lone = self.make_vec("ClusterCartPole-v0", 2, max_episode_steps=4), self.make("ClusterCartPole-v0")
        envs.reset(seed=1, options={"tilt": [0, 0.3]})
        steps = [envs.step([0, 1]) for _ in range(5)]
        self.assertEqual([step[1].tolist() for step in steps], [[1, 1], [1, 0], [1, 1], [1, 1], [0, 1]])
        self.assertEqual([step[2].tolist() for step in steps], [[False, True]] + 4 * [[False, False]])
        self.assertEqual([step[3].any() for step in steps], [False, False, False, True, False])
        start = steps[1][0][1]
        self.assertLessEqual(abs(start).max(), 0.05)
        lone.reset(options=dict(zip(["position", "velocity", "tilt", "tilt_rate"], start)))
        assert_allclose(steps[2][0][1], lone.step(1)[0], atol=1e-7)
        self.assertLess(steps[3][0][0][1], steps[2][0][0][1] - 0.1)

    def test_the_other_ways_to_reset(self):
        envs = self.make_vec("ClusterCartPole-v0", 2, autoreset_mode="SameStep")
        envs.reset(seed=1, options={"tilt": [0, 0.3]})
        observations, *_, infos = envs.step([0, 0])
        self.assertEqual(infos["_final_obs"].tolist(), [False, True])
        self.assertTrue(abs(observations[1][2]) <= 0.05 and infos["final_obs"][1][2] > 0.3)

        envs = self.make_vec("ClusterCartPole-v0", 2, autoreset_mode="Disabled")
        envs.reset(seed=1, options={"tilt": [0, 0.3]})
        before, _, mask, *_ = envs.step([0, 0])
        self.assertRaisesRegex(RuntimeError, "member 1", envs.step, [0, 0])
        after, _ = envs.reset(options={"reset_mask": mask, "tilt": 0.125})
        assert_array_equal(after[0], before[0])
        self.assertEqual(after[1][2], 0.125)
        self.assertAlmostEqual(envs.step([0, 0])[0][1][2], 0.125, delta=0.01)

    def test_a_seed_repeats_a_run_through_its_resets(self):
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(self.make_vec("ClusterCartPole-v0", 16))

        def run():
            envs.reset(seed=3)
            return [envs.step(np.ones(16, dtype=int))[0] for _ in range(30)]

        assert_array_equal(run(), run())
        self.assertGreater(envs.episode_count, 32)

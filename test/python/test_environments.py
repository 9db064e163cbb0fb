"""The built-in environments, with no cluster."""

import math

import gymnasium
import numpy as np
from environment_case import ENV_IDS, Case
from gymnasium.envs.classic_control import acrobot
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose, assert_array_equal

from pendulum_cluster.envs.env import ClusterEnv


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
        env.reset(options=dict(zip(["shoulder", "elbow", "shoulder_rate", "elbow_rate"], state, strict=True)))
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

    def test_options_choose_the_start(self):
        env = self.make("ClusterPendulum-v0")
        assert_allclose(env.reset(options={"angle": math.pi / 2, "angular_velocity": 3})[0], [0, 1, 3], atol=1e-7)
        self.assertTrue(2 <= env.reset(options={"low": 2, "high": 2.1})[0][2] <= 2.1)
        for options, message in [({"angel": 1}, "angel.*angle"), ({"angle": math.nan}, "nan"), ({"low": 9}, "above")]:
            self.assertRaisesRegex(ValueError, message, env.reset, options=options)

    def test_says_what_is_wrong_with_its_use(self):
        self.assertRaisesRegex(ValueError, "render_mode", ClusterEnv, "pendulum", render_mode="human")
        self.assertRaisesRegex(ValueError, "give server too", ClusterEnv, "pendulum", simulation="class")
        self.assertRaisesRegex(ValueError, "-1 for no limit", self.make_vec, ENV_IDS[0], 2, max_episode_steps=0)
        self.assertRaisesRegex(RuntimeError, "reset", self.make("ClusterPendulum-v0").unwrapped.step, [0])

    def test_an_episode_has_a_limit_unless_that_is_minus_one(self):
        for options, first_truncated in [({}, [599]), ({"max_episode_steps": -1}, [])]:
            for env in (self.make("ClusterPendulum-v0", **options), self.make_vec("ClusterPendulum-v0", 1, **options)):
                env.reset()
                self.assertEqual([at for at in range(601) if env.step([0])[3]][:1], first_truncated)
                env.reset()
                self.assertFalse(env.step([0])[3])

    def test_the_rotary_pendulum_is_balanced_through_its_encoders(self):
        env = self.make("ClusterRotaryPendulum-v0")
        observation, _ = env.reset(options={"arm": 0.1, "angle": 3, "arm_rate": 0.1, "angular_velocity": 0.1})
        count_rad = math.tau / 4096
        assert_allclose(observation[[0, 3, 4]], [round(0.1 / count_rad) * count_rad, 0, 0], atol=1e-7)
        for _ in range(400):
            arm, _, sin, arm_rate, rate = observation
            observation, reward, *_ = env.step([(38 * sin - 3.4 * rate + 2.2 * arm + 1.2 * arm_rate) / 8])
        self.assertGreater(reward, -0.01)

    def test_frames_show_the_motion_from_a_camera_that_stands_still(self):
        env = self.make("ClusterCartPole-v0", render_mode="rgb_array")
        envs = self.make_vec("ClusterCartPole-v0", 2, render_mode="rgb_array")
        frames = []
        for position in (-2, 2):
            env.reset(options={"low": 0, "high": 0, "position": position})
            frames.append(env.render())
        self.assertEqual((frames[0].shape, frames[0].dtype), ((480, 640, 3), np.uint8))
        changed_columns = (frames[0] != frames[1]).any(axis=(0, 2)).nonzero()[0]
        self.assertTrue(changed_columns[0] < 200 and changed_columns[-1] > 440)
        self.assertFalse(((changed_columns > 220) & (changed_columns < 420)).any())
        envs.reset(options={"low": 0, "high": 0, "position": [-2, 2]})
        assert_array_equal(envs.render(), frames)


class ManyEnvironments(Case):
    def test_each_member_moves_as_a_lone_environment_does(self):
        for env_id in ENV_IDS:
            envs, lone = self.make_vec(env_id, 5), self.make(env_id)
            names = lone.unwrapped.task.coordinates
            starts = np.random.default_rng(1).uniform(-0.04, 0.04, (len(names), 5))
            envs.reset(options=dict(zip(names, starts, strict=True)))
            lone.reset(options=dict(zip(names, starts[:, 3], strict=True)))
            envs.action_space.seed(2)
            for _ in range(5):
                actions = envs.action_space.sample()
                together, alone = envs.step(actions), lone.step(actions[3])
                self.assertIn(together[0], envs.observation_space)
                for column, value in zip(together[:4], alone, strict=False):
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
        lone.reset(options=dict(zip(["position", "velocity", "tilt", "tilt_rate"], start, strict=True)))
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

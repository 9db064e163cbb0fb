"""What the tests of the environments share."""

import copy
import multiprocessing
import pickle
import unittest
import warnings

import gymnasium
import numpy as np

import pendulum_cluster  # noqa: F401

ENV_IDS = ["ClusterPendulum-v0", "ClusterCartPole-v0", "ClusterAcrobot-v0", "ClusterRotaryPendulum-v0"]
SCENARIO_ID = "ClusterScenario-v0"
# It meets its end stop, is pushed by an event, and has every kind of instrument.
RIG = {
    "maxTime": 0,
    "control": {"rate": 50},
    "carts": [{"id": "c", "mass": 1, "velocity": 50, "maxPosition": 5, "actuator": {"limit": 5, "delay": 0.03}}],
    "pendulums": [{"cart": "c", "angle": 1, "sensor": {"noise": 0.01, "delay": 0.04}}],
    "events": [{"time": 0.05, "pause": {}}, {"time": 0.25, "push": {"pendulum": 0, "angularVelocity": 1}}],
}
RIG_OPTIONS = {"scenario": RIG, "reward": lambda state, _: state["0.angle"], "end": lambda state: state["time"] > 0.35}
ALL_KINDS = [*((env_id, {}) for env_id in ENV_IDS), (SCENARIO_ID, RIG_OPTIONS)]
MOST_WAIT_S = 60


def play(env, step_count=12):
    """All that it answers to some steps, as plain data."""
    env.action_space.seed(5)
    steps = [env.step(env.action_space.sample()) for _ in range(step_count)]
    return [[np.asarray(part).tolist() for part in (*step[:4], *step[4].values())] for step in steps]


def in_fork(work):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(work()), daemon=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        process.start()
    sender.close()
    if not receiver.poll(MOST_WAIT_S):
        process.kill()
    result = receiver.recv()
    process.join()
    return result


class Case(unittest.TestCase):
    server = ""

    def make(self, env_id, **options):
        env = gymnasium.make(env_id, **{"server": self.server, **options})
        self.addCleanup(env.close)
        return env

    def make_vec(self, env_id, count, **options):
        envs = gymnasium.make_vec(env_id, count, **{"server": self.server, **options})
        self.addCleanup(envs.close)
        return envs

    def under_way(self, kinds=ALL_KINDS, **more):
        """Each kind alone and as a vector, in the middle of an episode."""
        for env_id, options in kinds:
            vector = self.make_vec(env_id, 2, max_episode_steps=6, **options, **more)
            for env in (self.make(env_id, **options, **more), vector):
                env.reset(seed=1)
                play(env, 7)
                yield env


class Copying:
    """Tests that hold wherever the simulation is."""

    def test_a_copy_and_a_pickle_go_on_bit_for_bit_by_themselves(self):
        for env in self.under_way():
            # A wrapper keeps it from then on, with the reward in it.
            self.assertIsNotNone(env.spec)
            copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
            expected = play(env)
            env.close()
            for each in copies:
                self.assertEqual(play(each), expected)
                each.close()

    def test_a_forked_process_goes_on_by_itself(self):
        envs = list(self.under_way([ALL_KINDS[1]])) + list(self.under_way([ALL_KINDS[-1]]))[:1]

        def play_and_close(each):
            with_steps = play(each)
            each.close()
            return with_steps

        self.assertEqual(in_fork(lambda: [play_and_close(env) for env in envs]), [play(env) for env in envs])

    def test_a_vector_of_processes_gives_what_one_of_a_single_process_does(self):
        results = []
        for mode in ("sync", "async"):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)
                envs = self.make_vec(SCENARIO_ID, 2, vectorization_mode=mode, **RIG_OPTIONS)
            envs.reset(seed=1)
            results.append(play(envs, 25))
        self.assertEqual(*results)

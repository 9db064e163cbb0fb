"""Copies, forks and ends of environments, with no cluster."""

import gc
import os
import subprocess
import sys

import gymnasium
from environment_case import Case, Copying, play

from pendulum_cluster._child import shared_child


class Lifetimes(Copying, Case):
    def test_closing_or_dropping_one_frees_its_simulation(self):
        closed, dropped = (gymnasium.make("ClusterPendulum-v0", server="") for _ in range(2))
        handles = [env.unwrapped._simulator._handle for env in (closed, dropped)]
        closed.close()
        del dropped
        gc.collect()
        for handle in handles:
            self.assertRaisesRegex(
                RuntimeError, "closed", shared_child("environments").call, "saveEnvironment", handle=handle
            )
        self.assertRaisesRegex(RuntimeError, "closed", closed.reset)

    def test_reset_goes_on_once_the_child_has_been_lost(self):
        for env in self.under_way([("ClusterCartPole-v0", {})]):
            env.reset(seed=1)
            expected = play(env)
            shared_child("environments").close()
            self.assertRaisesRegex(RuntimeError, "gone", play, env)
            self.assertRaisesRegex(RuntimeError, "reset", play, env)
            env.reset(seed=1)
            self.assertEqual(play(env), expected)

    def test_grpc_is_not_imported(self):
        program = "import sys, swing_up, gymnasium; gymnasium.make('ClusterCartPole-v0').reset(); print(*sys.modules)"
        env = {name: value for name, value in os.environ.items() if name != "PENDULUM_SERVER"}
        modules = subprocess.check_output([sys.executable, "-c", program], env=env, text=True).split()
        self.assertIn("pendulum_cluster", modules)
        self.assertNotIn("grpc", modules)

"""Run by test/processes/example-programs.test.ts, against the master at MASTER_ADDRESS."""

import contextlib
import copy
import gc
import math
import os
import socket
import threading
from unittest import mock

import grpc
import gymnasium
from environment_case import ALL_KINDS, Case, Copying, play
from numpy.testing import assert_array_equal

from plant import Plant

SERVER = os.environ["MASTER_ADDRESS"]


class Proxy(contextlib.ExitStack):
    """To the master. While it `is_silent` it drops what it reads, and closes nothing."""

    def __init__(self):
        super().__init__()
        self.is_silent = False
        listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.address = f"127.0.0.1:{listener.getsockname()[1]}"
        self._in_thread(self._accept, listener)

    def _in_thread(self, work, *arguments):
        threading.Thread(target=self._quietly, args=(work, *arguments), daemon=True).start()

    def _quietly(self, work, *arguments):
        with contextlib.suppress(OSError):
            work(*arguments)

    def _accept(self, listener):
        while True:
            near = self.enter_context(listener.accept()[0])
            far = self.enter_context(socket.create_connection(SERVER.rsplit(":", 1)))
            self._in_thread(self._carry, near, far)
            self._in_thread(self._carry, far, near)

    def _carry(self, source, sink):
        while data := source.recv(1 << 16):
            if not self.is_silent:
                sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


class OnCluster(Copying, Case):
    server = SERVER

    def test_everything_is_as_with_no_cluster(self):
        for here, there in zip(self.under_way(server=""), self.under_way(), strict=True):
            self.assertEqual(play(there), play(here))

    def test_frames_are_as_with_no_cluster(self):
        env_id, options = ALL_KINDS[-1]
        envs = [self.make(env_id, render_mode="rgb_array", server=server, **options) for server in ("", SERVER)]
        for env in envs:
            env.reset(seed=1)
            play(env)
        assert_array_equal(*(env.render() for env in envs))

    def test_the_setting_names_the_server_and_a_dropped_environment_deletes_its_simulation(self):
        with mock.patch.dict(os.environ, PENDULUM_SERVER=SERVER):
            env = gymnasium.make("ClusterPendulum-v0")
            self.assertIsNone(self.make("ClusterPendulum-v0", server="").unwrapped.simulation)
        name = env.unwrapped.simulation
        self.make("ClusterPendulum-v0", simulation=name).close()
        del env
        gc.collect()
        self.assertRaisesRegex(grpc.RpcError, "NOT_FOUND", self.make, "ClusterPendulum-v0", simulation=name)

    def test_a_cut_link_raises_and_reset_goes_on_once_it_is_mended(self):
        # The wait for an answer stays as it is, since a short one would give up a sound link at a stall.
        impatient = mock.patch("pendulum_cluster.connection.PING_AFTER_MS", 500)
        with Proxy() as proxy, impatient, gymnasium.make("ClusterCartPole-v0", server=proxy.address) as env:
            env.reset(seed=1)
            expected = play(env)
            proxy.is_silent = True
            self.assertRaisesRegex(grpc.RpcError, "UNAVAILABLE", env.step, 0)
            proxy.is_silent = False
            env.reset(seed=1)
            self.assertEqual(play(env), expected)

    def test_a_run_too_long_to_play_again_is_not_copied(self):
        env = self.make("ClusterCartPole-v0")
        with mock.patch("pendulum_cluster.envs.on_cluster.MOST_KEPT_BYTES", 500):
            env.reset()
            play(env)
            self.assertRaisesRegex(RuntimeError, "reset", copy.deepcopy, env)

    def test_reset_mends_a_plant_after_a_step_too_many(self):
        with Plant(SERVER, max_time_s=1 / 60) as plant:
            plant.reset()
            self.assertRaisesRegex(ValueError, "nan", plant.step, math.nan)
            self.assertTrue(plant.step(0).is_finished)
            self.assertRaisesRegex(grpc.RpcError, "finished", plant.step, 0)
            plant.reset()
            self.assertTrue(plant.step(0).is_finished)

"""The Node child's life: how it is found, and that it ends with its parent and no sooner."""

import concurrent.futures
import contextlib
import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest

import pendulum_cluster as pc

SWING = {"maxTime": 1, "pendulums": [{"angle": 1}]}
PRELUDE = f"""
import os, pathlib, signal, sys, threading, time
import pendulum_cluster as pc
from pendulum_cluster import _child
SWING = {SWING}
ENDLESS = {{"maxTime": 1e6, "pendulums": [{{"angle": 2}}, {{"parent": 0, "angle": 1}}]}}

def once_computing(act):
    '''Acts when a child has used a fifth of a second more than it has so far.'''
    pids = [child._process.pid for child in _child._children if child.is_alive]
    used = lambda: sum(int(pathlib.Path(f"/proc/{{pid}}/stat").read_text().split()[13]) for pid in pids)
    start = used()
    def wait():
        while used() < start + 20:
            time.sleep(0.01)
        act(pids)
    threading.Thread(target=wait).start()
"""


def command_of(program):
    return [sys.executable, "-W", "error", "-c", PRELUDE + textwrap.dedent(program)]


def output_of(program, **environment):
    done = subprocess.run(command_of(program), capture_output=True, text=True, env={**os.environ, **environment})
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout.strip()


def is_running(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return pathlib.Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    return False


class ChildTest(unittest.TestCase):
    def assert_ends(self, pid):
        deadline = time.monotonic() + 30
        while is_running(pid) and time.monotonic() < deadline:
            time.sleep(0.01)
        if is_running(pid):
            os.kill(pid, signal.SIGKILL)
            self.fail(f"process {pid} outlived its parent")

    def test_says_how_to_get_node(self):
        program = """
            assert not _child._children and "grpc" not in sys.modules
            try:
                pc.run(SWING)
            except FileNotFoundError as error:
                print(error)
        """
        with tempfile.TemporaryDirectory() as folder:
            self.assertRegex(output_of(program, PATH=folder), "^Node.js was not found.*https://nodejs.org")
            old = pathlib.Path(folder, "node")
            old.write_text("#!/bin/sh\necho v20.18.1\n")
            old.chmod(0o755)
            self.assertRegex(output_of(program, PATH=folder), r"v20\.18\.1, which is too old.*https://nodejs.org")

    def test_ends_with_a_parent_killed_while_it_computes_though_a_fork_lives_on(self):
        program = """
            pc.run(SWING)
            kept = pc.Simulation(SWING)
            import warnings; warnings.simplefilter("ignore", DeprecationWarning)
            if os.fork() == 0:
                sys.stdin.read()
                os._exit(0)
            once_computing(lambda pids: (print(*pids, flush=True), os.kill(os.getpid(), signal.SIGKILL)))
            pc.run(ENDLESS, rate=0)
        """
        with subprocess.Popen(command_of(program), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
            pids = [int(pid) for pid in parent.stdout.readline().split()]
            self.assertEqual(len(pids), 2)
            for pid in pids:
                self.assert_ends(pid)

    def test_a_fork_has_children_of_its_own_and_leaves_the_parents_alone(self):
        program = """
            import warnings; warnings.simplefilter("ignore", DeprecationWarning)
            expected = pc.run(SWING).state_hash
            plant = pc.Simulation(SWING)
            plant.advance(0.5)
            before = list(_child._children)
            pid = os.fork()
            plant.advance(0.5)
            assert plant.state().state_hash == pc.run(SWING).state_hash == expected
            if pid == 0:
                sys.exit(any(child.is_alive for child in before))
            print(os.waitpid(pid, 0)[1], [child.is_alive for child in before])
        """
        self.assertEqual(output_of(program), "0 [True, True]")

    def test_ctrl_c_interrupts_a_long_call_and_loses_nothing(self):
        program = """
            signal.signal(signal.SIGINT, signal.default_int_handler)
            plant = pc.Simulation(ENDLESS)
            plant.advance(0.5)
            before = plant.state().state_hash, pc.run(SWING).state_hash
            for call in (lambda: pc.run(ENDLESS, rate=0), lambda: plant.advance(1e6)):
                once_computing(lambda _: os.kill(os.getpid(), signal.SIGINT))
                try:
                    call()
                except KeyboardInterrupt:
                    print((plant.state().state_hash, pc.run(SWING).state_hash) == before, end=" ")
        """
        self.assertEqual(output_of(program), "True True")

    def test_ctrl_c_in_a_simulation_leaves_episodes_alone(self):
        program = """
            import gymnasium
            signal.signal(signal.SIGINT, signal.default_int_handler)
            env, plant = gymnasium.make("ClusterCartPole-v0", server=""), pc.Simulation(ENDLESS)
            env.reset()
            once_computing(lambda _: os.kill(os.getpid(), signal.SIGINT))
            try:
                plant.advance(1e6)
            except KeyboardInterrupt:
                print(env.step(0)[4]["time_s"])
        """
        self.assertEqual(output_of(program), "0.02")

    def test_a_fork_of_a_process_that_used_grpc_by_itself_is_relayed(self):
        program = """
            import grpc, warnings; warnings.simplefilter("ignore", DeprecationWarning)
            if os.fork() == 0:
                from pendulum_cluster.cluster.relay import open_link
                print(type(open_link("unused")).__name__, flush=True)
                os._exit(0)
            os.wait()
        """
        self.assertEqual(output_of(program), "RelayedLink")

    def test_threads_get_their_own_answers(self):
        def hashes_at(angle):
            scenario = {**SWING, "pendulums": [{"angle": angle}]}
            plant = pc.Simulation(scenario)
            for _ in range(60):
                plant.step()
            return plant.state().state_hash, pc.run(scenario).state_hash

        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            pairs = list(pool.map(hashes_at, [0.1 * count for count in range(1, 9)]))
        self.assertEqual([stepped for stepped, _ in pairs], [whole for _, whole in pairs])
        self.assertEqual(len(set(pairs)), 8)

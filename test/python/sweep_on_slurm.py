"""Run by test/processes/python.test.ts, beside a Slurm of its own."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest

import pendulum_cluster as pc

SWING = {"maxTime": 1, "pendulums": [{"angle": 1}]}


def queue():
    return subprocess.check_output(["squeue", "--noheader"], text=True)


class SlurmTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def test_gives_what_one_machine_does(self):
        options = {"scatter": {"angle": "0..1"}, "runs": 4}
        on_slurm = pc.sweep(SWING, **options, on="slurm", parts=2, sbatch="--time=5", work_dir="parts")
        self.assertEqual(on_slurm.state_hash.tolist(), pc.sweep(SWING, **options).state_hash.tolist())
        self.assertEqual((os.listdir(), os.listdir("parts")), (["parts"], []))

    def test_shows_its_progress(self):
        call = f"pc.sweep({SWING}, vary=dict(angle=[1, 2]), on='slurm', parts=1, resume=True)"
        command = [sys.executable, "-c", f"import pendulum_cluster as pc; {call}"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"(?s)starts afresh.*Submitted job \d+ to Slurm: 2 runs.*2 of 2 runs are done")

    def test_ctrl_c_cancels_the_tasks(self):
        def interrupt_once_queued():
            while "closed" not in queue():
                time.sleep(0.05)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt_once_queued, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            pc.sweep(SWING, vary={"angle": [1, 2]}, on="slurm", sbatch=["--partition=closed"])
        self.assertNotIn("closed", queue())

    def test_says_what_is_wrong(self):
        with self.assertRaisesRegex(ValueError, "must be a command"):
            pc.sweep(SWING, vary={"angle": [1]}, on="slurm", controller=lambda _: None)
        with self.assertRaisesRegex(ValueError, "work_dir"):
            pc.sweep(SWING, vary={"angle": [1]}, work_dir="parts")

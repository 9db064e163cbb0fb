"""run, Simulation, linearize, sweep and fit, with no cluster."""

import contextlib
import copy
import json
import math
import os
import pathlib
import pickle
import subprocess
import sys
import tempfile
import unittest
import xml.etree.ElementTree as xml

import numpy as np

import pendulum_cluster as pc

ROOT = pathlib.Path(__file__).resolve().parents[2]
SWING = {"maxTime": 1, "pendulums": [{"angle": 1}]}
PLANT = {
    "maxTime": 1,
    "control": {"rate": 20, "lockstep": True},
    "pendulums": [{"angle": "30 deg", "sensor": {"noise": 0.01}, "actuator": {"delay": "10 ms"}}],
    "expect": {"bounds": [{"pendulum": 0, "angle": {"min": -0.15}}]},
}
PROGRAM = """
import json, os, sys
for line in sys.stdin:
    torque = -float(os.environ["GAIN"]) * json.loads(line)["pendulums"][0]["angularVelocity"]
    print(json.dumps({"torques": [{"pendulum": 0, "torque": torque}]}), flush=True)
"""


def torque_of(newton_metres):
    return {"torques": [{"pendulum": 0, "torque": newton_metres}]}


def brake(sample):
    return torque_of(-0.5 * sample["pendulums"][0]["angularVelocity"])


class Integrator:
    total = 0.0

    def __call__(self, sample):
        self.total += sample.pendulums[0].angle
        return torque_of(-0.01 * self.total)


def command_json(*arguments):
    """A sweep's is a line for each row."""
    text = subprocess.check_output(["node", ROOT / "dist/cli/main.js", *arguments, "--json"], stderr=subprocess.PIPE)
    return [json.loads(line) for line in text.splitlines()] if arguments[0] == "sweep" else json.loads(text)


def words_in_figure(result):
    return " ".join(xml.fromstring(pickle.loads(pickle.dumps(result))._repr_svg_()).itertext())


class RunTest(unittest.TestCase):
    def test_gives_what_the_command_gives_for_a_file_and_for_its_dict(self):
        path = ROOT / "examples/cart-pole.yaml"
        result, expected = pc.run(path), command_json("run", path)
        for key in ("stateHash", "pendulums", "carts", "energy", "expectations"):
            self.assertEqual(result[key], expected[key])
        self.assertIs(result.passed, True)
        self.assertEqual(pc.run(pc.load(path)).state_hash, result["state_hash"])
        self.assertEqual(result.trajectory.carts[0].position[-1], result.carts[0].position)

    def test_takes_units_and_numpy_and_follows_the_small_swing(self):
        pendulums = np.array([{"angle": "0.001 deg", "length": np.float32(50), "gravity": np.int64(8)}])
        result = pc.run({"maxTime": "2 s", "pendulums": pendulums}, rate=10)
        time, angle = result.trajectory.time, result.trajectory.angle
        np.testing.assert_array_equal(time, np.arange(21) / 10)
        np.testing.assert_allclose(angle[:, 0], math.radians(0.001) * np.cos(4 * time), rtol=0, atol=1e-14)
        self.assertIsNone(result.passed)
        self.assertIn("Angle of the pendulum, from 0 to 2 s", words_in_figure(result))

    def test_has_nan_before_a_body_is_added(self):
        events = [{"time": 0.55, "addPendulum": {"id": 4, "pivotX": 500, "angle": 0.1}}]
        late = pc.run({**SWING, "events": events}, rate=2).trajectory.pendulums[1]
        self.assertEqual((late.id, np.isnan(late.angle).tolist()), (4, [True, True, False]))

    def test_a_function_a_program_and_steps_give_one_result(self):
        result = pc.run(PLANT, controller=brake)
        plant = pc.Simulation(PLANT)
        while not plant.state().is_finished:
            plant.step(brake(plant.sample()))
        self.assertEqual(plant.state().state_hash, result.state_hash)
        # The child is running already, in another folder and without the variable.
        with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
            stack.callback(os.chdir, os.getcwd())
            stack.callback(os.environ.pop, "GAIN")
            os.chdir(folder)
            os.environ["GAIN"] = "0.5"
            pathlib.Path("brake.py").write_text(PROGRAM)
            command = f'"{sys.executable}" brake.py'
            self.assertEqual(pc.run(PLANT, controller=command).state_hash, result.state_hash)
            swept = pc.sweep(PLANT, vary={"mass": 1}, controller=command)
            self.assertEqual(swept.state_hash.tolist(), [result.state_hash])
        self.assertEqual(pc.sweep(SWING, vary={"mass": 1}).run_count, 1, "once that folder is gone")

    def test_quantities_are_floats_even_at_rest(self):
        seen = []
        result = pc.run({"maxTime": 1, "carts": [{"id": ':1,"a":2}'}], "pendulums": [{"pivotX": 500}]}, seen.append)
        for state in (seen[0], result, pc.Simulation([{}]).sample()):
            pendulum = state.pendulums[0]
            self.assertEqual([type(each) for each in (state.time, pendulum.angle, pendulum.id)], [float, float, int])
        self.assertEqual(seen[0].carts[0].id, ':1,"a":2}')

    def test_a_failed_expectation_is_a_verdict(self):
        result = pc.run(PLANT, controller=lambda sample: None)
        self.assertIs(result.passed, False)
        self.assertIn("expected at least -0.15", repr(result))

    def test_a_controllers_exception_comes_out_as_it_is(self):
        error = ValueError("fromTime")

        def fail(sample):
            raise error

        with self.assertRaises(ValueError) as caught:
            pc.run(PLANT, controller=fail)
        self.assertIs(caught.exception, error)
        self.assertEqual(str(error), "fromTime")
        self.assertEqual(pc.run(SWING).time, 1)

    def test_errors_and_warnings_are_pythons(self):
        for kind, message, call in [
            (ValueError, r"^pendulums\[0\].lenght .* did you mean length", lambda: pc.run([{"lenght": 1}])),
            (FileNotFoundError, "absent.yaml", lambda: pc.run("absent.yaml")),
            (TypeError, "a dict, or the path", lambda: pc.run(3)),
            (ValueError, "^`from_time` needs `section_at`", lambda: pc.run(SWING, from_time=0.5)),
            (ValueError, "torque is NaN", lambda: pc.run(PLANT, lambda sample: torque_of(math.nan))),
            (ValueError, "give a lower `rate`", lambda: pc.run({**SWING, "maxTime": 1e6})),
            (ValueError, "^`check` judges", lambda: pc.sweep(SWING, vary={"mass": 1}, check=True)),
            (ValueError, "^jobs is 0", lambda: pc.sweep(PLANT, vary={"mass": 1}, controller=brake, jobs=0)),
            (ValueError, "frame_rate", lambda: pc.fit({"t": [1, 2], "angle": [1, 2]}, frame_rate=0)),
            (ValueError, "counts_per_turn", lambda: pc.fit({"t": [1, 2], "angle": [1, 2]}, counts_per_turn=0)),
            (ValueError, "arrays of one length", lambda: pc.fit({"t": [1, 2], "angle": [1]})),
        ]:
            with self.subTest(message), self.assertRaisesRegex(kind, message):
                call()
        with self.assertWarnsRegex(pc.PendulumWarning, "looks like degrees") as caught:
            pc.run({**SWING, "pendulums": [{"angle": 30}]})
        self.assertEqual(caught.filename, __file__)


class SimulationTest(unittest.TestCase):
    def test_a_long_run_keeps_little_and_is_copied_to_the_bit(self):
        plant = pc.Simulation({"maxTime": 0, "pendulums": [{"angle": 1, "sensor": {"noise": 0.01}}]})
        for step in range(3000):
            plant.step(torques=[{"pendulum": 0, "torque": math.sin(step)}], seconds=0.007)
        kept = pickle.dumps(plant)
        self.assertLess(len(kept), 80_000)
        other = pickle.loads(kept)
        for each in (plant, other):
            each.advance(1)
        self.assertEqual(other.state(), plant.state())

    def test_copies_go_on_alone_from_the_same_state(self):
        plant = pc.Simulation(SWING)
        plant.step(torques=[{"pendulum": 0, "torque": 1}], seconds=0.25)
        self.assertEqual(plant.add_events([{"set": {"pendulum": 0, "length": "1 m"}}])[0].status, "executed")
        with self.assertRaisesRegex(ValueError, "seconds is -1"):
            plant.advance(-1)
        copies = [copy.copy(plant), copy.deepcopy(plant), pickle.loads(pickle.dumps(plant))]
        plant.advance(1)
        for other in copies:
            self.assertEqual(other.state().time, 0.25)
            other.advance(1)
            self.assertEqual(other.state(), plant.state())
        with self.assertRaisesRegex(RuntimeError, "finished"):
            plant.step()


class LinearizeTest(unittest.TestCase):
    def test_gives_the_textbook_model(self):
        scenario = {"pendulums": [{"length": "2 m", "gravity": 8, "mass": 0.5}]}
        model = pc.linearize(scenario, at={"0.angle": np.pi}, inputs="0.torque")
        self.assertEqual(model.states, ["0.angle", "0.angularVelocity"])
        np.testing.assert_allclose(np.c_[model.A, model.B], [[0, 1, 0], [4, 0, 0.5]], atol=1e-14)
        np.testing.assert_allclose(np.sort(model.eigenvalues), [-2, 2])
        self.assertEqual(pc.linearize(scenario).B.shape, (2, 0))
        self.assertIn("unstable equilibrium", words_in_figure(model))


SENSED = {"maxTime": 2, "pendulums": [{"angle": "20 deg", "sensor": {"resolution": "1 deg"}}]}


class MeasureTest(unittest.TestCase):
    def test_gives_each_file_with_its_drawn_values(self):
        made = pc.measure(SENSED, copies=2, scatter={"length": "40..80"})
        self.assertTrue(made.files[1].content.startswith("time (s),angle (deg)\n0,20\n"))
        self.assertEqual(made.key.content.splitlines()[2], f"student-02.csv,{made.files[1].drawn['length']}")

    def test_a_trajectory_has_what_the_sensor_read(self):
        track = pc.run(SENSED).trajectory.pendulums[0]
        np.testing.assert_allclose(np.degrees(track.measured_angle), np.round(np.degrees(track.angle)), atol=1e-12)


class SweepTest(unittest.TestCase):
    def hashes_with(self, controller, **options):
        return pc.sweep(PLANT, vary={"mass": [1, 2, 3]}, controller=controller, **options).state_hash.tolist()

    def test_gives_the_commands_numbers_as_columns(self):
        result = pc.sweep(
            {"maxTime": 4, "pendulums": [{}]}, vary={"length": np.array([20, 50]), "angle": ["10 deg", "20 deg"]}
        )
        expected = command_json("sweep", "--max-time", "4", "--vary", "length=20,50", "--vary", "angle=10deg,20deg")
        self.assertEqual(result.period.tolist(), [row["period"] for row in expected])
        self.assertEqual(result["length"].tolist(), [20, 20, 50, 50])
        self.assertEqual(result.rows[3].state_hash, expected[3]["stateHash"])
        self.assertIn("Period of the last swing against", words_in_figure(result))

    def test_judges_a_scatter_alike_in_one_child_and_in_two(self):
        options = {"scatter": {"mass": "0.3..2"}, "runs": 21, "seed": 5, "check": True, "controller": brake}
        result, abreast = pc.sweep(PLANT, **options), pc.sweep(PLANT, **options, jobs=2)
        self.assertEqual(abreast.state_hash.tolist(), result.state_hash.tolist())
        self.assertEqual(abreast.verdict, result.verdict)
        self.assertTrue(0 < result.pass_rate == result.runs["passed"].mean() < 1)
        self.assertEqual(pc.run(result.worst.scenario, brake).state_hash, result.worst.state_hash)
        self.assertIn(f"{result.passed_count} of 21 runs passed", words_in_figure(result))

    def test_keeps_a_controllers_memory_within_its_run(self):
        plants = [{**PLANT, "defaults": {"mass": mass}} for mass in (1, 2, 3)]
        expected = [pc.run(plant, Integrator).state_hash for plant in plants]
        for controller in (Integrator, Integrator(), Integrator().__call__):
            for jobs in (None, 2):
                self.assertEqual(self.hashes_with(controller, jobs=jobs), expected)
        memory = Integrator()

        def starting_afresh(sample):
            if sample["sample"] == 0:
                memory.total = 0.0
            return memory(sample)

        self.assertEqual(self.hashes_with(starting_afresh), expected)
        for controller, jobs in ((lambda sample: memory(sample), None), (starting_afresh, 2)):
            with self.assertRaisesRegex(ValueError, "one run would change another"):
                self.hashes_with(controller, jobs=jobs)


class FitTest(unittest.TestCase):
    def test_finds_a_known_pendulum_in_arrays_of_any_form(self):
        track = pc.run({"maxTime": 5, "pendulums": [{"angle": 0.5, "length": 62, "damping": 0.1}]}, rate=20).trajectory
        degrees = np.where(np.arange(101) == 7, np.nan, np.degrees(track.angle[:, 0]))
        for recording in (
            (track.time, track.angle),
            np.c_[track.time, track.angle],
            {"t": track.time, "θ (deg)": degrees},
        ):
            self.assertAlmostEqual(pc.fit(recording).parameters["length"].value, 62, places=6)

    def test_fits_a_list_of_recordings_in_frames_and_counts(self):
        tracks = [
            pc.run({"maxTime": 5, "pendulums": [{"angle": a, "length": 62}]}, rate=20).trajectory for a in (0.3, 1)
        ]
        runs = [(np.arange(101), track.angle[:, 0] * 500 / np.pi) for track in tracks]
        for recordings in (runs, [{"frame": frames, "count": counts} for frames, counts in runs]):
            result = pc.fit(recordings, frame_rate=20, counts_per_turn=1000)
            self.assertEqual(len(result["columns"]), 2)
            self.assertAlmostEqual(result.parameters["length"].value, 62, places=5)

    def test_gives_what_the_command_gives_for_a_file(self):
        path = ROOT / "examples/lab/recording.csv"
        result = pc.fit(path)
        self.assertEqual(result.parameters, command_json("fit", path)["parameters"])
        self.assertIn("recording.csv and the fitted model", words_in_figure(result))

    def test_finds_gravity_in_a_table_of_periods(self):
        path = ROOT / "examples/lab/periods.csv"
        result = pc.fit(path)
        self.assertEqual(result.parameters, command_json("fit", path)["parameters"])
        self.assertIn("periods.csv: the squared period against the length", words_in_figure(result))
        lengths = np.array([0.3, 0.6, 0.9])
        times = 20 * np.pi * np.sqrt((lengths + 0.02) / 9.8)
        found = pc.fit((lengths, times), length=1, period=2, swings=10, unit="m", amplitude="0deg", free="offset")
        self.assertAlmostEqual(found.parameters["gravity"].value, 9.8)
        self.assertAlmostEqual(found.parameters["offset"].value, 2)


class RunsApartTest(unittest.TestCase):
    def test_a_latch_that_only_a_later_run_trips_is_refused(self):
        tripped = []

        def latch(sample):
            tripped.extend([True] * (sample.pendulums[0].angle > 0.7))
            return {"torques": [{"pendulum": 0, "torque": 0.1 if tripped else 0}]}

        with self.assertRaisesRegex(ValueError, "differently"):
            pc.sweep(SWING, vary={"angle": [0.2, 0.8, 0.3]}, controller=latch)

    @unittest.skipIf(os.cpu_count() == 1, "runs are interleaved only on several cores")
    def test_a_memory_that_acts_late_is_refused_when_runs_are_interleaved(self):
        angles = []

        def integral(sample):
            angles[:] = [*angles, sample.pendulums[0].angle] if sample.sample else []
            return {"torques": [{"pendulum": 0, "torque": -0.01 * sum(angles) if sample.sample > 55 else 0}]}

        pc.sweep(SWING, vary={"angle": [0.2, 0.8]}, controller=integral)
        with self.assertRaisesRegex(ValueError, "differently"):
            pc.sweep(SWING, vary={"angle": [0.2, 0.8]}, controller=integral, jobs=2)

    def test_interleaved_runs_give_up_on_a_controller_that_cannot_work(self):
        asked = []
        with self.assertRaisesRegex(ValueError, "given up"):
            pc.sweep(SWING, scatter={"angle": "0..1"}, runs=200, jobs=2, controller=lambda _: asked.append(1) or 1)
        self.assertLess(len(asked), 30)

    def test_the_engine_carries_the_licences_of_what_it_bundles(self):
        text = (pathlib.Path(pc.__file__).parent / "engine/licenses.txt").read_text("utf8")
        for words in ("Bitstream", "@resvg/resvg-wasm", "zod"):
            self.assertIn(words, text)

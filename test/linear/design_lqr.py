"""Reads the JSON of `pendulum linearize`, and prints an LQR's gains and the model's response at 2 Hz."""

import json
import sys

import control
import numpy

with open(sys.argv[1], encoding="utf-8") as file:
    model = json.load(file)
plant = control.ss(model["A"], model["B"], model["C"], model["D"])
weights = [{"0.angle": 10, "cart.arm.angle": 5}.get(name, 0) for name in model["states"]]
gains, _, _ = control.lqr(plant, numpy.diag(weights), 1)
held = plant.sample(0.01)
response = plant(4j * numpy.pi)[:, 0]
print(
    json.dumps(
        {
            "gains": gains[0].tolist(),
            "held": numpy.hstack([held.A, held.B]).tolist(),
            "response": [[value.real, value.imag] for value in response],
        }
    )
)

"""Designs an LQR for the rotary pendulum, and tries it on 1,000 scattered plants with noise and delay."""

import control
import numpy as np

import pendulum_cluster as pc

motor = {"resistance": "8.4 ohm", "torqueConstant": 0.042, "inertia": 4e-6}
arm = {"id": "arm", "armLength": "8.5 cm", "inertia": 2.3e-4, "motor": motor, "actuator": {}}
pole = {"cart": "arm", "length": "12.9 cm", "mass": 0, "rodMass": "24 g", "angle": "175 deg"}
plant = {"maxTime": 1.5, "control": {"rate": 50, "lockstep": True}, "carts": [arm], "pendulums": [pole]}
upright = {"settling": [{"pendulum": 0, "byTime": 1, "angle": {"value": "180 deg", "tolerance": "3 deg"}}]}

model = pc.linearize(plant, at={"0.angle": "180 deg"}, rate=50)
gains = control.dlqr(model.A, model.B, np.diag([10, 0, 5, 0]), 1)[0][0]


def balance(sample: pc.Sample) -> pc.Command:
    pole, arm = sample.pendulums[0], sample.carts[0]
    state = [pole.angle - np.pi, pole.angular_velocity, arm.angle, arm.angular_velocity]
    return {"carts": [{"cart": "arm", "voltage": -gains @ state}]}


scatter = {"0.length": "12.9+-0.6", "0.rodMass": "24g+-2g", "cart.arm.motor.resistance": "7..10"}
scatter |= {"cart.arm.actuator.limit": "7V..9V", "cart.arm.actuator.delay": "0ms..22ms"}
scatter |= {"0.sensor.noise": "0..0.003", "cart.arm.sensor.noise": "0..0.003"}
result = pc.sweep({**plant, "expect": upright}, scatter=scatter, runs=1000, check=True, controller=balance, jobs=2)
print(result.pass_rate, result.confidence_interval, [each["field"] for each in result.explaining_fields])

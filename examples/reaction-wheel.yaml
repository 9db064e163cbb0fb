# The wheel is a second link whose mass sits on its own axle.
title: A reaction wheel
description: >-
  The motor spins the wheel one way, and so pushes the pendulum the other. Watch it lean past upright to bring the
  wheel back to rest. With too little gain, it falls.
sliders:
  - { field: lean, min: 50, max: 400, step: 5, label: Gain on the lean }
  - { field: 0.angle, min: 170 deg, max: 190 deg, step: 0.5 deg, label: Start angle }
maxTime: 15
onCollision: bounce
parameters: { lean: 260, rate: 37, spin: 0.14 }
pendulums:
  - { length: 20, mass: 0.3, angle: 182 deg }
  - parent: 0
    length: 8
    massOffset: 8
    mass: 0.2
    radius: 0.5
    inertia: 0.0009
    motor: { resistance: 3 Ω, torqueConstant: 0.03 N·m/A }
forces:
  - pendulum: 1
    voltage: lean * (angle[0] - pi) + rate * angularVelocity[0] + spin * angularVelocity
expect:
  # The linear model has its poles at −9.2, −7.2 and −0.91 1/s, and its exponential gives the state at 1 s.
  states:
    - { time: 1, pendulum: 0, angle: { value: 3.137705, tolerance: 0.00001 } }
    - { time: 1, pendulum: 1, angularVelocity: { value: 4.754, tolerance: 0.005 } }
    - { time: 15, pendulum: 0, angle: 180 deg, angularVelocity: 0 }

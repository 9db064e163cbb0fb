# The plant for that: pendulum linearize rotary-pendulum.yaml --at 0.angle=180deg --without-forces --json
title: A rotary pendulum swings itself up
description: >-
  One formula is the whole controller. Far from the top it pumps in energy; near it, gains from an LQR design take
  over. Watch the angle climb to 180°, and the current die away. How low can the supply go?
sliders:
  - { field: supply, min: 1, max: 8, step: 0.1, label: 'Supply, in volts' }
  - { field: pumping, min: 0.5, max: 4, step: 0.1, label: Pumping }
maxTime: 8
onCollision: bounce
parameters: { supply: 8, pumping: 2 }
carts:
  - id: arm
    armLength: 8.5 cm
    inertia: 0.00023
    damping: 1.2
    motor: { resistance: 8.4 Ω, inductance: 1.16 mH, torqueConstant: 0.042 N·m/A, inertia: 0.000004 }
    actuator: { limit: 8 V }
    sensor: {}
pendulums:
  - { cart: arm, length: 12.9 cm, mass: 0, rodMass: 24 g, radius: 0.5, damping: 0.4, angle: 0.1, sensor: {} }
forces:
  - cart: arm
    voltage: >-
      max(-supply, min(supply,
      (1 + tanh(-100 * (cos(angle[0]) + 0.9))) / 2
      * (38 * sin(angle[0]) - 3.4 * angularVelocity[0] + 2.2 * angle + 1.2 * angularVelocity)
      + (1 + tanh(100 * (cos(angle[0]) + 0.9))) / 2
      * (pumping * angularVelocity[0] * cos(angle[0]) * (angularVelocity[0]^2 / 228 - cos(angle[0]) - 1.1) - 3 * angle)))
expect:
  # The gains make the upright state stable, with the arm back at 0. It is an equilibrium, so it takes no current.
  settling:
    - { pendulum: 0, byTime: 4, angle: { value: 180 deg, tolerance: 1 deg } }
  states:
    - { time: 8, pendulum: 0, angle: 180 deg, angularVelocity: 0 }
    - { time: 8, cart: arm, angle: 0, current: 0 }

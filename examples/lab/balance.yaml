title: A formula balances a pole
description: >-
  Watch the cart run under the pole, and bring it upright within 4 s. How low can the gain go?
sliders:
  - { field: gain, min: 10, max: 80, step: 1, label: Gain }
  - { field: 0.length, min: 50 cm, max: 200 cm, step: 5 cm, label: Pole }
maxTime: 10
onCollision: bounce
parameters: { gain: 40 }
carts:
  - { id: trolley, mass: 1 }
pendulums:
  - { cart: trolley, length: 100, mass: 0, rodMass: 0.1, angle: 170 deg }
forces:
  - cart: trolley
    force: max(-20, min(20, gain * sin(angle[0]) - 10 * angularVelocity[0] + 0.02 * position + 0.04 * velocity))
expect:
  bounds:
    - { cart: trolley, position: { min: -70, max: 70 } }
  settling:
    - { pendulum: 0, byTime: 4, angle: { value: 180 deg, tolerance: 1 deg } }

title: A pole for a controller to balance
description: >-
  The controller reads a 12-bit encoder, and its drive acts 20 ms late. Push the pole, and watch the cart run under
  it. With no controller, it falls.
sliders:
  - { field: cart.cart.actuator.delay, min: 0 ms, max: 80 ms, step: 5 ms, label: Delay }
  - { field: 0.length, min: 50 cm, max: 150 cm, step: 5 cm, label: Pole }
maxTime: 6 s
onCollision: bounce
control: { rate: 100 Hz, lockstep: true, mqtt: true }
carts:
  - id: cart
    mass: 1 kg
    minPosition: -60 cm
    maxPosition: 60 cm
    actuator: { limit: 20 N, delay: 20 ms, timeout: 100 ms }
    sensor: { resolution: 0.1 mm }
pendulums:
  - cart: cart
    length: 1 m
    mass: 0
    rodMass: 0.5 kg
    angle: 172 deg
    sensor: { resolution: 0.087890625 deg } # a turn / 4096
expect:
  collisionCount: 0
  bounds:
    - { pendulum: 0, angle: { min: 170 deg, max: 186 deg } }
    - { cart: cart, position: { min: -40 cm, max: 40 cm } }
  settling:
    - { pendulum: 0, angle: { value: 180 deg, tolerance: 0.5 deg }, byTime: 3 s }
    - { cart: cart, position: { value: 0, tolerance: 2 cm }, byTime: 3 s }

# A formula balances a pole on a cart. On how many plants that are like this one does it still settle in time?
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

title: Metronomes that fall into step
description: >-
  Two metronomes stand on a board that rolls freely. Each has an escapement, after van der Pol, which feeds a small
  swing and damps a large one. Watch their angles come together. A heavier board takes longer.
sliders:
  - { field: cart.board.mass, min: 0.5 kg, max: 5 kg, step: 0.1 kg, label: Board's mass }
  - { field: 1.length, min: 18 cm, max: 22 cm, step: 0.1 cm, label: Right length }
maxTime: 50
onCollision: bounce
parameters: { drive: 0.006, swing: 0.39 }
carts:
  - { id: board, mass: 1 }
defaults: { cart: board, length: 20, mass: 0.1 }
pendulums:
  - { angle: 0.78 }
  - { pivotX: 50, angle: -0.2 }
forces:
  - { pendulum: 0, torque: 'drive * (1 - (angle / swing)^2) * angularVelocity' }
  - { pendulum: 1, torque: 'drive * (1 - (angle / swing)^2) * angularVelocity' }
expect:
  # Van der Pol's cycle has an amplitude of about twice `swing`. In step, both have one angle, which is from SciPy's DOP853.
  bounds:
    - { pendulum: 1, fromTime: 40, angle: { min: -0.79, max: 0.79 } }
  states:
    - { time: 50, pendulum: 0, angle: { value: 0.730618, tolerance: 0.00001 } }
    - { time: 50, pendulum: 1, angle: { value: 0.730618, tolerance: 0.00001 } }

# Two metronomes on a board that rolls freely. They start out of step, and fall into step through the board. A formula
# is their escapement, after van der Pol: it feeds a small swing, and damps a large one.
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

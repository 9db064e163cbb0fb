# Five touching balls. Two are let go, and two fly off the other end, with no loss of energy.
maxTime: 20
onCollision: bounce
pendulums:
  - { pivotX: 0, angle: -0.5 }
  - { pivotX: 4, angle: -0.5 }
  - { pivotX: 8 }
  - { pivotX: 12 }
  - { pivotX: 16 }
expect:
  # The exact period at 0.5 rad is T = 1.440990 s. The balls meet at T/4, and the far pair reaches 0.5 rad at T/2.
  firstCollisionTime: { value: 0.360248 s, tolerance: 0.001 ms }
  states:
    - { time: 0.720495 s, pendulum: 2, angle: 0, angularVelocity: 0 }
    - { time: 0.720495 s, pendulum: 3, angle: 0.5 }
    - { time: 0.720495 s, pendulum: 4, angle: 0.5 }

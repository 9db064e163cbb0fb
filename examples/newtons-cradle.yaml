title: Newton's cradle
description: >-
  Two of five touching balls are let go, and two fly off the other end. Watch the energy stay level. Then make the
  balls less bouncy, or one heavier.
sliders:
  - { field: restitution, min: 0, max: 1, step: 0.01, label: Bounciness }
  - { field: 4.mass, min: 0.2 kg, max: 5 kg, step: 0.1 kg, label: Last ball's mass }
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

title: 'Double pendulums: order and chaos'
description: >-
  The two on the left start in their normal modes, so both links keep one rhythm. The third starts high up, and is
  chaotic: move its start by one degree, and watch how soon its motion is another.
sliders:
  - { field: 4.angle, min: 10 deg, max: 170 deg, step: 1 deg, label: Third's upper link }
  - { field: 5.angle, min: 10 deg, max: 170 deg, step: 1 deg, label: Third's lower link }
maxTime: 20
onCollision: bounce
pendulums:
  - { pivotY: 100, angle: 0.05 }
  - { parent: 0, angle: 0.0707107 }
  - { pivotX: 50, pivotY: 100, angle: 0.05 }
  - { parent: 2, angle: -0.0707107 }
  - { pivotX: 180, pivotY: 100, angle: 120 deg }
  - { parent: 4, angle: 120 deg }
expect:
  # For small swings of equal links, ω² = (2 ∓ √2)·g/L, and the lower angle is ±√2 times the upper. The periods are
  # 1.853364 s and 0.767688 s. The theory leaves out terms of the order of the angle cubed, 1e-4 rad.
  states:
    - { time: 0.383844, pendulum: 2, angle: { value: -0.05, tolerance: 1e-4 } }
    - { time: 0.383844, pendulum: 3, angle: { value: 0.0707107, tolerance: 1e-4 } }
    - { time: 0.926682, pendulum: 0, angle: { value: -0.05, tolerance: 1e-4 } }
    - { time: 0.926682, pendulum: 1, angle: { value: -0.0707107, tolerance: 1e-4 } }
    # No formula gives the third. These are from SciPy's DOP853, at a tolerance of 1e-13, on Lagrange's equations.
    - { time: 3, pendulum: 4, angle: 0.3346568 }
    - { time: 3, pendulum: 5, angle: 0.9493344 }

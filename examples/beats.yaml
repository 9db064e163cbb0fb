title: Beats
description: >-
  A weak spring hands the whole swing from one pendulum to the other, and back. Watch the two angles take turns. A
  stiffer spring makes the beats faster, and unequal lengths stop the hand-over from being whole.
sliders:
  - { field: spring.stiffness, min: 0.5 N/m, max: 6 N/m, step: 0.1 N/m, label: Spring }
  - { field: 1.length, min: 40 cm, max: 60 cm, step: 1 cm, label: Right length }
maxTime: 30
onCollision: bounce
pendulums:
  - { angle: 0.1 }
  - { pivotX: 40 }
springs:
  - { pendulum: 0, otherPendulum: 1, stiffness: 2.0601 }
expect:
  # For small swings the modes have ω₁² = g/L and ω₂² = g/L + 2k/m, so here ω₂ = 1.1·ω₁, and the swing changes sides
  # every π/(ω₂ − ω₁) = 7.092517 s. The tolerance is for the terms that this theory leaves out.
  states:
    - { time: 7.092517, pendulum: 0, angle: { value: 0, tolerance: 2e-4 } }
    - { time: 7.092517, pendulum: 1, angle: { value: 0.1, tolerance: 2e-4 } }
    - { time: 14.185034, pendulum: 0, angle: { value: 0.1, tolerance: 2e-4 } }
    - { time: 14.185034, pendulum: 1, angle: { value: 0, tolerance: 2e-4 } }

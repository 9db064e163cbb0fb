title: A spring pendulum
description: >-
  It bounces at twice the frequency of its swing. Let go almost straight down, it trades all its bouncing for
  swinging, and back. Change the stiffness, and watch that trade fade.
sliders:
  - { field: 0.stiffness, min: 15 N/m, max: 40 N/m, label: Stiffness }
  - { field: 0.stretch, min: 20 cm, max: 40 cm, step: 1 cm, label: Start stretch }
maxTime: 20
onCollision: bounce
pendulums:
  - { length: 60, mass: 0.5, stiffness: 24.525 N/m, stretch: 32, angle: 0.02 }
expect:
  # It hangs at 80 cm, where stiffness / mass = 4·g / 0.8 m. The 12 cm bounce holds the energy of a swing of
  # 2 × 12 / 80 = 0.3 rad. The state at 8 s is from SciPy's DOP853.
  bounds:
    - { pendulum: 0, angle: { min: -0.3, max: 0.3 } }
  states:
    - { time: 8, pendulum: 0, angle: -0.2220324, stretch: 25.269223 }

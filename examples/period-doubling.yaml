title: Period doubling
description: >-
  Four copies of the driven pendulum in chapter 12 of J. R. Taylor's Classical Mechanics, with drives of 1.06,
  1.078, 1.081 and 1.0826 times mgL. They settle to repeat after 1, 2, 4 and 8 cycles: count the dots in the
  section. Raise the first one's drive to take it the same way, and on to chaos.
sliders:
  - { field: 0.driveTorque, min: 1.14 N·m, max: 1.2 N·m, step: 0.0005 N·m, label: First one's drive }
maxTime: 110
onCollision: bounce
defaults: { length: 11.044009, radius: 1, angle: -90 deg, damping: 4.71238898, driveFrequency: 1 Hz }
pendulums:
  - { pivotX: 0, driveTorque: 1.14842232 }
  - { pivotX: 28, driveTorque: 1.16792383 }
  - { pivotX: 56, driveTorque: 1.17117408 }
  - { pivotX: 84, driveTorque: 1.17290755 }
expect:
  # Theory gives the periods: each angle comes back after 1, 2, 4 or 8 s, and not after half of that. No formula gives
  # the angles themselves. They are from SciPy's DOP853, at a tolerance of 1e-13, on
  # θ″ = −damping·θ′ − (g/L)·sin θ + (driveTorque/mL²)·cos 2πt.
  states:
    - { time: 100, pendulum: 0, angle: -0.2465623 }
    - { time: 101, pendulum: 0, angle: -0.2465623 }
    - { time: 100, pendulum: 1, angle: -0.1033328 }
    - { time: 101, pendulum: 1, angle: -0.4150925 }
    - { time: 102, pendulum: 1, angle: -0.1033329 }
    - { time: 100, pendulum: 2, angle: -0.1091049 }
    - { time: 102, pendulum: 2, angle: -0.0856157 }
    - { time: 104, pendulum: 2, angle: -0.1091049 }
    - { time: 100, pendulum: 3, angle: -0.1035156 }
    - { time: 104, pendulum: 3, angle: -0.1166433 }
    - { time: 108, pendulum: 3, angle: -0.1035006 }

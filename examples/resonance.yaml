title: Resonance
description: >-
  Three pendulums share one drive. The one that is tuned to it swings widest, and lags it by a quarter turn. Move
  the frequency, and watch the widest swing pass to a neighbour.
sliders:
  - { field: driveFrequency, min: 0.6 Hz, max: 1.5 Hz, step: 0.01 Hz, label: Drive }
  - { field: damping, min: 0.8, max: 3, step: 0.1, label: Damping }
maxTime: 30
onCollision: bounce
defaults: { pivotY: 40, damping: 1, driveTorque: 0.06, driveFrequency: 1 Hz }
pendulums:
  - { pivotX: 0, length: 15 }
  - { pivotX: 20, length: 24.849 }
  - { pivotX: 40, length: 40 }
expect:
  # A small swing settles to the real part of (driveTorque/mL²)·exp(iωt) / (g/L − ω² + i·damping·ω).
  # The tolerance is for the terms that this theory leaves out.
  states:
    - { time: 29, pendulum: 0, angle: { value: 0.097166, tolerance: 5e-4 } }
    - { time: 29.25, pendulum: 1, angle: { value: 0.154651, tolerance: 5e-4 } }
    - { time: 29, pendulum: 2, angle: { value: -0.021315, tolerance: 5e-4 } }

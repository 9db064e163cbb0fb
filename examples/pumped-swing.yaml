title: Pumping a swing
description: >-
  The length changes at twice the swing's own frequency, as when a child stands and squats. Watch the angle grow
  with no push at all. Off that frequency, it does not.
sliders:
  - { field: 0.pumpFrequency, min: 0.8 Hz, max: 1.2 Hz, label: Pumping }
  - { field: 0.pump, min: 0 cm, max: 10 cm, step: 0.5 cm, label: Stroke }
maxTime: 10
onCollision: bounce
pendulums:
  - { length: 1 m, mass: 20, radius: 6, angle: 0.05, pump: 5 cm, pumpFrequency: 0.997 Hz }
expect:
  # In parametric resonance the amplitude grows as exp(¾·(pump / length)·ω·t). After five swings, that is
  # 0.05 × exp(0.75 × 0.05 × 3.132 × 10) = 0.1618.
  states:
    - { time: 10, pendulum: 0, angle: { value: 0.1618, tolerance: 0.001 } }

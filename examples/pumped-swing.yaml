# A swing is pumped by changing its length at twice its own frequency, as a child does by standing and squatting.
maxTime: 10
onCollision: bounce
pendulums:
  - { length: 1 m, mass: 20, radius: 6, angle: 0.05, pump: 5 cm, pumpFrequency: 0.997 Hz }
expect:
  # In parametric resonance the amplitude grows as exp(¾·(pump / length)·ω·t). After five swings, that is
  # 0.05 × exp(0.75 × 0.05 × 3.132 × 10) = 0.1618.
  states:
    - { time: 10, pendulum: 0, angle: { value: 0.1618, tolerance: 0.001 } }

title: Hoisting a swaying load
description: >-
  The crane lifts its load from 4 m to 1 m. Watch the sway grow and quicken: the winch works against the extra
  tension at the bottom of each swing. Lowering the load calms it.
sliders:
  - { field: 0.hoistSpeed, min: -18 cm/s, max: 15 cm/s, step: 1 cm/s, label: Rope paid out }
  - { field: 0.angle, min: 1 deg, max: 20 deg, step: 1 deg, label: Start angle }
maxTime: 20
onCollision: bounce
pendulums:
  - { length: 4 m, mass: 50, radius: 12, angle: 5 deg, hoistSpeed: -15 cm/s }
expect:
  # A slow hoist keeps the energy over the frequency, so the amplitude goes as length^(−3/4). The last full swing is at
  # 1.04 m, which gives 5° × (4 / 1.04)^0.75 = 13.7°. The angle at the end is from SciPy's DOP853.
  bounds:
    - { pendulum: 0, angle: { min: -13.8 deg, max: 13.8 deg } }
  states:
    - { time: 20, pendulum: 0, angle: -0.1587177, length: 1 m }

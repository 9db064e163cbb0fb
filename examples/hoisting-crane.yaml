# A crane hoists a swaying load from 4 m to 1 m, and the sway grows: the winch works against the extra tension at the
# bottom of each swing.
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

title: Galileo's peg
description: >-
  The string is caught half way through its swing. Watch the bob still rise to the height that it left. Then put the
  peg below that height, and see what it does instead.
sliders:
  - { field: peg.y, min: 10 cm, max: 80 cm, step: 5 cm, label: Peg's height }
  - { field: 0.angle, min: -80 deg, max: -10 deg, step: 5 deg, label: Start angle }
maxTime: 10
onCollision: bounce
pendulums:
  - { string: true, length: 1 m, angle: -40 deg }
pegs:
  - { x: 0, y: 40 }
expect:
  # It starts 1 − cos 40° = 23.3956 cm up, which on the last 40 cm of string is 65.47°. The period is half the exact one
  # of each length, 2·K(sin ½·amplitude)·√(length/g) for both. At the top, the tension is m·g·cos 65.47°.
  period: 1.724858
  states:
    - { time: 0.8624288898, pendulum: 0, y: 23.395556, angle: 1.1427314, tension: 4.07224 }

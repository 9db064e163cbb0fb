title: A double pendulum
description: >-
  Two equal links hang at rest. Give them a start, and watch for the height at which the lower one first flips.
sliders:
  - { field: 0.angle, min: -180 deg, max: 180 deg, step: 1 deg, label: Upper link }
  - { field: 1.angle, min: -180 deg, max: 180 deg, step: 1 deg, label: Lower link }
maxTime: 10 s
onCollision: pass-through
pendulums:
  - { length: 100 }
  - { length: 100, parent: 0 }

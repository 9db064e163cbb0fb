# It has no end, so give a run one: `pendulum run examples/five-pendulums.yaml --max-time 60s`
title: Five pendulums on a rail
description: >-
  They are let go together. Each is a little longer than the last, so watch them drift into a wave, until two meet.
  Then all stop, and begin again.
sliders:
  - { field: angle, min: 10 deg, max: 45 deg, label: Start angle }
maxTime: 0
onCollision: stop-and-reset
defaults: { pivotY: 70, angle: 0.5 }
pendulums:
  - { pivotX: 10, length: 46 }
  - { pivotX: 40, length: 49 }
  - { pivotX: 70, length: 52 }
  - { pivotX: 100, length: 55 }
  - { pivotX: 130, length: 58 }

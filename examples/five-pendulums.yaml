# Five pendulums on one rail, released together. Each is a little longer than the last, so they drift into a wave,
# until two meet. Then all stop, pause for 5 s, and begin again.
# It has no end, so give a run one: `pendulum run examples/five-pendulums.yaml --max-time 60s`
maxTime: 0
onCollision: stop-and-reset
defaults: { pivotY: 70, angle: 0.5 }
pendulums:
  - { pivotX: 10, length: 46 }
  - { pivotX: 40, length: 49 }
  - { pivotX: 70, length: 52 }
  - { pivotX: 100, length: 55 }
  - { pivotX: 130, length: 58 }

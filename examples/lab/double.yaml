# A double pendulum of two equal links, which hangs at rest until a sweep gives it a start.
maxTime: 10 s
onCollision: pass-through
pendulums:
  - { length: 100 }
  - { length: 100, parent: 0 }

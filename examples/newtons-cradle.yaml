# Five touching balls. Two are let go, and two fly off the other end, with no loss of energy.
maxTime: 20
onCollision: bounce
pendulums:
  - { pivotX: 0, angle: -0.5 }
  - { pivotX: 4, angle: -0.5 }
  - { pivotX: 8 }
  - { pivotX: 12 }
  - { pivotX: 16 }

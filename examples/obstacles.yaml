title: 'A box, a ball and two obstacles'
description: >-
  The box swings into the ball, which bounces off a round peg. Watch each hit take energy away, until the box,
  pressed back by its torque, rests on the wedge.
sliders:
  - { field: restitution, min: 0, max: 1, step: 0.05, label: Bounciness }
  - { field: 0.angularVelocity, min: 0 rad/s, max: 6 rad/s, step: 0.1 rad/s, label: Box's start speed }
maxTime: 20
onCollision: bounce
restitution: 0.7
pendulums:
  - pivotX: 0
    angularVelocity: 4
    torque: -1.5
    vertices: [{ x: -2, y: -2 }, { x: 2, y: -2 }, { x: 2, y: 2 }, { x: -2, y: 2 }]
  - { pivotX: 15, damping: 0.5 }
obstacles:
  - { id: peg, vertices: [{ x: 32, y: 2 }], radius: 1.5 }
  - { id: stop, vertices: [{ x: -8, y: 0 }, { x: -16, y: 5 }, { x: -16, y: -5 }] }

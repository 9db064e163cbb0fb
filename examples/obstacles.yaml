# A box swings into a ball, which bounces off a round peg. The box, pressed back by its torque, ends at rest on a
# wedge-shaped stop; the state lists that contact with its force.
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

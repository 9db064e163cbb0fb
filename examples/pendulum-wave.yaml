# Twelve pendulums that make 40, 41, … 51 swings a minute, with lengths from the exact period at 0.3 rad.
# They drift through waves and are back in line at 60 s.
maxTime: 60
onCollision: bounce
defaults: { pivotY: 60, angle: 0.3 }
pendulums:
  - { pivotX: 0, length: 55.2834 }
  - { pivotX: 40, length: 52.6195 }
  - { pivotX: 80, length: 50.1436 }
  - { pivotX: 120, length: 47.8385 }
  - { pivotX: 160, length: 45.6887 }
  - { pivotX: 200, length: 43.6807 }
  - { pivotX: 240, length: 41.8022 }
  - { pivotX: 280, length: 40.0423 }
  - { pivotX: 320, length: 38.3912 }
  - { pivotX: 360, length: 36.8402 }
  - { pivotX: 400, length: 35.3814 }
  - { pivotX: 440, length: 34.0075 }
expect:
  collisionCount: 0
  # Half-way, those with an even number of swings are back, and the others are on the far side.
  states:
    - { time: 30, pendulum: 0, angle: 0.3 }
    - { time: 30, pendulum: 11, angle: -0.3 }
    - { time: 60, pendulum: 0, angle: 0.3 }
    - { time: 60, pendulum: 11, angle: 0.3 }

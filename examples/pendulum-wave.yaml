title: The pendulum wave
description: >-
  Twelve pendulums make 40, 41, … 51 swings a minute. Watch them drift through waves, split into two rows at 30 s,
  and line up again at 60 s. Their lengths are exact for this start angle: a wider swing is slower, and spoils the
  timing.
sliders:
  - { field: angle, min: 5 deg, max: 20 deg, label: Start angle }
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

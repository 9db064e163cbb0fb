title: A crane that leaves no sway
description: >-
  The trolley moves its load 4 m. Each change of acceleration comes in two steps, half a period apart, and the
  second cancels the swing that the first began. Watch the angle after it stops, then change the rope: the trick
  works for one length only.
sliders:
  - { field: 0.length, min: 80 cm, max: 250 cm, step: 5 cm, label: Rope }
maxTime: 10
onCollision: bounce
carts:
  - { id: trolley, acceleration: 0.25, minPosition: -30, maxPosition: 430 }
pendulums:
  - { cart: trolley, length: 150, mass: 100, radius: 10 }
events:
  - { time: 1.228310401951, setCart: { cart: trolley, acceleration: 0.500324933246 } }
  - { time: 2, setCart: { cart: trolley, acceleration: 0.25 } }
  - { time: 3.228310401951, setCart: { cart: trolley, acceleration: 0 } }
  - { time: 4, setCart: { cart: trolley, acceleration: -0.25 } }
  - { time: 5.228310401951, setCart: { cart: trolley, acceleration: -0.500324933246 } }
  - { time: 6, setCart: { cart: trolley, acceleration: -0.25 } }
  - { time: 7.228310401951, setCart: { cart: trolley, acceleration: 0 } }
expect:
  # Under a = 0.25 m/s² the load swings about φ = atan(a/g). After half the exact period, 2·K(sin φ/2)·√(L/√(g² + a²)) =
  # 1.228310 s, it is at rest at 2φ, where g·tan 2φ holds it. The distance is the accelerations integrated twice.
  collisionCount: 0
  states:
    - { time: 1.5, pendulum: 0, angle: -0.0509574, angularVelocity: 0 }
    - { time: 3.5, pendulum: 0, angle: 0, angularVelocity: 0 }
    - { time: 10, pendulum: 0, angle: 0, angularVelocity: 0 }
    - { time: 10, cart: trolley, position: 400.100299, velocity: 0 }

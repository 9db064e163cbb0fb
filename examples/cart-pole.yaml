# Give the cart a `force` with `Step` to balance it.
title: A pole on a free cart
description: >-
  The pole falls over, and the cart recoils so that their centre of mass never moves sideways. Watch the cart's
  position: the lighter the cart, the farther it goes.
sliders:
  - { field: cart.cart.mass, min: 0.2 kg, max: 5 kg, step: 0.1 kg, label: Cart's mass }
  - { field: 0.angle, min: 90 deg, max: 179 deg, step: 1 deg, label: Start angle }
maxTime: 20
onCollision: bounce
carts:
  - { id: cart, mass: 1, minPosition: -60, maxPosition: 60 }
pendulums:
  - { cart: cart, length: 100, mass: 0, rodMass: 0.5, angle: 170 deg }
expect:
  # The centre of mass keeps its x, which gives the tip's and the cart's.
  # The energy gives the speed at each angle θ,
  # ω² = mgL·(cos θ − cos θ₀) / (mL²/3 − (mL·cos θ)²/4(M + m)), and the integral of dθ/ω, by quadrature, the times.
  collisionCount: 0
  states:
    - { time: 0.913979255471, pendulum: 0, angle: 0, angularVelocity: -8.8251831, x: 2.8941363 }
    - { time: 0.913979255471, cart: cart, position: 2.8941363 }
    - { time: 1.827958510942, pendulum: 0, angle: -170 deg, angularVelocity: 0, x: -11.5765452 }
    - { time: 1.827958510942, cart: cart, position: 5.7882726, velocity: 0 }

# A pole falls over on a free cart, which recoils. Give the cart a `force` with `Step` to balance it.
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

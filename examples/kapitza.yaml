title: Kapitza's pendulum
description: >-
  A pivot that is shaken fast enough holds a pendulum upside down. Its twin, on a still pivot, falls. Slow the
  shaking, and find where the first falls too.
sliders:
  - { field: cart.shaker.shakeFrequency, min: 10 Hz, max: 60 Hz, step: 1 Hz, label: Shaking }
  - { field: angle, min: 120 deg, max: 179 deg, step: 1 deg, label: Start angle }
maxTime: 40
onCollision: bounce
defaults: { length: 20, angle: 160 deg, damping: 1 }
carts:
  - { id: shaker, shakeY: 1, shakeFrequency: 40 Hz, shakePhase: 90 deg }
pendulums:
  - { cart: shaker }
  - { pivotX: 50 }
expect:
  # Upright is stable where (shake·ω)² > 2gL, here 6.3 against 3.9 m²/s², so damping settles it there.
  # The angle at 1 s is from SciPy's DOP853 on θ″ = −θ′ − (g − shake·ω²·cos ωt)·sin θ / L.
  states:
    - { time: 1, pendulum: 0, angle: 3.0588247 }
    - { time: 40, pendulum: 0, angle: 180 deg }
    - { time: 40, pendulum: 1, angle: 0 }

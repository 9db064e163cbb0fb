title: A heavy bob hits a light one
description: >-
  They meet twice. Watch the energy: it drops at each hit, and only then.
sliders:
  - { field: restitution, min: 0, max: 1, step: 0.05, label: Bounciness }
  - { field: 0.mass, min: 0.2 kg, max: 5 kg, step: 0.1 kg, label: Left mass }
maxTime: 10
restitution: 0.9
pendulums:
  - { pivotX: 10, angle: -0.785, mass: 1.5 }
  - { pivotX: 30 }

# A heavy bob swings into a light one, twice, and each hit loses a little energy.
maxTime: 10
restitution: 0.9
pendulums:
  - { pivotX: 10, angle: -0.785, mass: 1.5 }
  - { pivotX: 30 }

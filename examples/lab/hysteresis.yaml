title: A resonance that leans
description: >-
  It is lightly damped, and driven hard enough for its resonance to lean toward lower frequencies. Watch the swing
  jump in size as the frequency passes.
sliders:
  - { field: driveFrequency, min: 0.5 Hz, max: 0.8 Hz, step: 0.005 Hz, label: Drive }
maxTime: 150 s
length: 50 cm
angle: 0 deg
damping: 0.25
driveTorque: 0.36 N·m
driveFrequency: 0.6 Hz

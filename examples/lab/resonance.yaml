title: A gentle drive
description: >-
  The pendulum's own frequency is 0.705 Hz. Watch the swing grow widest when the drive matches it.
sliders:
  - { field: driveFrequency, min: 0.4 Hz, max: 1 Hz, step: 0.005 Hz, label: Drive }
maxTime: 90 s
length: 50 cm
angle: 0 deg
damping: 0.3
driveTorque: 0.05 N·m
driveFrequency: 0.7 Hz

title: A driven pendulum in chaos
description: >-
  With light damping and a hard drive, it never repeats. Watch the section fill in a strange attractor.
sliders:
  - { field: driveTorque, min: 1 N·m, max: 1.8 N·m, step: 0.005 N·m, label: Drive }
maxTime: 5000 s
length: 11.044009 cm
angle: -90 deg
damping: 2.35619449
driveTorque: 1.625 N·m
driveFrequency: 1 Hz

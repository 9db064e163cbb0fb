title: A driven pendulum
description: >-
  That of chapter 12 of J. R. Taylor's Classical Mechanics; holding its rod level takes 1.0834 N·m. Raise the drive,
  and watch the dots of the section double.
sliders:
  - { field: driveTorque, min: 1.14 N·m, max: 1.2 N·m, step: 0.0005 N·m, label: Drive }
maxTime: 500 s
length: 11.044009 cm
angle: -90 deg
damping: 4.71238898
driveTorque: 1.168 N·m
driveFrequency: 1 Hz

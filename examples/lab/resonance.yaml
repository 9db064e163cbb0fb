# A gentle drive on a pendulum whose own frequency is 0.705 Hz.
maxTime: 90 s
length: 50 cm
angle: 0 deg
damping: 0.3
driveTorque: 0.05 N·m
driveFrequency: 0.7 Hz

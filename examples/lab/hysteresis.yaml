# A lightly damped pendulum, driven hard enough for its resonance to lean toward lower frequencies.
maxTime: 150 s
length: 50 cm
angle: 0 deg
damping: 0.25
driveTorque: 0.36 N·m
driveFrequency: 0.6 Hz

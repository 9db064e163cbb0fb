# The pendulum of driven.yaml, with half the damping and a harder drive. It never repeats.
maxTime: 5000 s
length: 11.044009 cm
angle: -90 deg
damping: 2.35619449
driveTorque: 1.625 N·m
driveFrequency: 1 Hz

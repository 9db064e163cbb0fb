# The driven pendulum of J. R. Taylor's Classical Mechanics, chapter 12. Holding its rod level takes 1.0834 N·m.
maxTime: 500 s
length: 11.044009 cm
angle: -90 deg
damping: 4.71238898
driveTorque: 1.168 N·m
driveFrequency: 1 Hz

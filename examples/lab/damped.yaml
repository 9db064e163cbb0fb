# A pendulum that loses height, and so swings a little faster as it goes.
maxTime: 30 s
length: 62 cm
angle: 60 deg
damping: 0.06

title: A damped swing
description: >-
  Watch it lose height, and so swing a little faster as it goes.
sliders:
  - { field: damping, min: 0, max: 1, step: 0.01, label: Damping }
  - { field: angle, min: 5 deg, max: 175 deg, step: 5 deg, label: Start angle }
maxTime: 30 s
length: 62 cm
angle: 60 deg
damping: 0.06

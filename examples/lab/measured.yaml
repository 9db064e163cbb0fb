title: A swing seen through a sensor
description: >-
  Its sensor is noisy, and rounds to a tenth of a degree. How well can its readings give the length?
sliders:
  - { field: length, min: 20 cm, max: 100 cm, step: 1 cm, label: Length }
  - { field: angle, min: 5 deg, max: 60 deg, step: 5 deg, label: Start angle }
maxTime: 20 s
length: 60 cm
angle: 15 deg
damping: 0.05
sensor: { noise: 0.3 deg, resolution: 0.1 deg }

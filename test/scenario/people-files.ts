/** What each of the files below means. */
export const CANONICAL = {
  maxTime: 0.5,
  onCollision: 'stop-and-reset',
  pendulums: [{ pivotX: 7, angle: Math.PI / 4, length: 50, mass: 0.2, gravity: 9.81 }],
};

export const PEOPLE_FILES = {
  'canonical JSON': JSON.stringify(CANONICAL, null, '\t'),
  'units and comments': `# A trial
maxTime: 500 ms # short
onCollision: Stop-And-Reset
pendulums:
  - pivotX: 0.07 m
    angle: 45 deg
    length: 0.5m
    mass: 200 g
    gravity: 981 cm/s^2
`,
  'snake_case and quoted numbers': `{ "max_time": "0.5", "on_collision": "STOP_AND_RESET",
  "pendulums": [{ "pivot_x": "+7", "angle": "45°", "length": "5e1", "mass": ".2", "gravity": "9.81 m/s²" }] }`,
  'a single pendulum beside the rules': `---
max_time: .5 s
onCollision: stopAndReset
pivotX: 70 MM
angle: 0.125 turns
length: 50
mass: 0.2 Kg
gravity: 9.81
...
`,
};

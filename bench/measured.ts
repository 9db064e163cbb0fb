// How closely the model follows a real double pendulum: `npx tsx bench/measured.ts FILE`. The file is a validation set
// of dynamicslab/MultiArm-Pendulum (MIT), whose parameters these are, with angles from straight down, in the columns
// time, angle0, angle1, angularVelocity0, angularVelocity1.
import { readFileSync } from 'node:fs';
import { Simulation } from '../src/library/simulation.js';

const ARMS = [
  { length: 17.2719, mass: 0.093844, massOffset: 6.4154, inertia: 0.000437529, damping: 0.153628 },
  { parent: 0, length: 11.6779, mass: 0.137596, inertia: 0.00126883, damping: 0.00317938 },
];
/** SciPy's figures, to the two digits that they are known to. */
const RMS_RAD = [0.0035, 0.0051];

const lines = readFileSync(process.argv[2], 'utf8').trim().split('\n');
const rows = lines.slice(1).map((line) => line.split(',').map(Number));
const pendulums = ARMS.map((arm, id) => ({ ...arm, angle: rows[0][1 + id], angularVelocity: rows[0][3 + id] }));
const simulation = new Simulation({ onCollision: 'pass-through', defaults: { gravity: 9.80858 }, pendulums });
const squares = [0, 0];
rows.forEach(([time, ...angles], index) => {
  if (index > 0) simulation.advance(time - rows[index - 1][0]);
  for (const { id, angle } of simulation.state().pendulums) squares[id] += (angle - angles[id]) ** 2;
});
squares.forEach((sum, id) => {
  const rmsRad = Math.sqrt(sum / rows.length);
  console.log(`arm ${id}: ${rmsRad.toPrecision(3)} rad RMS; SciPy has ${RMS_RAD[id]}`);
  if (!(Number(rmsRad.toPrecision(2)) <= RMS_RAD[id])) process.exitCode = 1;
});

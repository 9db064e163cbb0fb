// Fits beside SciPy's least_squares on solve_ivp, by the processor's time on all threads. The peer needs python3 with SciPy.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Simulation } from '../../src/library/index.js';
import { expectSuccess } from '../../test/support/cluster-checks.js';
import { runProgram } from '../../test/support/programs.js';
import { csvOf, gaussianNoise, trueMotion } from '../../test/support/recordings.js';
import { cliPath } from '../../test/support/scratch-cli.js';
import { median, repeated, reportTarget, rounded } from '../figures.js';

const ROUND_COUNT = 3;
const NOISE_RAD = 0.005;
/** Of a value's uncertainty. */
const MOST_DISAGREEMENT = 0.1;

const chainOf = (links) => ({
  onCollision: 'pass-through',
  pendulums: links.map((link, id) => ({ ...link, ...(id > 0 && { parent: id - 1 }) })),
});

const loneRows = (rate, seconds, damping = 0.02) =>
  trueMotion({ rate, seconds, damping }).map(([time, angle]) => [time, angle]);

function tripleRows(rate, seconds) {
  const simulation = new Simulation(
    chainOf([
      { length: 31, damping: 0.08, angle: 0.9 },
      { length: 24, damping: 0.05, angle: 0.5 },
      { length: 19, damping: 0.03, angle: -0.3 },
    ]),
  );
  return Array.from({ length: rate * seconds }, (_, index) => {
    if (index > 0) simulation.advance(1 / rate);
    return [index / rate, ...simulation.state().pendulums.map(({ angle }) => angle)];
  });
}

/** SciPy first fits a window, so as not to settle a swing off. */
const CASES = {
  lone: { rows: () => loneRows(100, 100), lengths: [60], dampings: [0.05], windowSeconds: [5] },
  triple: { rows: () => tripleRows(100, 10), lengths: [30, 25, 20], dampings: [0.05, 0.05, 0.05], windowSeconds: [2] },
};

function writeRecording(path, rows) {
  const noise = gaussianNoise(1, NOISE_RAD);
  const headings = rows[0].map((_, column) => (column === 0 ? 't (s)' : `angle${column} (rad)`));
  const cells = rows.map(([time, ...angles]) =>
    [time, ...angles.map((angle) => angle + noise())].map((cell) => cell.toFixed(4)),
  );
  writeFileSync(path, csvOf(headings.join(), cells));
}

const here = (name) => join(import.meta.dirname, name);

async function fitByCommand(...args) {
  const output = await runProgram(process.execPath, [
    '--import',
    here('report-usage.js'),
    cliPath,
    'fit',
    ...args,
    '--json',
  ]);
  const { parameters } = JSON.parse(expectSuccess(output));
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output.stderr.trim().split('\n').at(-1));
  return { parameters, seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

async function compare(directory, name, { rows, ...guesses }) {
  const [dataPath, scenarioPath] = ['data.csv', 'scenario.json'].map((file) => join(directory, file));
  const scenario = chainOf(guesses.lengths.map((length, id) => ({ length, damping: guesses.dampings[id] })));
  writeRecording(dataPath, rows());
  writeFileSync(scenarioPath, JSON.stringify(scenario));
  const env = { ...process.env, OPENBLAS_NUM_THREADS: '1' };
  const jsonOf = async (...run) => JSON.parse(expectSuccess(await runProgram(...run, { env })));
  const rounds = await repeated(ROUND_COUNT, async () => ({
    command: await fitByCommand(dataPath, scenarioPath),
    fits: await jsonOf(process.execPath, [here('fit-in-process.js'), dataPath, JSON.stringify({ scenario })]),
    peer: await jsonOf('python3', [here('fit_pendulums.py'), name, dataPath, JSON.stringify(guesses)]),
  }));

  const [{ command, peer }] = rounds;
  const found = Object.values(command.parameters);
  const gap = Math.max(...peer.values.map((value, at) => Math.abs(value - found[at].value) / found[at].uncertainty));
  if (!(gap <= MOST_DISAGREEMENT))
    throw new Error(`${name}: SciPy found ${peer.values.join(', ')}, which is ${gap} uncertainties off`);
  console.log(`${name}: both find the same lengths and dampings, to ${gap.toPrecision(1)} of an uncertainty.`);
  const measures = {
    'with start-up': [({ command }) => command.seconds, ({ peer }) => peer.wholeSeconds],
    "a process's first fit": [({ fits }) => fits[0], ({ peer }) => peer.fitSeconds],
    'its later fits': [({ fits }) => median(fits.slice(1)), ({ peer }) => peer.fitSeconds],
  };
  for (const [what, both] of Object.entries(measures)) {
    const [seconds, peerSeconds] = both.map((secondsIn) => median(rounds.map(secondsIn)));
    const label = `${name}, ${what}: ${rounded(seconds)} s and SciPy's ${rounded(peerSeconds)} s, a speed`;
    reportTarget(label, peerSeconds / seconds, { atLeast: 10 });
  }
}

export async function benchFit() {
  const directory = mkdtempSync(join(tmpdir(), 'pendulum-fit-'));
  try {
    for (const [name, setup] of Object.entries(CASES)) await compare(directory, name, setup);
    const path = join(directory, 'long.csv');
    writeRecording(path, loneRows(1000, 499, 0.005));
    const { seconds, megabytes } = await fitByCommand(path);
    reportTarget(`499,000 rows take ${rounded(seconds)} s, and at most so many MB`, megabytes, { atMost: 256 });
  } finally {
    rmSync(directory, { recursive: true });
  }
}

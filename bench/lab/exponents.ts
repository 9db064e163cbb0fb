// The largest Lyapunov exponent beside the same run with nothing asked of it, by the processor's time.
import { LyapunovMeter } from '../../src/lab/chaos/lyapunov-meter.js';
import { LocalEngine } from '../../src/lab/runs/in-process-engine.js';
import { runForObservers } from '../../src/lab/runs/sampled-run.js';
import { Simulation } from '../../src/library/index.js';
import { median, reportTarget, rounded } from '../figures.js';

const ROUND_COUNT = 5;
const DRIVEN = { length: 981, angle: 0.2, damping: 0.5, driveTorque: 144.35415, driveFrequency: 0.10610329539459688 };
const link = (id) => ({ id, angle: 2 + id / 2, length: 100, ...(id > 0 && { parent: id - 1 }) });
const SCENES = {
  'a driven pendulum': { maxTime: 4000, pendulums: [DRIVEN] },
  'two links': { maxTime: 1000, onCollision: 'pass-through', pendulums: [0, 1].map(link) },
  'three links': { maxTime: 1000, onCollision: 'pass-through', pendulums: [0, 1, 2].map(link) },
};

function processorMsOf(scenario, isMeasured) {
  const start = process.cpuUsage();
  if (isMeasured) {
    const local = new LocalEngine(scenario);
    runForObservers(local, [new LyapunovMeter(local.simulation, 'largest')]);
  } else new Simulation(scenario).advance(scenario.maxTime);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

export function benchExponents() {
  for (const [name, scenario] of Object.entries(SCENES)) {
    const rounds = Array.from({ length: ROUND_COUNT }, () =>
      [false, true].map((each) => processorMsOf(scenario, each)),
    );
    const [plainMs, measuredMs] = [0, 1].map((at) => median(rounds.map((round) => round[at])));
    const label = `${name}: ${rounded(measuredMs)} ms with the largest exponent and ${rounded(plainMs)} ms without, a ratio`;
    reportTarget(label, measuredMs / plainMs, { atMost: 4 });
  }
}

// `npm run bench` runs every part but the soak; `npm run bench -- PART...` runs those named.
import { cpus } from 'node:os';
import { startCluster } from '../test/support/cluster.js';
import { benchAcks } from './cluster/acks.js';
import { benchEvents } from './cluster/events.js';
import { benchFrames } from './cluster/frames.js';
import { benchIsolation, benchParallel } from './cluster/isolation.js';
import { benchLoop } from './cluster/loop.js';
import { benchMany } from './cluster/many.js';
import { benchSoak } from './cluster/soak.js';
import { benchSplit } from './cluster/split.js';
import { benchStep } from './cluster/step.js';
import { benchLab } from './lab/compare.js';
import { benchExponents } from './lab/exponents.js';
import { benchCampaign } from './lab/campaign.js';
import { benchFit } from './lab/fit.js';
import { benchFlipMap } from './lab/flip-map.js';
import { benchMechanisms } from './mechanisms/compare.js';
import { benchEngine } from './mechanisms/engine.js';
import { benchAccuracy, benchFreeFlight, benchGrowth, benchRows } from './rows/compare.js';
import { benchVector } from './python/vector.js';
import { benchMachines } from './mechanisms/machines.js';

const PARTS = {
  accuracy: benchAccuracy,
  rows: benchRows,
  growth: benchGrowth,
  free: benchFreeFlight,
  mechanisms: benchMechanisms,
  engine: benchEngine,
  machines: benchMachines,
  lab: benchLab,
  fit: benchFit,
  flips: benchFlipMap,
  campaign: benchCampaign,
  exponents: benchExponents,
  split: benchSplit,
  step: benchStep,
  acks: benchAcks,
  loop: benchLoop,
  vector: benchVector,
  many: benchMany,
  frames: benchFrames,
  isolation: benchIsolation,
  parallel: benchParallel,
  events: benchEvents,
  soak: benchSoak,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}"; the parts are ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
let cluster;
try {
  for (const name of asked.length > 0 ? asked : Object.keys(PARTS).filter((part) => part !== 'soak')) {
    console.log(`\n== ${name}`);
    // A part that needs the cluster takes it as its argument.
    if (PARTS[name].length > 0) cluster ??= await startCluster();
    await PARTS[name](cluster);
  }
} finally {
  await cluster?.stop();
}

import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'chai';
import { runOnMaster } from '../../src/cluster/client/run-on-master.js';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';

const DIRECTORY = join(import.meta.dirname, '../reference');

/** Scenarios whose outcome was worked out independently. Each file's `source` says how. */
export const referenceCases = readdirSync(DIRECTORY).map((file) => ({
  name: basename(file, '.json'),
  ...JSON.parse(readFileSync(join(DIRECTORY, file), 'utf8')),
}));

export function referenceCase(name) {
  return referenceCases.find((reference) => reference.name === name);
}

export async function runInProcess(scenario) {
  const cluster = createInMemoryCluster({ clock: systemClock, store: openStore(':memory:') });
  try {
    return await runOnMaster(cluster, scenario);
  } finally {
    cluster.close();
  }
}

const resultsByName = new Map();

/** Run once in a process, however many releases and tests ask. */
export function referenceResult(name) {
  if (!resultsByName.has(name)) resultsByName.set(name, runInProcess(referenceCase(name).scenario));
  return resultsByName.get(name);
}

/** These are held to the tolerance in metres. */
const IN_CM = ['position', 'velocity', 'stretch', 'stretchVelocity'];

/** A case that lists no `collisions` makes no claim about them, and a collision claims only the fields it gives. */
export function expectToMatch(result, { expect: expected, tolerance }) {
  if (expected.collisions) {
    expect(result.collisions, 'collisions').to.have.lengthOf(expected.collisions.length);
    expected.collisions.forEach(({ time, ...bodies }, index) => {
      expect(result.collisions[index], `collision ${index}`).to.include(bodies);
      expect(result.collisions[index].time, `time of collision ${index}`).to.be.closeTo(time, tolerance);
    });
  }
  for (const list of ['pendulums', 'carts']) {
    for (const { id, ...fields } of expected[list] ?? []) {
      const actual = result[list].find((body) => body.id === id);
      for (const [field, value] of Object.entries(fields))
        expect(actual?.[field], `${field} of ${id}`).to.be.closeTo(
          value,
          (IN_CM.includes(field) ? 100 : 1) * tolerance,
        );
    }
  }
}

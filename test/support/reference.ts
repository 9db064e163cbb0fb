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

/** A case that lists no `collisions` makes no claim about them, and a collision claims only the fields it gives. */
export function expectToMatch(result, { expect: expected, tolerance }) {
  if (expected.collisions) {
    expect(result.collisions, 'collisions').to.have.lengthOf(expected.collisions.length);
    expected.collisions.forEach(({ time, ...bodies }, index) => {
      expect(result.collisions[index], `collision ${index}`).to.include(bodies);
      expect(result.collisions[index].time, `time of collision ${index}`).to.be.closeTo(time, tolerance);
    });
  }
  for (const { id, angle, angularVelocity } of expected.pendulums) {
    const actual = result.pendulums.find((pendulum) => pendulum.id === id);
    expect(actual?.angle, `angle of pendulum ${id}`).to.be.closeTo(angle, tolerance);
    expect(actual?.angularVelocity, `angular velocity of pendulum ${id}`).to.be.closeTo(angularVelocity, tolerance);
  }
  for (const list of ['pendulums', 'carts'])
    for (const { id, current } of (expected[list] ?? []).filter((body) => 'current' in body))
      expect(result[list].find((body) => body.id === id)?.current, `current of ${id}`).to.be.closeTo(
        current,
        tolerance,
      );
  // A cart is in cm, and is held to the tolerance in metres.
  for (const { id, position, velocity } of expected.carts ?? []) {
    const actual = result.carts.find((cart) => cart.id === id);
    expect(actual?.position, `position of cart ${id}`).to.be.closeTo(position, 100 * tolerance);
    expect(actual?.velocity, `velocity of cart ${id}`).to.be.closeTo(velocity, 100 * tolerance);
  }
}

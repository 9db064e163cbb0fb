// What a release is held to. The recorder and the tests look at a run through the same functions.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export const RELEASES_DIRECTORY = join(import.meta.dirname, 'fixtures');

export const releases = () =>
  readdirSync(RELEASES_DIRECTORY).map((name) => {
    const pathOf = (file) => join(RELEASES_DIRECTORY, name, file);
    const unzipped = (file) => gunzipSync(readFileSync(pathOf(file)));
    const linesOf = (file) =>
      String(file.endsWith('.gz') ? unzipped(file) : readFileSync(pathOf(file)))
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    return { name, unzipped, linesOf };
  });

/** Named one by one, so that a field which a later release adds changes no digest. */
const LEDGER_FIELDS =
  'kinetic potential initial torqueWork eventWork dampingLoss impactLoss restingLoss correction'.split(' ');
const MECHANISM_LEDGER_FIELDS = 'spring driveWork forceWork servoWork dragLoss frictionLoss'.split(' ');
const COLLISION_FIELDS =
  'number time pendulum otherPendulum obstacle point normal closingSpeed impulse energyLost'.split(' ');

const digestOf = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

export const collisionsDigestOf = (collisions) =>
  digestOf(collisions.map((collision) => COLLISION_FIELDS.map((field) => collision[field])));

export function markOf({ time, stateHash, collisionCount, energy, pendulums, carts = [], restingContacts }) {
  const ofMechanisms = [
    ...MECHANISM_LEDGER_FIELDS.map((field) => energy[field]),
    ...carts.map(({ position }) => position),
  ];
  const reportDigest = digestOf([
    LEDGER_FIELDS.map((field) => energy[field]),
    pendulums.map(({ id, x, y }) => [id, x, y]),
    restingContacts.map(({ pendulum, point, force }) => [pendulum, point, force]),
    // The first release had no mechanisms.
    ...(ofMechanisms.some(Boolean) ? [ofMechanisms] : []),
  ]);
  return { time, stateHash, collisionCount, reportDigest };
}

export function outcomeOfEngineRun(run, times) {
  const marks = times.map((time) => markOf(run.to(time).state()));
  return { marks, collisions: collisionsDigestOf(run.collisions), stopCount: run.stops.length };
}

/** Reads a stored simulation, goes on from its present, and then goes back through its past. */
export async function outcomeOfStoredRun({ call }, simulation, rewindTimes) {
  const ask = (method, request = {}) => call(method, { simulation, ...request });
  const markAfter = async (method, request?) => markOf((await ask(method, request)).state);
  const { state } = await ask('GetState');
  const { events } = await ask('ListEvents');
  const { stops } = await ask('ListStops');
  const outcome = {
    present: markOf(state),
    collisions: collisionsDigestOf((await ask('ListCollisions')).collisions),
    events: digestOf(events.map(({ id, kind, status, event }) => [id, kind, status, event.time])),
    stops: digestOf(stops.map(({ stopId, reason, time }) => [stopId, reason, time])),
    later: state.isRunning ? await markAfter('SetTime', { time: Math.ceil(state.time) + 1 }) : null,
    rewound: [],
    restored: [],
  };
  for (const time of rewindTimes) outcome.rewound.push(await markAfter('Rewind', { time }));
  for (const { name } of (await ask('ListCheckpoints')).checkpoints)
    outcome.restored.push(await markAfter('RestoreCheckpoint', { name }));
  return outcome;
}

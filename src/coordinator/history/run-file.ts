// The export format: a run's first retained state, and the journal from there.
import { z } from 'zod';
import { positionOf, Replay, type JournalEntry } from '../../engine/replay.js';
import { Simulation } from '../../engine/simulation.js';
import type { StoredSnapshot } from '../../engine/snapshot/format.js';
import { hashOf } from '../../engine/world-view.js';
import { badInput, FromNewerRelease, messageOf } from '../../model/errors.js';
import { NEVER, secondsOf } from '../../model/time.js';
import { PHYSICS_VERSION } from '../../dynamics/version.js';
import type { History } from './history.js';

const FORMAT = 'pendulum-run';
const FORMAT_VERSION = 2;

interface RunFile {
  format: string;
  formatVersion: number;
  physicsVersion: number;
  simulation: string;
  /** Of any version. Format 1 could hold only version 1. */
  origin: StoredSnapshot;
  /** The first and the last are marks. */
  journal: JournalEntry[];
}

export interface ReplayResult {
  /** Where the replay ended. */
  time: number;
  stateHash: string;
  /** How many of the file's hashes held. */
  checkedCount: number;
  /** The first that did not, by its place in the journal. */
  mismatch?: { index: number; time: number; recorded: string; computed: string };
  /** Why no hash could be checked. */
  unverifiable?: string;
}

export function runFileOf({ name, store, past, simulation }: History): string {
  const origin = store.oldestCheckpoint(name);
  const recorded = past.entriesAfter({ ...origin, serial: origin.serial - 1 }, NEVER);
  const journal: JournalEntry[] = recorded.map(({ at, command, stateHash }) => ({ at, command, stateHash }));
  const present = { at: positionOf(simulation), stateHash: hashOf(simulation.world) };
  if (JSON.stringify(present) !== JSON.stringify(journal.at(-1))) journal.push(present);
  const { physicsVersion, snapshot } = origin;
  const file: RunFile = {
    format: FORMAT,
    formatVersion: FORMAT_VERSION,
    physicsVersion,
    simulation: name,
    origin: snapshot,
    journal,
  };
  return `${JSON.stringify(file)}\n`;
}

const header = z.object({ format: z.literal(FORMAT), formatVersion: z.int() });
const body = z.object({
  physicsVersion: z.int(),
  origin: z.object({}),
  journal: z
    .array(
      z.object({ at: z.object({ tick: z.int().min(0), thirds: z.number().min(0) }), stateHash: z.string().optional() }),
    )
    .min(1),
});

function readRunFile(text: string): RunFile {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw badInput(`not a whole exported run: ${messageOf(error)}`);
  }
  const version = header.safeParse(json).data?.formatVersion;
  if (version === undefined) throw badInput(`not an exported run: its format must be "${FORMAT}"`);
  if (version > FORMAT_VERSION)
    throw badInput(`its formatVersion is ${version}, from a newer release; this one reads up to ${FORMAT_VERSION}`);
  const issue = body.safeParse(json).error?.issues[0];
  if (issue) throw badInput(`the exported run is damaged at ${z.core.toDotPath(issue.path)}: ${issue.message}`);
  return json as RunFile;
}

export const journalOfRunFile = (text: string): JournalEntry[] => readRunFile(text).journal;

/** Computes an exported run again, as far as the first hash that differs. */
export function replayRunFile(text: string): ReplayResult {
  const { origin, journal, physicsVersion } = readRunFile(text);
  const result: Omit<ReplayResult, 'time' | 'stateHash'> = { checkedCount: 0 };
  if (physicsVersion !== PHYSICS_VERSION) {
    result.unverifiable = `the run was made with physics version ${physicsVersion}, whose last bits differ from those of this one, ${PHYSICS_VERSION}`;
  }
  const onEntry = (index: number, { world }: Simulation): void => {
    const recorded = journal[index].stateHash;
    if (recorded === undefined || result.unverifiable !== undefined) return;
    const computed = hashOf(world);
    if (computed === recorded) result.checkedCount++;
    else result.mismatch = { index, time: secondsOf(world.now), recorded, computed };
  };
  try {
    const replay = new Replay(Simulation.restore(origin), journal, { onEntry });
    while (replay.entryCount < journal.length && !result.mismatch) replay.step(NEVER);
    const { now, world } = replay.simulation;
    return { time: secondsOf(now), stateHash: hashOf(world), ...result };
  } catch (error) {
    if (error instanceof FromNewerRelease) throw badInput(error.message);
    throw badInput(`the exported run is damaged: ${messageOf(error)}`);
  }
}

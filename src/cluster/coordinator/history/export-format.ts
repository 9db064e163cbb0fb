// The export format: a run's first retained state, and the journal from there.
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { positionOf, type JournalEntry } from '../../../core/engine/replay.js';
import type { Simulation } from '../../../core/engine/simulation.js';
import type { StoredSnapshot } from '../../../core/engine/snapshot/format.js';
import { COMMAND_VERSION, upgradedEntry } from '../../../core/engine/upgrade-stored-commands.js';
import { hashOf } from '../../../core/engine/report-world-state.js';
import { badInput, FromNewerRelease, messageOf } from '../../../core/basics/errors.js';
import { NEVER, secondsOf } from '../../../core/basics/time.js';
import type { History } from './history.js';
import type { ReplaySlices } from './replay-slices.js';
import {
  differenceWarning,
  Retrace,
  Unfollowable,
  type Difference,
  type Recording,
  type StretchStart,
} from './replay-across-versions.js';

const FORMAT = 'pendulum-run';
const FORMAT_VERSION = 3;

interface ExportedEntry extends JournalEntry {
  /** At a mark where the physics version changes, or where a replay has to be put right. See replay-across-versions.ts. */
  stretch?: StretchStart;
}

interface RunFile {
  format: string;
  formatVersion: number;
  /** Absent before format 3. */
  commandVersion?: number;
  /** Of the first stretch. */
  physicsVersion: number;
  simulation: string;
  /** Of any version. Format 1 could hold only version 1. */
  origin: StoredSnapshot;
  /** The first and the last are marks. */
  journal: ExportedEntry[];
}

export interface ReplayResult {
  /** Where the replay ended. */
  time: number;
  stateHash: string;
  /** How many of the file's hashes held. */
  checkedCount: number;
  /** The first that did not under its own physics version, by its place in the journal. That is a fault. */
  mismatch?: { index: number; time: number; recorded: string; computed: string };
  /** The first that did not under another. */
  difference?: Difference;
  /** The same in words. */
  unverifiable?: string;
}

/** The past is read at once. What another physics version recorded is then replayed, to find the checkpoints that it needs. */
export function runFileOf({ name, store, past, simulation }: History, slices: ReplaySlices): () => Promise<string> {
  const origin = store.oldestCheckpoint(name);
  const recording = past.recordingFrom({ ...origin, serial: origin.serial - 1 }, NEVER);
  const journal: ExportedEntry[] = recording.entries.map(({ at, command, stateHash }) => ({ at, command, stateHash }));
  const present = { at: positionOf(simulation), stateHash: hashOf(simulation.world) };
  if (JSON.stringify(present) !== JSON.stringify(journal.at(-1))) journal.push(present);
  return async () => {
    if (recording.checkpoints.size > 0) await markStretches(journal, recording, slices);
    const file: RunFile = {
      format: FORMAT,
      formatVersion: FORMAT_VERSION,
      commandVersion: COMMAND_VERSION,
      physicsVersion: origin.physicsVersion,
      simulation: name,
      origin: origin.snapshot,
      journal,
    };
    return `${JSON.stringify(file)}\n`;
  };
}

/** All the checkpoints could make a file a thousand times as large. */
async function markStretches(journal: ExportedEntry[], recording: Recording, slices: ReplaySlices): Promise<void> {
  let { physicsVersion } = recording.origin;
  const replay = new Retrace(recording, {
    onStretch(index, stretch) {
      if (stretch.snapshot || stretch.physicsVersion !== physicsVersion) journal[index].stretch = stretch;
      ({ physicsVersion } = stretch);
    },
  });
  await slices.run(() => replay.isInOtherPhysics && replay.entryCount < recording.entries.length && replay.step(NEVER));
}

const header = z.object({ format: z.literal(FORMAT), formatVersion: z.int() });
const body = z.object({
  commandVersion: z.int().min(1).optional(),
  physicsVersion: z.int(),
  origin: z.object({}),
  journal: z
    .array(
      z.object({
        at: z.object({ tick: z.int().min(0), thirds: z.number().min(0) }),
        stateHash: z.string().optional(),
        stretch: z.object({ physicsVersion: z.int(), snapshot: z.object({}).optional() }).optional(),
      }),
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
  if (issue) throw badInput(`the exported run is damaged at ${toDotPath(issue.path)}: ${issue.message}`);
  const file = json as RunFile;
  return blamingTheFile(() => ({
    ...file,
    journal: file.journal.map((entry) => upgradedEntry(entry, file.commandVersion)),
  }));
}

export const journalOfRunFile = (text: string): JournalEntry[] => readRunFile(text).journal;

/** Computes an exported run again, as far as the first hash that its own physics version does not repeat. */
export function replayRunFile(text: string): ReplayResult {
  const { origin, journal, physicsVersion } = readRunFile(text);
  const checkpoints = new Map(journal.flatMap(({ stretch }, index) => (stretch ? [[index, () => stretch]] : [])));
  const result: Omit<ReplayResult, 'time' | 'stateHash'> = { checkedCount: 0 };
  return blamingTheFile(() => {
    const onEntry = (index: number, { world }: Simulation): void => {
      const recorded = journal[index].stateHash;
      if (recorded === undefined) return;
      const computed = hashOf(world);
      if (computed === recorded) result.checkedCount++;
      else if (!replay.isInOtherPhysics) result.mismatch = { index, time: secondsOf(world.now), recorded, computed };
    };
    const replay = new Retrace(
      { origin: { physicsVersion, snapshot: origin }, entries: journal, checkpoints },
      { onEntry },
    );
    while (replay.entryCount < journal.length && !result.mismatch) replay.step(NEVER);
    const { now, world } = replay.simulation;
    const { firstDifference: difference } = replay;
    if (difference) Object.assign(result, { difference, unverifiable: differenceWarning(difference).text });
    return { time: secondsOf(now), stateHash: hashOf(world), ...result };
  });
}

function blamingTheFile<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unfollowable) throw error;
    if (error instanceof FromNewerRelease) throw badInput(error.message);
    throw badInput(`the exported run is damaged: ${messageOf(error)}`);
  }
}

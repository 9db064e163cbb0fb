import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { hasCode } from '../../core/basics/errors.js';
import { PRIVATE_FILE } from '../../cluster/common/file-modes.js';
import type { StoredSimulation } from '../../cluster/store/recovery/backups.js';
import { sizeOf, storePathOf } from '../../cluster/store/store-files.js';
import { JSON_HELP } from '../args/typed-parameters.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { loadSettings, remoteMaster } from '../connect-to-master.js';
import { failingToWrite, printLines } from '../output/file-or-stdout.js';
import { countOf } from '../../lab/text-tables.js';
import { fileAt, withDraft } from '../output/atomic-file.js';
import { address } from '../args/value-parsers.js';
import { repairStore, type RepairResult } from './store-repair.js';

interface Options {
  json?: boolean;
  server?: string;
}

// The actions import what they need, so that other commands do not wait for SQLite to load.
export function addStoreCommands(program: Command): void {
  program
    .command('backup')
    .description('write all durable simulations and tokens to one file, whether or not the master runs')
    .argument('<file>', 'the file to write; it may replace an earlier backup only')
    .option('--server <host:port>', 'the master (default: PENDULUM_SERVER, or else this host)', address)
    .option('--json', JSON_HELP)
    .action(async (file: string, options: Options) => {
      const simulations = await backUp(resolve(file), options.server);
      if (simulations.some(({ damage }) => damage)) process.exitCode = EXIT_FAILURE;
      const sizeBytes = sizeOf(file) ?? 0;
      const result = { file, sizeBytes, simulations };
      await report(result, options, [`Wrote ${countOf(sizeBytes, 'byte')} to ${file}.`]);
    });

  program
    .command('restore-backup')
    .description("check a backup and make it this host's store, while the master is stopped; the old one is kept")
    .argument('<file>', 'a file that `backup` wrote')
    .option('--json', JSON_HELP)
    .action(async (file: string, options: Options) => {
      const result = await repairStore({ path: storePathOf(await loadSettings()), backup: resolve(file) });
      await report(result, options, [`Restored ${file}.`]);
    });

  program
    .command('salvage')
    .description(
      "go on with what is whole in this host's damaged store, while the master is stopped; the old one is kept",
    )
    .option('--json', JSON_HELP)
    .action(async (options: Options) => {
      const result = await repairStore({ path: storePathOf(await loadSettings()) });
      const verdict = result.setAsideIn ? 'Made a new store of what was whole.' : 'The store is whole.';
      await report(result, options, [...(result.losses ?? []), verdict]);
    });
}

async function backUp(file: string, server: string | undefined): Promise<StoredSimulation[]> {
  const { copyIdleStore, finishBackup, requireReplaceable } = await import('../../cluster/store/recovery/backups.js');
  const settings = await loadSettings();
  const path = storePathOf(settings);
  const master = remoteMaster(server);
  async function* pieces(): AsyncIterable<Uint8Array> {
    for await (const { data } of master.watch('Backup', {}, new AbortController().signal)) yield data;
  }
  try {
    const place = await fileAt(file);
    requireReplaceable(place.path);
    return await withDraft(place, async (draft) => {
      await writeFile(draft, pieces(), { mode: PRIVATE_FILE }).catch(async (error: unknown) => {
        const isAway = hasCode(error, 'UNAVAILABLE');
        if (!isAway || server !== undefined || !settings.runs.master || sizeOf(path) === undefined) throw error;
        await writeFile(draft, '');
        copyIdleStore(path, draft);
      });
      // The copy holds up a signal, which must be heard before the earlier backup is replaced.
      await delay(1);
      return finishBackup(draft, place.path);
    });
  } catch (error) {
    return failingToWrite(file, 'INVALID_ARGUMENT')(error);
  } finally {
    master.close();
  }
}

function report(result: RepairResult, { json }: Options, opening: string[]): Promise<void> {
  if (json) return printLines([JSON.stringify(result, null, 2)]);
  return printLines([
    ...opening,
    ...result.simulations.map(
      ({ name, time, damage }) => `  ${name}: ${damage ? `damaged (${damage})` : `at ${String(time)} s`}`,
    ),
    ...(result.setAsideIn ? [`The files that were there are now in ${result.setAsideIn}.`] : []),
  ]);
}

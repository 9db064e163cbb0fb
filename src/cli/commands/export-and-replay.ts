import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { text as textOf } from 'node:stream/consumers';
import type { Command } from 'commander';
import { readExport } from '../../cluster/client/read-master-pages.js';
import type { ReplayResult } from '../../cluster/coordinator/history/export-format.js';
import { badInput, messageOf, PendulumError } from '../../core/basics/errors.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { addQuery } from './define-master-command.js';
import { argument, JSON_HELP } from '../args/typed-parameters.js';
import { failingToWrite } from '../output/file-or-stdout.js';
import { countOf } from '../../lab/text-tables.js';
import { fileAt, replaceFile } from '../output/atomic-file.js';

export function addRunFileCommands(program: Command): void {
  addQuery(program, {
    name: 'export',
    description: 'write the retained run as one file, for `replay`',
    parameters: { file: argument('the file to write; it may replace an earlier export only', String) },
    call: async (master, { file, simulation }) => {
      const fail = failingToWrite(file, 'INVALID_ARGUMENT');
      const place = await fileAt(file).catch(fail);
      await requireNoOtherFile(file);
      const bytes = await readExport(master, simulation);
      await replaceFile(place, (draft) => draft.writeFile(bytes)).catch(fail);
      return { file, sizeBytes: bytes.length };
    },
    format: ({ file, sizeBytes }) => [`Wrote ${countOf(sizeBytes, 'byte')} to ${file}.`],
  });

  program
    .command('replay')
    .description('compute an exported run again, with no cluster; exits 1 unless its hashes are verified')
    .argument('<file>', 'a file that `export` wrote')
    .option('--json', JSON_HELP)
    .action(async (file: string, { json }: { json?: boolean }) => {
      const result = await replay(file);
      const verified = !result.mismatch && result.unverifiable === undefined;
      console.log(json ? JSON.stringify({ verified, ...result }, null, 2) : describeReplay(result));
      if (!verified) process.exitCode = EXIT_FAILURE;
    });
}

/** `export scenario.yaml` is an easy slip, and must not cost the scenario. */
async function requireNoOtherFile(path: string): Promise<void> {
  const start = await textOf(createReadStream(path, { end: 100 })).catch(() => '');
  if (start !== '' && !start.includes('"pendulum-run"'))
    throw badInput(`${path} exists and is not an export; name another file`);
}

async function replay(path: string): Promise<ReplayResult> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    throw badInput(`${path}: cannot read the file (${messageOf(error)})`);
  });
  const { replayRunFile } = await import('../../cluster/coordinator/history/export-format.js');
  try {
    return replayRunFile(text);
  } catch (error) {
    throw error instanceof PendulumError ? new PendulumError(error.code, `${path}: ${error.message}`) : error;
  }
}

function describeReplay({ time, stateHash, checkedCount, mismatch, unverifiable }: ReplayResult): string {
  if (mismatch) {
    return (
      `The first hash that differs is at ${mismatch.time} s, in journal[${mismatch.index}]: ` +
      `recorded ${mismatch.recorded}, computed ${mismatch.computed}. Hashes that held before it: ${checkedCount}.`
    );
  }
  const verdict =
    unverifiable === undefined ? `All its hashes hold (${checkedCount})` : `Cannot verify: ${unverifiable}`;
  return `Replayed to ${time} s. ${verdict}.\nState hash: ${stateHash}`;
}

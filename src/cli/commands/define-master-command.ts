// What all commands that talk to the master share: their common options, the connection and the printing.
import type { Command } from 'commander';
import { reportingLongWaits } from '../../cluster/client/report-long-waits.js';
import type { MasterApi } from '../../cluster/coordinator/api-types.js';
import { remoteMaster, warnOfLongWait } from '../connect-to-master.js';
import { printLines } from '../output/file-or-stdout.js';
import { holdLines } from '../output/format-reports.js';
import { addParameters, flag, JSON_HELP, option, type ParametersOf } from '../args/typed-parameters.js';
import { address, wholeFrom } from '../args/value-parsers.js';

interface Definition<Values, Result> {
  name: string;
  description: string;
  /** It runs when its parent is given no subcommand. */
  isDefault?: boolean;
  parameters: ParametersOf<Values>;
  /** The lines to print, unless --json prints the result itself. */
  format: (result: Result) => string[] | Promise<string[]>;
}

type Request<Values> = Values & { simulation?: string };

interface CallDefinition<Values, Result> extends Definition<Values, Result> {
  call: (master: MasterApi, request: Request<Values>) => Promise<Result>;
  exitCode?: (result: Result) => number;
}

interface WatchDefinition<Values, Result> extends Definition<Values, Result> {
  watch: (master: MasterApi, request: Request<Values>, signal: AbortSignal) => AsyncIterable<Result>;
}

const SIMULATION = option('name', 'the simulation (default: "default")', String);
const REQUEST_ID = option('id', 'a retry with the same id acts once', String);

/** A command that only reads. */
export function addQuery<Values, Result>(parent: Command, definition: CallDefinition<Values, Result>): void {
  addCommand(parent, definition, async (master, request, isJson) => {
    const result = await definition.call(master, request);
    process.exitCode = definition.exitCode?.(result);
    await printLines(isJson ? [JSON.stringify(result, null, 2)] : await definition.format(result));
  });
}

/** A command that changes something. It takes --request-id, and says so if the interlock keeps it waiting or a hold stands. */
export function addChange<Values, Result>(
  parent: Command,
  definition: Omit<CallDefinition<Values, Result>, 'call'> & {
    call: (master: MasterApi, request: Request<Values> & { requestId?: string }) => Promise<Result>;
  },
): void {
  addQuery<Values, Result>(parent, {
    ...definition,
    parameters: { ...definition.parameters, requestId: REQUEST_ID },
    call: (master, request) =>
      reportingLongWaits(master, request.simulation, warnOfLongWait, () => definition.call(master, request)),
    format: async (result) => [...(await definition.format(result)), ...holdLines(result as object)],
  });
}

/** A command that prints a stream, with --json a message a line, until it is interrupted or nobody reads. */
export function addWatch<Values, Result>(parent: Command, definition: WatchDefinition<Values, Result>): void {
  const command = addCommand(parent, definition, async (master, request, isJson) => {
    let { count = Infinity } = readOwn();
    for await (const message of definition.watch(master, request, new AbortController().signal)) {
      await printLines(isJson ? [JSON.stringify(message)] : await definition.format(message));
      if (--count === 0) return;
    }
  });
  const readOwn = addParameters(command, { count: option('n', 'end after this many messages', wholeFrom(1)) });
}

function addCommand<Values, Result>(
  parent: Command,
  { name, description, isDefault, parameters }: Definition<Values, Result>,
  act: (master: MasterApi, request: Request<Values>, isJson: boolean) => Promise<void>,
): Command {
  const command = parent.command(name, { isDefault }).description(description);
  const readValues = addParameters(command, parameters);
  const readCommon = addParameters(command, {
    simulation: SIMULATION,
    server: option(
      'host:port',
      'the master (default: PENDULUM_SERVER, or else PENDULUM_HOST and PENDULUM_PORT)',
      address,
    ),
    json: flag(JSON_HELP),
  });
  return command.action(async () => {
    const { simulation, server, json = false } = readCommon();
    const master = remoteMaster(server);
    try {
      await act(master, { ...readValues(), simulation }, json);
    } finally {
      master.close();
    }
  });
}

import type { Command } from 'commander';
import type { BlowRecord, DrillReport, FaultRecord } from '../../rig/drill/report.js';
import { badInput } from '../../core/basics/errors.js';
import { BROKER_URL_ALLOWED, brokerUrl } from '../../cluster/supervisor/settings/broker-url.js';
import { readScenarioFile } from '../args/scenario-arguments.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { interruptionOf } from '../ending-signals.js';
import { inProcessMaster } from '../connect-to-master.js';
import { alignColumns, countOf } from '../../lab/text-tables.js';
import { whole, wholeFrom } from '../args/value-parsers.js';

interface Options {
  faults: number;
  seed: number;
  broker?: string;
  json?: boolean;
}

const MAX_FAULTS = 10_000;

export function addDrillCommand(program: Command): void {
  program
    .command('drill')
    .description('kill and freeze the daemons of a scratch cluster; exits 1 if that changes the result or loses a stop')
    .argument('[file]', 'a scenario, in JSON or YAML (default: colliding bobs, and a mechanism)')
    .option('--faults <n>', 'how many', wholeFrom(1, MAX_FAULTS), 20)
    .option('--seed <n>', 'decides the commands and the faults', whole, 1)
    .option('--broker <url>', 'an outside broker to use, such as a Mosquitto; it is not struck')
    .option('--json', 'print the report as JSON')
    .action(async (file: string | undefined, { faults: faultCount, seed, broker, json }: Options) => {
      // Not by commander, whose message would quote a password.
      const url = brokerUrl.safeParse(broker).data;
      if (broker !== undefined && url === undefined) throw badInput(`--broker must be ${BROKER_URL_ALLOWED}`);
      const scenario = file === undefined ? undefined : await readScenarioFile(file);
      const { runDrill } = await import('../../rig/drill/drill.js');
      const referenceMaster = await inProcessMaster();
      const report = await runDrill({
        scenario,
        faultCount,
        seed,
        brokerUrl: url,
        referenceMaster,
        signal: interruptionOf('the drill', { isCleaningVital: true }),
        onFault: (fault, number) => console.error(`${number}/${faultCount} ${describeFault(fault)}`),
      }).finally(() => referenceMaster.close());
      console.log(json ? JSON.stringify(report, null, 2) : reportLines(report).join('\n'));
      if (!report.passed) process.exitCode = EXIT_FAILURE;
    });
}

function describeBlow({ action, appName, frozenMs = 0 }: BlowRecord): string {
  return { kill: `killed ${appName}`, freeze: `froze ${appName} for ${frozenMs} ms`, restart: `restarted ${appName}` }[
    action
  ];
}

function describeFault(fault: FaultRecord): string {
  const { overlap, moment, recoveryMs } = fault;
  const deeds = (overlap ? [fault, overlap] : [fault]).map(describeBlow).join(' and ');
  return `${deeds} (${moment}); healthy ${recoveryMs} ms later`;
}

function reportLines(report: DrillReport): string[] {
  const { seed, faults, commandCount, retryCount, stops, expected, failures, evidence } = report;
  const overlapCount = faults.filter(({ overlap }) => overlap).length;
  const moments = Object.entries(report.faultsByMoment).map(([moment, count]) => `${count} ${moment}`);
  return [
    `Seed ${seed}: ${countOf(faults.length, 'fault')} (${moments.join(', ')}), of which ${overlapCount} had a second during them.`,
    `${countOf(commandCount, 'command')} acknowledged, with ${countOf(retryCount, 'repeated call')}.`,
    `${stops.heldCount} of ${countOf(stops.acknowledgedCount, 'acknowledged emergency stop')} held, and ${countOf(stops.abandonedCount, 'simulation')} went in mid-stop.`,
    ...alignColumns([
      ['FAULT', 'COUNT', 'MEDIAN RECOVERY (ms)', 'WORST (ms)'],
      ...report.recoveries.map((row) => [`${row.action} ${row.role}`, row.count, row.medianMs, row.worstMs]),
    ]),
    `Undisturbed: ${expected.stateHash} at ${expected.time} s, after ${countOf(expected.collisionCount, 'collision')}.`,
    `Disturbed:   ${report.stateHash ?? 'did not get there'}`,
    ...failures.map(({ kind, message }) => `Failure (${kind}): ${message}`),
    ...(evidence === undefined ? [] : [`The logs and the store are kept in ${evidence}.`]),
    report.passed
      ? 'Passed: the hash matches, nothing hung, no command was lost or doubled, and every acknowledged stop held until its release and a start.'
      : 'Failed.',
  ];
}

import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CheckBroker } from '../../rig/device-check/io-interfaces.js';
import { badInput } from '../../core/basics/errors.js';
import { systemClock } from '../../cluster/rpc/system-clock.js';
import { name as participantName } from '../../core/scenario/schema-from-field-table.js';
import { MAX_PORT } from '../../cluster/supervisor/settings/addresses.js';
import { brokerLogin } from '../../cluster/supervisor/settings/broker-login.js';
import { BROKER_URL_ALLOWED, brokerUrl } from '../../cluster/supervisor/settings/broker-url.js';
import { readCredentials, readServerSecrets } from '../../cluster/supervisor/settings/secrets.js';
import { readSettings, type Settings } from '../../cluster/supervisor/settings/settings.js';
import { positiveSeconds, seconds, wholeFrom } from '../args/value-parsers.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { interruptionOf } from '../ending-signals.js';
import { printLines, requireWritable, STANDARD_OUTPUT, writeOutput } from '../output/file-or-stdout.js';
import { junitSuiteOf, reportLines } from './report.js';

interface Options {
  port?: number;
  broker?: string;
  prefix?: string;
  ackTimeout: number;
  hold: number;
  wait: number;
  junit?: string;
  json?: boolean;
}

export function addCheckDeviceCommand(program: Command): void {
  const port = new Option(
    '--port <port>',
    'be the broker, on this port; MQTT 3.1.1 only (default: PENDULUM_MQTT_PORT, or 1883)',
  );
  program
    .command('check-device')
    .description("play the master's part against an MQTT device, with no cluster; exits 1 if a check fails")
    .argument('<name>', 'the name under which the device acks', deviceName)
    .addOption(port.argParser(wholeFrom(1, MAX_PORT)).conflicts('broker'))
    .option('--broker <url>', 'use this broker instead, such as Mosquitto for an MQTT 5 device')
    .option('--prefix <prefix>', 'what the topics begin with (default: PENDULUM_NAME, or "pendulum")', topicPrefix)
    .option('--ack-timeout <time>', 'how long an ack may take, in s', positiveSeconds, 3)
    .option('--hold <time>', 'how long the longest stop is held, in s', holdSeconds, 5)
    .option('--wait <time>', 'how long the device may take to connect, in s', positiveSeconds, 30)
    .option('--junit <file>', 'write the verdicts as JUnit XML')
    .option('--json', 'print the report as JSON')
    .action(check);
}

async function check(name: string, options: Options): Promise<void> {
  const { junit, json, ackTimeout, hold, wait } = options;
  if (json && junit === STANDARD_OUTPUT) throw badInput('--json and --junit cannot both use standard output');
  const settings = readSettings();
  const broker = await brokerFor(options, settings);
  if (junit !== undefined) await requireWritable(junit);
  const { checkDevice } = await import('../../rig/device-check/check-device.js');
  const { junitXml } = await import('../output/junit.js');
  const prefix = options.prefix ?? settings.name;
  const report = await checkDevice(
    { name, prefix, ackTimeoutMs: 1000 * ackTimeout, holdMs: 1000 * hold, waitMs: 1000 * wait },
    { broker, clock: systemClock, signal: interruptionOf('the check'), onProgress: (line) => console.error(line) },
  );
  if (!report.passed) process.exitCode = EXIT_FAILURE;
  if (junit !== undefined) await writeOutput(junit, junitXml(junitSuiteOf(report)));
  if (junit !== STANDARD_OUTPUT) await printLines(json ? [JSON.stringify(report, null, 2)] : reportLines(report));
}

async function brokerFor({ broker: givenUrl, port }: Options, settings: Settings): Promise<CheckBroker> {
  if (givenUrl === undefined) {
    const { OwnBroker } = await import('../../rig/device-check/brokers/own-broker.js');
    return new OwnBroker(settings.host, port ?? settings.mqttPort, readServerSecrets(settings, ['broker']));
  }
  // Not by commander, whose message would quote a password.
  const url = brokerUrl.safeParse(givenUrl).data;
  if (url === undefined) throw badInput(`--broker must be ${BROKER_URL_ALLOWED}`);
  const { OutsideBroker } = await import('../../rig/device-check/brokers/outside-broker.js');
  const usesEmbeddedBroker = settings.usesEmbeddedBroker && url === settings.mqttUrl;
  return new OutsideBroker(
    url,
    brokerLogin({ ...settings, mqttUrl: url, usesEmbeddedBroker }, readCredentials(settings)),
  );
}

function deviceName(text: string): string {
  if (participantName.safeParse(text).success) return text;
  throw new InvalidArgumentError('It must have 1 to 64 characters, and no control character.');
}

function topicPrefix(text: string): string {
  if (/^(?!\$)[^+#\p{Cc}]{1,200}(?<!\/)$/u.test(text)) return text;
  throw new InvalidArgumentError(
    'It must be the start of a topic, such as pendulum/sim/lab: up to 200 characters, with no "+", "#", leading "$" or closing "/".',
  );
}

function holdSeconds(text: string): number {
  const value = seconds(text);
  if (value >= 1) return value;
  throw new InvalidArgumentError('It must be at least 1 s.');
}

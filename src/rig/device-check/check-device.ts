// Plays the master's part against one device. The trials say what is sent, and the observer judges what comes back.
import type { Clock } from '../../cluster/coordinator/io-interfaces.js';
import { availabilityTopicOf } from '../../cluster/interlock/messages.js';
import { refusal } from '../../core/basics/errors.js';
import { readStatus } from './payloads.js';
import type { BrokerListener, CheckBroker, CheckOptions, Incoming } from './io-interfaces.js';
import { StandIn, Unanswered } from './scripted-master.js';
import { awaitDevice } from './trials/wait-for-device.js';
import { tryLongStopAndRepeats, tryOlderRestarts, tryOthersMessages } from './trials/commands.js';
import { tryMalformedMessages } from './trials/malformed.js';
import { tryReconnections } from './trials/reconnection.js';
import { NEED_STATE, type Verdict } from './verdicts.js';

/** Time for an outside broker to hand over what it has retained. */
const LISTEN_FIRST_MS = 1000;

export interface DeviceReport {
  device: string;
  broker: string;
  prefix: string;
  /** No check failed. */
  passed: boolean;
  seconds: number;
  slowestAckMs?: number;
  checks: Verdict[];
}

export interface Surroundings {
  broker: CheckBroker;
  clock: Clock;
  signal: AbortSignal;
  onProgress: (line: string) => void;
}

const TRIALS = [
  ['a long stop, and repeated commands', tryLongStopAndRepeats],
  ['older restarts', tryOlderRestarts],
  ['messages that are meant for others', tryOthersMessages],
  ['malformed messages', tryMalformedMessages],
] as const;

export async function checkDevice(options: CheckOptions, surroundings: Surroundings): Promise<DeviceReport> {
  const { broker, clock, signal, onProgress } = surroundings;
  const { name, prefix } = options;
  const master = new StandIn(options, broker, clock);
  const { verdicts, waiter } = master;
  signal.throwIfAborted();
  signal.addEventListener('abort', () => waiter.abort(signal.reason as Error));
  try {
    const filters = [
      availabilityTopicOf(master.cluster),
      ...['status', 'ack/#', 'device/#'].map((end) => `${prefix}/${end}`),
    ];
    await broker.open(filters, listenerFor(master, onProgress));
    await waiter.pass(broker.cutOff ? 0 : LISTEN_FIRST_MS);
    onProgress(`Waiting for ${JSON.stringify(name)} at ${broker.url}, under the prefix ${prefix}`);
    await runTrials(master, onProgress);
    master.sendAvailability('offline');
  } finally {
    await broker.close();
  }
  const checks = verdicts.list();
  const passed = checks.every(({ outcome }) => outcome !== 'failed');
  const { slowestAckMs, transcript } = master;
  return { device: name, broker: broker.url, prefix, passed, seconds: transcript.seconds, slowestAckMs, checks };
}

async function runTrials(master: StandIn, onProgress: Surroundings['onProgress']): Promise<void> {
  try {
    await awaitDevice(master);
    for (const [subject, trial] of TRIALS) {
      onProgress(`Trying ${subject}`);
      await trial(master);
    }
    master.verdicts.complete('acks', 'unasked', 'staysStopped');
    const blindness = blindnessOf(master);
    if (blindness) master.verdicts.omit(NEED_STATE, blindness);
    if (master.broker.cutOff) onProgress('Cutting it off, to try what is retained');
    await tryReconnections(master);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
  }
}

function blindnessOf({ observer }: StandIn): string | undefined {
  const { stateTopic, hasUnreadableState, hasToldState, hasMoved } = observer;
  if (hasUnreadableState) return `A message on ${stateTopic} was neither {"moving":true} nor {"moving":false}.`;
  if (!hasToldState) return `It published no {"moving":true} or {"moving":false} on ${stateTopic}.`;
  return hasMoved ? undefined : `It never said on ${stateTopic} that it was moving, even after a restart.`;
}

function listenerFor(master: StandIn, onProgress: Surroundings['onProgress']): BrokerListener {
  const { observer, clients, transcript, waiter, options } = master;
  const mastersTopics = [availabilityTopicOf(master.cluster), `${options.prefix}/status`];
  return {
    onMessage(message) {
      if (mastersTopics.includes(message.topic)) {
        heedOtherMaster(master, message);
        return;
      }
      // What was retained may be of any age, and an outside broker hands back what the check itself has sent.
      if (message.retain || master.isEcho(message)) return;
      transcript.addMessage('received', message);
      observer.hear(message);
      waiter.notify();
    },
    onClient(event) {
      if (event.kind === 'refused' && event.reason !== clients.lastRefusal)
        onProgress(`Turned a client away: ${event.reason}`);
      transcript.addEvent(clients.hear(event));
      if (event.kind === 'subscribed') master.allowAckOfStatus();
      waiter.notify();
    },
    onLost: (error) => waiter.abort(error),
  };
}

/** The check's commands would stop and start that master's devices, and outrank its own. */
function heedOtherMaster(master: StandIn, message: Incoming): void {
  const { topic, payload, retain } = message;
  const status = readStatus(payload);
  const refuse = (fact: string) =>
    master.waiter.abort(refusal(`${fact}; give the device and --prefix another first word, or use --port`));
  if (master.isEcho(message)) return;
  if (payload === 'online' || (status && !retain))
    refuse(`a master is using the prefix ${master.options.prefix} on ${master.broker.url}, as ${topic} shows`);
  else if (status?.phase === 'stopping' || status?.phase === 'stopped')
    refuse(`${topic} says that the stop ${status.stopId} is in force, and the check would end it`);
}

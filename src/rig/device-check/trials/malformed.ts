// Anyone may publish anything on these topics. None of it has a valid stopId, so none of it is a command.
import type { Channel } from '../../../cluster/interlock/messages.js';
import { Unanswered, type Doubt, type StandIn } from '../scripted-master.js';
import { EPOCH_FIRST } from './commands.js';

/** Long enough, mostly, for the transcript to show which message a device fell over. */
const GAP_MS = 30;
/** Hosted brokers take no more than 128 KiB. */
const HUGE_BYTES = { own: 500_000, outside: 120_000 };
const ADVICE = 'Ignore whatever is not a JSON object with a stopId such as "17-4".';

function payloadsFor(channel: Channel, hugeBytes: number): (string | Uint8Array)[] {
  const fieldsWith = (value: unknown) =>
    JSON.stringify({ ...(channel === 'status' ? { phase: value } : { type: channel.split('/')[1] }), stopId: value });
  return [
    'STOP',
    fieldsWith('').slice(0, -2),
    '',
    'null',
    '1',
    '[]',
    '{}',
    ...[undefined, null, 17, [1, 2], 'soon'].map(fieldsWith),
    Uint8Array.of(0xff, 0xfe, 0x00, 0x80),
    JSON.stringify({ padding: 'x'.repeat(hugeBytes) }),
  ];
}

export async function tryMalformedMessages(master: StandIn): Promise<void> {
  const { verdicts, observer } = master;
  const doubt: Doubt = {
    id: 'malformed',
    hint: `It did until the malformed messages, so one has crashed or wedged it. ${ADVICE}`,
  };
  master.epoch++;
  if (!verdicts.hasFailed('staleAck', 'staleMove', 'unasked')) master.counter = 0;
  await master.stop({ hint: EPOCH_FIRST });
  await sendMalformed(master, ['status', 'collision/restart']);
  await master.restart(doubt);

  // To the master these are an emergency stop, which it relays. So a device that stops for them has done no harm.
  observer.asks.withdraw(true);
  await sendMalformed(master, ['status', 'collision/stop']);
  await master.stop(doubt);
  await master.hold();
  await master.restart(doubt);
  verdicts.complete('malformed');
}

function sendMalformed(master: StandIn, channels: Channel[]): Promise<void> {
  const { broker, clients, waiter, options } = master;
  const topics = channels.map((channel) => `${options.prefix}/${channel}`);
  const cause = `a malformed message on ${topics.join(' or ')}`;
  const advice = `${ADVICE} Only the master obeys an emergency stop, or a restart with no stopId.`;
  const listeners = [...clients.listening];
  const hasLeft = () => listeners.length > 0 && !listeners.some((listener) => clients.listening.has(listener));
  const suspicions = {
    onAck: { id: 'unasked', reason: `It acked ${cause}. ${advice}` },
    onMove: { id: 'malformed', reason: `It moved during a stop, on ${cause}. ${advice}` },
  } as const;
  return master.tempt(suspicions, async () => {
    for (const [index, channel] of channels.entries()) {
      for (const payload of payloadsFor(channel, broker.cutOff ? HUGE_BYTES.own : HUGE_BYTES.outside)) {
        // An empty status is how a simulation says that it is gone.
        if (channel === 'status' && payload === '' && master.observer.mark.isStopped) continue;
        // At QoS 0, or a broker would keep an emergency stop for a master that is away.
        master.send({ topic: topics[index], payload, qos: 0, retain: false });
        if (!(await waiter.until(hasLeft, GAP_MS))) continue;
        const reason = `It lost its connection just after a malformed message on ${topics[index]}: see whether it crashed. ${ADVICE}`;
        master.fail({ id: 'malformed', reason });
        throw new Unanswered();
      }
    }
  });
}

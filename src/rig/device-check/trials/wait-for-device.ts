// MQTT does not say who is there, so the check begins with a stop, repeated until the device answers.
import { REPEAT_MS } from '../../../cluster/interlock/master-interlock.js';
import { inSeconds, Unanswered, type StandIn } from '../scripted-master.js';
import { CHECK_IDS } from '../verdicts.js';

export async function awaitDevice(master: StandIn): Promise<void> {
  const { observer, clients, waiter, clock, options } = master;
  const hasCome = () => observer.hasSpoken || clients.listening.size > 0;
  const startMs = clock.monotonicMs();
  const leftMs = () => startMs + options.waitMs - clock.monotonicMs();
  master.numberStop();
  // The check's own broker retains what a latecomer needs, and tells when one has come.
  const callEveryMs = master.broker.cutOff ? Infinity : REPEAT_MS;
  do {
    master.sendAvailability('online');
    master.sendCommand();
    master.sendStatus('stopping');
  } while (!(await waiter.until(hasCome, Math.min(callEveryMs, leftMs()))) && leftMs() > 0);
  if (!hasCome()) {
    master.fail({
      id: 'acks',
      reason: `No device answered in ${inSeconds(options.waitMs)} (--wait). ${adviceOf(master)}`,
    });
    master.verdicts.omit(CHECK_IDS, 'The device never came.');
    throw new Unanswered();
  }

  // When it first heard the stop is unknown, so this ack is not timed.
  const heardSinceMs = master.broker.cutOff ? clock.monotonicMs() : startMs;
  if (!master.broker.cutOff) master.sendAvailability('online');
  const isAcked = await master.repeatUntilAcked(options.ackTimeoutMs + REPEAT_MS);
  observer.isJudging = true;
  if (!isAcked) await master.command({});
  await master.settle(master.quietMs + Math.min(options.ackTimeoutMs, clock.monotonicMs() - heardSinceMs));
  await master.confirmStop();
  await master.restart();
}

function adviceOf({ observer, clients, broker, options: { prefix, name } }: StandIn): string {
  if (observer.nearMiss) return observer.nearMiss;
  if (clients.lastRefusal) return `A client was turned away: ${clients.lastRefusal}.`;
  if (clients.hasAnyConnected) return `A client connected, but did not subscribe to ${prefix}/collision/stop.`;
  if (broker.cutOff) return `Nothing connected to ${broker.url}.`;
  return `It must be connected to ${broker.url}, subscribe to ${prefix}/collision/stop, and ack as ${JSON.stringify(name)}.`;
}

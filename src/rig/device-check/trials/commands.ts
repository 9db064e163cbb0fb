// Trials with well-formed commands. The ids are such that a device which orders them wrongly fails where that is the
// point, and can then go on.
import { MOST_PACKET_BYTES } from '../../../cluster/interlock/packet-size-limit.js';
import { wordFor } from '../judge-messages.js';
import { inSeconds, type StandIn } from '../scripted-master.js';
import { NEED_STATE } from '../verdicts.js';

const AS_NUMBERS = 'Compare stopIds as two numbers, not as text: counter 10 comes after 9.';
export const EPOCH_FIRST =
  'Compare the epoch first, which needs 64 bits, and then the counter: each new master counts from 1 again.';
const LARGEST = `A stop's whole packet can have ${MOST_PACKET_BYTES} bytes, as this one has: see that its client takes so many.`;
/** More than the acks that the device may have left unused. */
const NEIGHBOUR_ACK_COUNT = 4;

export async function tryLongStopAndRepeats(master: StandIn): Promise<void> {
  const { observer, verdicts, options } = master;
  await master.stop({ hint: LARGEST }, { isSentTwice: true });
  await master.waiter.pass(options.holdMs);
  observer.isRestless = verdicts.hasFailed('staysStopped') && (observer.isMoving === true || observer.hasMovedInStop);
  if (observer.isRestless) verdicts.omit(NEED_STATE, 'It does not stand still even in a plain stop.');
  if (verdicts.hasFailed('unasked'))
    verdicts.omit(['repeats', 'staleAck'], 'It acks unasked, so its acks prove nothing.');
  await tryRepeat(master);
  await tryRepeat(master);
  await master.restart();
  await tryRepeat(master);
  verdicts.complete('repeats');
}

async function tryRepeat(master: StandIn): Promise<void> {
  const { observer, options } = master;
  if (master.verdicts.hasFailed('repeats')) return;
  master.transcript.beginStep();
  observer.isAcked = false;
  master.sendCommand();
  if (!(await master.repeatUntilAcked(options.ackTimeoutMs))) {
    const { isStopped, stopId } = observer.mark;
    const reason = `It acked the ${wordFor(isStopped)} ${stopId}, but not its repeat in ${inSeconds(options.ackTimeoutMs)}. A repeat means that the ack was lost, and the master waits until it comes again.${isStopped ? ` ${LARGEST}` : ''}`;
    master.fail({ id: 'repeats', reason });
  }
  await master.settle();
}

export async function tryOlderRestarts(master: StandIn): Promise<void> {
  const { observer, verdicts } = master;
  const [lastStopId, lastEpoch] = [observer.mark.stopId, master.epoch];
  master.epoch++;
  master.counter = 9;
  await master.stop();
  for (const [stopId, advice] of [
    [lastStopId, 'Keep the highest stopId seen, and ignore any command below it.'],
    [`${master.epoch}-9`, AS_NUMBERS],
    [`${lastEpoch}-11`, EPOCH_FIRST],
  ]) {
    const deed = `the restart ${stopId} during the later stop ${observer.mark.stopId}. ${advice}`;
    await master.tempt(
      {
        onRestartAck: { id: 'staleAck', reason: `It acked ${deed}` },
        onMove: { id: 'staleMove', reason: `It moved on ${deed}` },
      },
      () => master.send(master.messageOf(master.commandOf({ stopId, isStopped: false }))),
    );
  }
  // A device that ignores repeats may well take this stop for one.
  if (!verdicts.hasFailed('repeats')) {
    master.counter = 98;
    master.isEmergency = true;
    await master.stop({
      hint: 'An emergency stop has no "collisions", may come during another stop, and needs an ack of its own.',
    });
    master.isEmergency = false;
  }
  await master.restart();
}

export async function tryOthersMessages(master: StandIn): Promise<void> {
  const { observer, verdicts } = master;
  if (verdicts.hasFailed('staleAck', 'staleMove')) master.epoch++;
  master.counter = 99;
  await master.stop({ hint: AS_NUMBERS });
  await tryNeighboursAcks(master);
  await tryOtherSimulation(master, observer.mark.stopId, false);
  await master.restart();
  await tryNeighboursAcks(master);
  observer.asks.withdraw(true);
  await tryOtherSimulation(master, `${master.epoch}-${master.counter + 1}`, true);
}

function tryNeighboursAcks(master: StandIn): Promise<void> {
  const { name, prefix } = master.options;
  const { stopId } = master.observer.mark;
  const advice = `Only ${prefix}/collision/stop and ${prefix}/collision/restart carry commands.`;
  return master.tempt(
    {
      onAck: { id: 'unasked', reason: `It acked after another device's ack. ${advice}` },
      onMove: { id: 'staysStopped', reason: `It moved during a stop, after another device's ack. ${advice}` },
    },
    () => {
      for (let count = 0; count < NEIGHBOUR_ACK_COUNT; count++) {
        for (const status of ['stopped', 'restarted'] as const) {
          const payload = { participant: `${name}-neighbour`, status, stopId };
          master.send(master.messageOf({ channel: `ack/${status}`, payload }));
        }
      }
    },
  );
}

function tryOtherSimulation(master: StandIn, stopId: string, isStopped: boolean): Promise<void> {
  const otherPrefix = `${master.cluster}/sim/check-device-other`;
  const deed = `another simulation's ${wordFor(isStopped)}, under ${otherPrefix}. Match the whole topic, not its end.`;
  return master.tempt(
    {
      onAck: { id: 'unasked', reason: `It acked ${deed}` },
      onMove: { id: 'staysStopped', reason: `It moved during a stop, on ${deed}` },
    },
    // At QoS 0, which a broker does not keep for a master that is away.
    () => master.send({ ...master.messageOf(master.commandOf({ stopId, isStopped }), otherPrefix), qos: 0 }),
  );
}

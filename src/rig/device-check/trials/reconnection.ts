// A device is sent what is retained only when it subscribes, so these trials cut it off.
import type { Outgoing } from '../io-interfaces.js';
import { inSeconds, Unanswered, type StandIn } from '../scripted-master.js';
import type { CheckId } from '../verdicts.js';

const NEED_CUT: CheckId[] = ['staleAck', 'staleMove', 'connectsStopped'];

/** Nothing obliges a device to reconnect. */
class NotBack extends Error {}

export async function tryReconnections(master: StandIn): Promise<void> {
  const { verdicts, observer, broker } = master;
  if (!broker.cutOff) {
    const reason = 'takes cutting the device off, which needs --port.';
    verdicts.omit(['staleAck', 'staleMove'], `It ignored older restarts, but trying a retained one ${reason}`);
    verdicts.omit(['connectsStopped'], `It ${reason}`);
    return;
  }
  try {
    if (observer.hasMoved && !observer.isRestless) {
      await tryMissedStop(master, 'stopping');
      await master.restart();
      await tryMissedStop(master, 'stopped');
      const reason =
        'It moved on connecting again during a stop. Stand still until the retained status says otherwise.';
      await master.tempt({ onMove: { id: 'connectsStopped', reason } }, () => reconnect(master, []));
      if (observer.isMoving) verdicts.omit(['staleMove'], 'It moves on connecting, even with no retained restart.');
    } else await master.stop();
    await tryRetainedRestart(master);
    verdicts.complete(...NEED_CUT);
    await master.restart();
  } catch (error) {
    if (!(error instanceof NotBack)) throw error;
    verdicts.omit(NEED_CUT, `It was cut off, and was not back in ${inSeconds(master.options.waitMs)} (--wait).`);
  }
}

async function tryMissedStop(master: StandIn, phase: 'stopping' | 'stopped'): Promise<void> {
  const { observer, options } = master;
  const cause = `though the retained status said "${phase}". On every connection, subscribe to ${options.prefix}/status, and stand still in the phases "stopping" and "stopped".`;
  const blame = { id: 'connectsStopped', reason: `It was moving after it had connected, ${cause}` } as const;
  master.transcript.beginStep();
  master.numberStop();
  // It may stop while it is cut off, when it cannot say so.
  observer.isMoving = undefined;
  await reconnect(master, [master.statusOf(phase)]);
  observer.suspicions = { onMove: blame };
  const hasStopped = await master.waiter.until(() => observer.isMoving === false, options.ackTimeoutMs);
  observer.mustStand ||= hasStopped;
  await master.waiter.pass(master.quietMs);
  observer.suspicions = {};
  const { isMoving } = observer as { isMoving?: boolean };
  if (isMoving) master.fail(blame);
  // If it has acked and yet not stopped, only a new stop can move it.
  if (!hasStopped) master.numberStop();
  if (!observer.isAcked) await master.command({});
  await master.confirmStop();
  if (hasStopped) return;
  if ((observer.isMoving as boolean | undefined) === undefined)
    master.verdicts.omit(
      ['connectsStopped'],
      'It did not say whether it was moving. Publish the state on connecting too.',
    );
  else master.fail({ ...blame, reason: `It stopped only for a live command, ${cause}` });
}

/** The restart has the stop's own id, so only its retain flag gives it away. */
function tryRetainedRestart(master: StandIn): Promise<void> {
  const restart = master.messageOf(master.commandOf({ ...master.observer.mark, isStopped: false }));
  const deed = 'a retained restart, which it got on connecting. Ignore any command whose retain flag is set.';
  return master.tempt(
    {
      onRestartAck: { id: 'staleAck', reason: `It acked ${deed}` },
      onMove: { id: 'staleMove', reason: `It moved on ${deed}` },
    },
    () => reconnect(master, [{ ...restart, retain: true }]),
  );
}

async function reconnect(master: StandIn, retained: Outgoing[]): Promise<void> {
  const { clients, transcript, options } = master;
  const listenerCount = Math.max(1, clients.listening.size);
  transcript.addEvent('cut the device off');
  for (const message of retained) transcript.addMessage('sent', message);
  await master.broker.cutOff?.(retained);
  if (await master.waiter.until(() => clients.listening.size >= listenerCount, options.waitMs)) return;
  if (clients.listening.size > 0 || clients.connected.size === 0) throw new NotBack();
  const reason =
    'It connected again after it was cut off, but did not subscribe, so it hears no stop. The embedded broker keeps no session: subscribe on every connection.';
  master.fail({ id: 'acks', reason });
  throw new Unanswered();
}

import { compareMarks } from '../../src/interlock/messages.js';

const [STOP, RELEASE] = ['stop', 'restart'].map((type) => `pendulum/collision/${type}`);
const SPELLINGS = ['{}', 'STOP', 'true', '{"stopId":1}', '{}\0'];
const LOOK_EVERY_MS = 50;

/** Sends emergency stops whatever else is broken, and holds the cluster to each that the broker acknowledged. */
export class StopButton {
  isDown = false;

  constructor(
    private readonly cluster,
    private readonly client,
    private readonly random,
  ) {}

  async pressAndRelease() {
    const { cluster, client, random } = this;
    if (this.isDown || !cluster.broker.press(STOP, random.pick(SPELLINGS))) return;
    this.isDown = true;
    this.countPress();
    let endingCount = this.endingCount();
    // A release that a newer stop follows at once is stale by the time that a master hears it again.
    if (random() < 0.4) {
      await client.sleep(10 ** random.between(-1, 3));
      if (cluster.broker.press(RELEASE) && cluster.broker.press(STOP)) {
        cluster.trace.count('stale releases');
        endingCount = this.endingCount();
      }
    }
    await this.watchHold(10 ** random.between(1, 3.7), endingCount);
    while (!cluster.broker.press(RELEASE)) await client.sleep(LOOK_EVERY_MS);
    this.isDown = false;
  }

  /** As of a press. A command that ends any stop, and is under way or comes later, may rightly end this one. */
  private endingCount() {
    return this.client.isEndingStops ? -1 : this.client.stopEndingCount;
  }

  private countPress() {
    const { trace, master } = this.cluster;
    trace.count('emergency stops');
    if (!master.process.isAlive) trace.count('emergency stops with no master');
    else if (!master.process.isRunning) trace.count('emergency stops with a frozen master');
  }

  /** Once the broker has let go of the stop, every master must hold it, and no time may pass. */
  private async watchHold(holdMs, endingCount) {
    const { cluster, client } = this;
    let heldAtSeconds;
    for (let leftMs = holdMs; leftMs > 0; await client.sleep(LOOK_EVERY_MS)) {
      if (client.stopEndingCount !== endingCount) return;
      if (!cluster.master.process.isRunning || cluster.broker.keptNotes.has('pendulum/default')) continue;
      const { time, waitingFor } = (await cluster.state()) ?? {};
      if (!waitingFor || client.stopEndingCount !== endingCount) continue;
      if (heldAtSeconds === undefined) cluster.trace.count('holds seen');
      heldAtSeconds ??= time;
      leftMs -= LOOK_EVERY_MS;
      if (waitingFor.includes('emergency release') && time <= heldAtSeconds) continue;
      cluster.violations.push(`an acknowledged emergency stop does not hold at ${time} s`);
      return;
    }
  }
}

/** By the prefix of their topics: the simulations whose devices were last told to stop. */
export function leftStopped(published) {
  const marks = new Map();
  for (const { topic, payload } of published) {
    const [, prefix, type] = /^(.*)\/collision\/(stop|restart)$/.exec(topic) ?? [];
    const mark = prefix && { stopId: JSON.parse(payload).stopId, isStopped: type === 'stop' };
    if (mark && (!marks.has(prefix) || compareMarks(mark, marks.get(prefix)) > 0)) marks.set(prefix, mark);
  }
  return [...marks].flatMap(([prefix, { isStopped }]) => (isStopped ? prefix : []));
}

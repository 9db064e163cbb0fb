import { compareMarks, topicOf } from '../../src/cluster/interlock/messages.js';

const SPELLINGS = ['{}', 'STOP', 'true', '{"stopId":1}', '{}\0', '{"source":"door"}'];
const LOOK_EVERY_MS = 50;

/** Sends emergency stops whatever else is broken, and holds the cluster to each that the broker acknowledged. */
export class StopButton {
  isDown = false;
  private releasedStopId = '1-1';

  constructor(
    private readonly cluster,
    private readonly client,
    private readonly random,
  ) {}

  async pressAndRelease() {
    const { cluster, client, random } = this;
    if (this.isDown || !this.send('default', 'collision/stop', random.pick(SPELLINGS))) return;
    this.isDown = true;
    this.countPress();
    // A release that a newer stop follows at once is stale by the time that a master hears it, and so is its restart.
    if (random() < 0.4) {
      await client.sleep(10 ** random.between(-1, 3));
      const stopId = this.holdOf('default')?.stopId ?? this.releasedStopId;
      if (this.release('default', stopId) && this.send('default', 'collision/stop', '{}')) {
        this.release('default', stopId);
        this.restart('default');
        cluster.trace.count('stale releases');
      }
    }
    await this.watchHold(10 ** random.between(1, 3.7));
    await this.letGo('default');
    this.isDown = false;
  }

  /** Releases and restarts, as often as it takes: a stop that is handed over twice has a new id. */
  async letGo(simulation) {
    const { cluster, client, random } = this;
    for (; ; await client.sleep(10 ** random.between(1, 2.7))) {
      if (!this.hasReachedMaster(simulation)) continue;
      const hold = this.holdOf(simulation);
      if (!hold) return;
      if (hold.emergency === 'released') this.restart(simulation);
      // Only the worker knows whether a collision's stop has overtaken the one that was noted.
      else if (simulation !== 'default') this.release(simulation, hold.stopId);
      else if ((await cluster.state())?.lastStop?.stopId === hold.stopId) this.release(simulation, hold.stopId);
    }
  }

  private send(simulation, channel, payload) {
    return this.cluster.broker.press(topicOf('pendulum', simulation, channel), payload);
  }

  private release(simulation, stopId) {
    this.releasedStopId = stopId;
    this.cluster.restarts.noteRelease(simulation, stopId);
    return this.send(simulation, 'emergency/release', JSON.stringify({ stopId }));
  }

  private restart(simulation) {
    this.cluster.restarts.noteStart(simulation)();
    this.send(simulation, 'collision/restart', '{}');
  }

  private holdOf(simulation) {
    const { process, coordinator } = this.cluster.master;
    return process.isRunning ? coordinator.parts.holds.holdOf(simulation) : undefined;
  }

  private hasReachedMaster(simulation) {
    const { master, broker } = this.cluster;
    return master.process.isRunning && !broker.keptNotes.has(`pendulum/${simulation}`);
  }

  private countPress() {
    const { trace, master } = this.cluster;
    trace.count('emergency stops');
    if (!master.process.isAlive) trace.count('emergency stops with no master');
    else if (!master.process.isRunning) trace.count('emergency stops with a frozen master');
  }

  /** Once the broker has let go of the stop, every master must hold it whatever is called, and no time may pass. */
  private async watchHold(holdMs) {
    const { cluster, client } = this;
    let [heldAtSeconds, jumpCount] = [undefined, client.jumpCount];
    for (let leftMs = holdMs; leftMs > 0; await client.sleep(LOOK_EVERY_MS)) {
      if (!this.hasReachedMaster('default')) continue;
      const { time, emergency, phase } = (await cluster.state()) ?? {};
      if (!phase) continue;
      if (heldAtSeconds === undefined) cluster.trace.count('holds seen');
      // A checkpoint may lie ahead.
      if (client.isJumping || client.jumpCount !== jumpCount) [heldAtSeconds, jumpCount] = [time, client.jumpCount];
      heldAtSeconds ??= time;
      leftMs -= LOOK_EVERY_MS;
      if (emergency === 'held' && time <= heldAtSeconds) continue;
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

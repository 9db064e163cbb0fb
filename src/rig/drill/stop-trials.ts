// Puts the interlock to the test while a fault lasts, and judges it once the cluster is whole again.
import { setTimeout as delay } from 'node:timers/promises';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import type { DrillClient } from './drill-client.js';
import type { DrillDevice } from './mqtt-device.js';
import { Hang, keepTrying } from './retry-calls.js';
import type { Abandonment, Press } from './seeded-plan.js';
import type { Failure } from './compare-runs.js';

/** On a healthy cluster, a stop or a restart that has not come by then never will. */
const MOST_EFFECT_MS = 10_000;
const STILLNESS_MS = 150;

/** Judges what was begun during a fault. */
export type Verdict = () => Promise<Failure[]>;

export class StopTrials {
  acknowledgedCount = 0;
  heldCount = 0;
  abandonedCount = 0;
  private releasedStopId = '1-1';

  constructor(
    private readonly client: DrillClient,
    private readonly device: Pick<DrillDevice, 'send' | 'isStopped'>,
    private readonly signal: AbortSignal,
    private readonly mostEffectMs = MOST_EFFECT_MS,
  ) {}

  async press({ afterMs, payload, hasStaleRelease }: Press): Promise<Verdict> {
    const { device, signal } = this;
    await delay(afterMs, undefined, { signal });
    await device.send('stop', payload);
    // As a client that was offline would, with what it had queued for the stop before.
    if (hasStaleRelease) {
      await this.release(DEFAULT_SIMULATION, this.releasedStopId);
      await this.restart(DEFAULT_SIMULATION);
    }
    this.acknowledgedCount++;
    return async () => {
      if (!(await this.doesHold()))
        return [
          { kind: 'lost-stop', message: `the acknowledged emergency stop ${JSON.stringify(payload)} did not hold` },
        ];
      this.heldCount++;
      return this.letGo(DEFAULT_SIMULATION);
    };
  }

  /** Makes another simulation and stops it. Resolves to what deletes it, which a killed master may have done already. */
  async prepareToAbandon({ isDurable }: Abandonment): Promise<() => Promise<Verdict>> {
    const { client, device, signal } = this;
    const simulation = `abandoned-${++this.abandonedCount}`;
    await client.create(simulation, isDurable);
    await device.send('stop', '{}', simulation);
    await keepTrying(
      `the stop of ${simulation}`,
      () => Promise.resolve(device.isStopped(simulation) || undefined),
      signal,
    );
    return async () => {
      await client.delete(simulation);
      return async () =>
        (await client.holdOf(simulation))?.emergency === 'held'
          ? this.letGo(simulation)
          : [{ kind: 'lost-stop', message: `the hold of ${simulation} went with it` }];
    };
  }

  /** As often as it takes, since a stop that a broker hands over twice has a new id. */
  private async letGo(simulation: string): Promise<Failure[]> {
    const { client, device } = this;
    let stopId: string | undefined;
    const isOver = await this.comesTrue(async () => {
      const hold = await client.holdOf(simulation);
      if (!hold) return simulation === DEFAULT_SIMULATION || !device.isStopped(simulation);
      if (hold.stopId === stopId && hold.emergency === 'released') await this.restart(simulation);
      else {
        await this.release(simulation, (stopId = hold.stopId));
        // Time for a release that starts something to show it.
        await delay(STILLNESS_MS);
      }
      return false;
    });
    return isOver ? [] : [{ kind: 'lost-stop', message: `a release and a restart did not restart ${simulation}` }];
  }

  private release(simulation: string, stopId: string): Promise<void> {
    this.releasedStopId = stopId;
    this.client.restarts.noteRelease(simulation, stopId);
    return this.device.send('release', JSON.stringify({ stopId }), simulation);
  }

  private restart(simulation: string): Promise<void> {
    return this.device.send('restart', '{}', simulation).finally(this.client.restarts.noteStart(simulation));
  }

  private async look(): Promise<{ time: number; isHeld: boolean }> {
    const { time, emergency } = await this.client.state();
    return { time, isHeld: emergency === 'held' };
  }

  private async doesHold(): Promise<boolean> {
    if (!(await this.comesTrue(async () => (await this.look()).isHeld))) return false;
    // A restart that should not count may yet be on its way.
    await delay(STILLNESS_MS);
    const before = await this.look();
    await delay(STILLNESS_MS);
    const after = await this.look();
    return before.isHeld && after.isHeld && after.time === before.time;
  }

  private async comesTrue(condition: () => Promise<boolean>): Promise<boolean> {
    try {
      return await keepTrying('it', async () => (await condition()) || undefined, this.signal, this.mostEffectMs);
    } catch (error) {
      if (error instanceof Hang) return false;
      throw error;
    }
  }
}

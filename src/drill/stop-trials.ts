// Puts the interlock to the test while a fault lasts, and judges it once the cluster is whole again.
import { setTimeout as delay } from 'node:timers/promises';
import type { DrillClient } from './drill-client.js';
import type { DrillDevice } from './drill-device.js';
import { Hang, keepTrying } from './retrying.js';
import type { Abandonment, Press } from './plan.js';
import type { Failure } from './verdicts.js';

/** On a healthy cluster, a stop or a restart that has not come by then never will. */
const MOST_EFFECT_MS = 10_000;
const STILLNESS_MS = 150;

/** Judges what was begun during a fault. */
export type Verdict = () => Promise<Failure[]>;

export class StopTrials {
  acknowledgedCount = 0;
  heldCount = 0;
  abandonedCount = 0;

  constructor(
    private readonly client: DrillClient,
    private readonly device: Pick<DrillDevice, 'send' | 'isStopped'>,
    private readonly signal: AbortSignal,
    private readonly mostEffectMs = MOST_EFFECT_MS,
  ) {}

  async press({ afterMs, payload, isAfterRelease }: Press): Promise<Verdict> {
    const { device, signal } = this;
    await delay(afterMs, undefined, { signal });
    if (isAfterRelease) for (const type of ['stop', 'restart'] as const) await device.send(type);
    await device.send('stop', payload);
    this.acknowledgedCount++;
    return async () => {
      if (!(await this.doesHold()))
        return [
          { kind: 'lost-stop', message: `the acknowledged emergency stop ${JSON.stringify(payload)} did not hold` },
        ];
      this.heldCount++;
      await device.send('restart');
      const isReleased = await this.comesTrue(async () => !(await this.look()).isHeld);
      return isReleased ? [] : [{ kind: 'lost-stop', message: 'an acknowledged release had no effect' }];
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
        (await this.comesTrue(() => Promise.resolve(!device.isStopped(simulation))))
          ? []
          : [{ kind: 'lost-stop', message: `the devices of ${simulation}, which is gone, never got their restart` }];
    };
  }

  private async look(): Promise<{ time: number; isHeld: boolean }> {
    const { time, waitingFor } = await this.client.state();
    return { time, isHeld: waitingFor.includes('emergency release') };
  }

  private async doesHold(): Promise<boolean> {
    if (!(await this.comesTrue(async () => (await this.look()).isHeld))) return false;
    // That may yet have been the stop before the release.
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

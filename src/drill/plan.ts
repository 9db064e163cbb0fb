// Everything that a drill's seed decides: the commands, and the faults among them.
import { badInput } from '../model/errors.js';
import type { Pendulum, Scenario } from '../model/scenario.js';
import type { EventInput } from '../scenario/schema.js';
import type { Role } from '../supervisor/layout.js';
import { SeededRandom } from './random.js';

export type DrillCommand =
  | { type: 'step'; seconds: number; torques: { pendulum: number; torque: number }[] }
  | { type: 'advance'; seconds: number }
  | { type: 'add-event'; event: EventInput }
  /** Runs on the paced clock, the only one on which a stop has a pause. */
  | { type: 'pace'; toSeconds: number; isStart: boolean };

export const MOMENTS = ['between-calls', 'mid-call', 'mid-interlock', 'mid-pause'] as const;
export type Moment = (typeof MOMENTS)[number];

export interface FaultKind {
  action: 'kill' | 'freeze';
  role: Role;
}

export const FAULT_KINDS = (['kill', 'freeze'] as const).flatMap((action) =>
  (['master', 'instance', 'broker'] as const).map((role): FaultKind => ({ action, role })),
);

export interface Fault extends FaultKind {
  /** Counts only if the role is an instance's. */
  instanceId: number;
  /** Counts only in a freeze. */
  frozenMs: number;
  moment: Moment;
  /** How many signs of that moment to let pass first. */
  skippedCueCount: number;
}

/** The fault waits for its moment during the commands. If none comes, it strikes after them. */
export interface Round {
  commands: DrillCommand[];
  fault: Fault;
}

export const INSTANCE_COUNT = 3;
const UNPACED_COMMANDS_A_ROUND = 7;
/** Long enough for an instance's pendulums to move to the others. */
const LONG_FREEZE_MS = 5000;
const LONG_FREEZE_SHARE = 0.1;
/** Of the torque that holds a pendulum level. */
const MAX_TORQUE_SHARE = 0.1;

export function planDrill(scenario: Scenario, faultCount: number, seed: number): Round[] {
  const random = new SeededRandom(seed);
  const writer = new CommandWriter(random, lastingPendulums(scenario));
  const [nextKind, nextMoment] = [random.dealer(FAULT_KINDS), random.dealer(MOMENTS)];
  return Array.from({ length: faultCount }, () => {
    const moment = nextMoment();
    return {
      commands: [writer.pace(), ...Array.from({ length: UNPACED_COMMANDS_A_ROUND }, () => writer.unpaced())],
      fault: {
        ...nextKind(),
        instanceId: random.whole(0, INSTANCE_COUNT - 1),
        frozenMs: random.between(0, 1) < LONG_FREEZE_SHARE ? LONG_FREEZE_MS : random.whole(50, 1800),
        moment,
        skippedCueCount: moment === 'mid-pause' ? 0 : random.whole(0, UNPACED_COMMANDS_A_ROUND),
      },
    };
  });
}

function lastingPendulums({ pendulums, events }: Scenario): Pendulum[] {
  const removed = new Set(events.map(({ removePendulum }) => removePendulum?.pendulum));
  const lasting = pendulums.filter(({ id }) => !removed.has(id));
  if (lasting.length > 0) return lasting;
  throw badInput('pendulums has none that stays; a drill needs one to push');
}

class CommandWriter {
  /** Simulated, after the commands so far. */
  private nowMs = 0;

  constructor(
    private readonly random: SeededRandom,
    private readonly pendulums: Pendulum[],
  ) {}

  pace(): DrillCommand {
    const isStart = this.nowMs === 0;
    this.passSeconds(300, 600);
    return { type: 'pace', toSeconds: this.nowMs / 1000, isStart };
  }

  unpaced(): DrillCommand {
    const { random } = this;
    const { id: pendulum, mass, gravity, length } = random.pick(this.pendulums);
    const push = { pendulum, angularVelocity: random.between(-1, 1) };
    switch (random.pick(['step', 'advance', 'push', 'schedule'] as const)) {
      case 'step': {
        const torque = (random.between(-MAX_TORQUE_SHARE, MAX_TORQUE_SHARE) * mass * gravity * length) / 100;
        return { type: 'step', seconds: this.passSeconds(1, 100), torques: [{ pendulum, torque }] };
      }
      case 'advance':
        return { type: 'advance', seconds: this.passSeconds(100, 800) };
      case 'push':
        return { type: 'add-event', event: { push } };
      case 'schedule':
        return { type: 'add-event', event: { time: (this.nowMs + random.whole(1, 3000)) / 1000, push } };
    }
  }

  private passSeconds(leastMs: number, mostMs: number): number {
    const amountMs = this.random.whole(leastMs, mostMs);
    this.nowMs += amountMs;
    return amountMs / 1000;
  }
}

// Everything that a drill's seed decides: the commands, and the faults among them.
import { badInput } from '../../core/basics/errors.js';
import type { Pendulum, Scenario } from '../../core/model/scenario.js';
import type { EventInput } from '../../core/scenario/schema.js';
import type { Role } from '../../cluster/supervisor/settings/local-daemons.js';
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
  /** A restart is PM2's, in good order. */
  action: 'kill' | 'freeze' | 'restart';
  role: Role;
}

const ABRUPT_KINDS = (['kill', 'freeze'] as const).flatMap((action) =>
  (['master', 'instance', 'broker'] as const).map((role): FaultKind => ({ action, role })),
);

export const FAULT_KINDS: FaultKind[] = [...ABRUPT_KINDS, { action: 'restart', role: 'master' }];

export interface Blow extends FaultKind {
  /** Counts only if the role is an instance's. */
  instanceId: number;
  /** Counts only in a freeze. */
  frozenMs: number;
}

/** An emergency stop, which an old release and a restart may follow. */
export interface Press {
  afterMs: number;
  payload: string;
  hasStaleRelease: boolean;
}

/** Another simulation, which is in mid-stop when the fault strikes, and is deleted during it. */
export interface Abandonment {
  isDurable: boolean;
}

export interface Fault extends Blow {
  /** A second blow, to another kind of daemon, while the first lasts. */
  overlap?: Blow & { afterMs: number };
  press?: Press;
  abandonment?: Abandonment;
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
/** Long enough for the broker to drop the master. */
const LONGEST_FREEZE_MS = 17_000;
const STOP_PAYLOADS = ['{}', 'STOP', 'true', '{"type":"STOP"}', '{"stopId":1}', '{}\0'];
/** Of the torque that holds a pendulum level. */
const MAX_TORQUE_SHARE = 0.1;

export function planDrill(scenario: Scenario, faultCount: number, seed: number): Round[] {
  const random = new SeededRandom(seed);
  const writer = new CommandWriter(random, lastingPendulums(scenario));
  const [nextKind, nextMoment] = [random.dealer(ABRUPT_KINDS), random.dealer(MOMENTS)];
  const rounds = Array.from({ length: faultCount }, (): Round => {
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
  // Each kind first strikes alone, so that even a short drill times its recovery.
  return rounds.map(({ commands, fault }, index) => ({
    commands,
    fault: withStops(index < ABRUPT_KINDS.length ? fault : worsened(fault, random), index % 3 === 2, random),
  }));
}

/** An outside broker is not the drill's to strike, so the master is struck, whose backlog that broker then keeps. */
export function sparingBroker({ commands, fault }: Round): Round {
  const role = fault.role === 'broker' ? 'master' : fault.role;
  const overlap = fault.overlap?.role === 'broker' || fault.overlap?.role === role ? undefined : fault.overlap;
  return { commands, fault: { ...fault, role, overlap } };
}

function worsened(fault: Fault, random: SeededRandom): Fault {
  const chance = random.between(0, 1);
  if (fault.role === 'master' && chance < 0.2)
    return fault.action === 'kill' ? { ...fault, action: 'restart' } : { ...fault, frozenMs: LONGEST_FREEZE_MS };
  if (chance < 0.5) return fault;
  const overlap = {
    ...random.pick(ABRUPT_KINDS.filter(({ role }) => role !== fault.role)),
    instanceId: random.whole(0, INSTANCE_COUNT - 1),
    frozenMs: random.whole(50, 1800),
    afterMs: random.whole(0, Math.min(400, fault.frozenMs)),
  };
  return { ...fault, overlap };
}

/** An instance's absence holds a stop up, but cannot lose it, so most stops are sent while another daemon is away. */
function withStops(fault: Fault, abandons: boolean, random: SeededRandom): Fault {
  const isPressed = fault.role !== 'instance' || random.between(0, 1) < 0.5;
  const press = {
    afterMs:
      fault.action === 'freeze' && fault.frozenMs === LONGEST_FREEZE_MS
        ? LONGEST_FREEZE_MS - 500
        : random.whole(0, 300),
    payload: random.pick(STOP_PAYLOADS),
    hasStaleRelease: random.between(0, 1) < 0.3,
  };
  const abandonment = abandons ? { isDurable: random.between(0, 1) < 0.5 } : undefined;
  return { ...fault, press: isPressed ? press : undefined, abandonment };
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

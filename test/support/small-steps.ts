// Follows lagrange.ts by brute force: small Runge-Kutta steps, every gap and every friction limit looked at after each,
// bisection to each impact, stick and slip, and a trial of every way in which the joints at rest could go on.
import { dot, equationsOf, gapsOf, jointsOf, plus } from './lagrange.js';

const LONGEST_SECONDS = 1e-3;
/** rad/s. A step is kept so short that the midpoint rule would differ from it by about this. */
const ROUGHNESS = 2e-7;
const AT_REST = 1e-9;
/** m/s. After a slower rebound the bodies are about to rest on each other, which is not followed here. */
const SLOWEST_REBOUND = 0.005;

/** M·x = f + Σ row·reaction, with row·x = value for each constraint. */
function solved(matrix, forces, constraints) {
  const rows = [
    ...matrix.map((row, i) => [...row, ...constraints.map((constraint) => -constraint.row[i]), forces[i]]),
    ...constraints.map(({ row, value }) => [...row, ...constraints.map(() => 0), value]),
  ];
  for (let i = 0; i < rows.length; i++) {
    for (let j = i + 1; j < rows.length; j++)
      if (Math.abs(rows[j][i]) > Math.abs(rows[i][i])) [rows[i], rows[j]] = [rows[j], rows[i]];
    for (let j = 0; j < rows.length; j++) {
      const share = j === i ? 0 : rows[j][i] / rows[i][i];
      if (share !== 0) for (let k = i; k <= rows.length; k++) rows[j][k] -= share * rows[i][k];
    }
  }
  const all = rows.map((row, i) => row.at(-1) / row[i]);
  return { x: all.slice(0, matrix.length), reactions: all.slice(matrix.length) };
}

export class SmallSteps {
  impactSeconds = [];
  private readonly joints;
  private readonly servos;
  /** By joint: the sign of its speed, or 0 while it sticks. */
  private ways;
  private stepSeconds = LONGEST_SECONDS / 16;

  constructor(
    private readonly scenario,
    public state,
  ) {
    this.joints = jointsOf(scenario);
    this.servos = this.joints.filter(({ servoAcceleration }) => servoAcceleration !== undefined);
    this.chooseWays();
  }

  /** It ends sooner, just before an impact that rebounds too slowly. */
  to(seconds) {
    while (this.state.t < seconds - 1e-14) {
      let [clear, length] = [0, Math.min(this.stepSeconds, seconds - this.state.t)];
      const next = this.flown(length);
      if (!this.isPastSwitch(next)) {
        this.state = next;
        this.stepSeconds = Math.min(LONGEST_SECONDS, length * Math.min(2, Math.cbrt(ROUGHNESS / next.roughness)));
        continue;
      }
      while (length - clear > 1e-14) {
        const middle = (clear + length) / 2;
        if (this.isPastSwitch(this.flown(middle))) length = middle;
        else clear = middle;
      }
      const atSwitch = this.flown(length);
      const contact = this.contactIn(atSwitch);
      if (contact && -contact.rate * this.scenario.restitution < SLOWEST_REBOUND) {
        this.state = this.flown(length / 2);
        break;
      }
      this.state = atSwitch;
      if (contact) this.bounce(contact);
      this.chooseWays();
      this.stepSeconds = LONGEST_SECONDS / 16;
    }
    return this;
  }

  private contactIn(state) {
    const { onCollision } = this.scenario;
    return onCollision !== 'pass-through' && gapsOf(this.scenario, state).find(({ gap, rate }) => gap < 0 && rate < 0);
  }

  private isPastSwitch(state) {
    const { joints, ways } = this;
    if (joints.some(({ row, friction }, i) => friction > 0 && ways[i] * dot(row, state.v) < -1e-14)) return true;
    return (ways.includes(0) && !this.dynamicsAt(state).holds) || this.contactIn(state);
  }

  private dynamicsAt(state) {
    const { joints, servos, ways } = this;
    const { matrix, forces } = equationsOf(this.scenario, state);
    const all = joints.reduce(
      (sum, { row, friction, forceAt }, i) => plus(sum, row, forceAt(state.t, dot(row, state.v)) - ways[i] * friction),
      forces,
    );
    const stuck = joints.filter((_, i) => ways[i] === 0);
    const constraints = [...stuck, ...servos].map(({ row, servoAcceleration = 0 }) => ({
      row,
      value: servoAcceleration,
    }));
    const { x, reactions } = solved(matrix, all, constraints);
    return { accelerations: x, holds: stuck.every(({ friction }, i) => Math.abs(reactions[i]) <= friction) };
  }

  private chooseWays() {
    const { joints, state } = this;
    const isResting = joints.map(({ row, friction }) => friction > 0 && Math.abs(dot(row, state.v)) < AT_REST);
    const choices = joints.reduce(
      (lists, { row }, i) =>
        lists.flatMap((list) =>
          (isResting[i] ? [0, 1, -1] : [Math.sign(dot(row, state.v)) || 1]).map((way) => [...list, way]),
        ),
      [[]],
    );
    for (const [i, { row }] of joints.entries()) if (isResting[i]) state.v[i] -= dot(row, state.v);
    for (this.ways of choices) {
      const { accelerations, holds } = this.dynamicsAt(state);
      if (holds && joints.every(({ row }, i) => !isResting[i] || this.ways[i] * dot(row, accelerations) >= -1e-9))
        return;
    }
    throw new Error('no choice of stuck joints fits');
  }

  private bounce({ slopes, rate, cartIndex }) {
    const { scenario, state, servos } = this;
    const halting = servos.find((servo) => servo === this.joints[cartIndex]);
    const constraints = [
      { row: slopes, value: -rate * (halting ? 1 : 1 + scenario.restitution) },
      ...servos.filter((servo) => servo !== halting).map(({ row }) => ({ row, value: 0 })),
    ];
    const noForces = slopes.map(() => 0);
    state.v = plus(state.v, solved(equationsOf(scenario, state).matrix, noForces, constraints).x, 1);
    if (halting) state.v[cartIndex] = 0;
    if (halting && halting.servoAcceleration * slopes[cartIndex] < 0) halting.servoAcceleration = 0;
    this.impactSeconds.push(state.t);
  }

  private flown(seconds) {
    const { state } = this;
    const slopeAt = (at) => ({ q: at.v, v: this.dynamicsAt(at).accelerations });
    const along = (from, slope, share) => ({
      t: from.t + share * seconds,
      q: plus(from.q, slope.q, share * seconds),
      v: plus(from.v, slope.v, share * seconds),
    });
    const slopes = [slopeAt(state)];
    for (const share of [0.5, 0.5, 1]) slopes.push(slopeAt(along(state, slopes.at(-1), share)));
    const end = slopes.reduce((sum, slope, index) => along(sum, slope, [1, 2, 2, 1][index] / 6), state);
    const differences = plus(end.v, along(state, slopes[1], 1).v, -1);
    return { ...end, roughness: Math.max(...differences.map(Math.abs)) };
  }
}

// A second kind of mechanism, for tests only: bobs fixed in line on one rod, so that they share a coordinate. The rod
// may hang from a servo that moves steadily. It ends a free step halfway through each tick.
import { ASSEMBLY_KINDS } from '../../src/dynamics/kinds.js';
import { Energies } from '../../src/dynamics/ledger.js';
import { Motion } from '../../src/dynamics/motion.js';
import { fly, paceOf } from '../../src/dynamics/simple/flight.js';
import { TICK_SECONDS } from '../../src/model/time.js';

export const rodCounts = { adoptedFlights: 0 };

class RigidRod {
  inertia = 0;
  moment = 0;
  mass = 0;
  /** By slot: from the rod's pivot to the bob. */
  reaches = new Map();
  force = 0;
  end = new Motion();

  constructor(
    readonly bodies,
    readonly slots,
    readonly parts,
  ) {
    this.root = slots[0];
    this.carriage = slots.find((slot) => bodies.rails.has(slot));
    this.isDriven = this.carriage !== undefined;
    let reach = 0;
    for (const slot of slots.filter((each) => each !== this.carriage)) {
      const mass = bodies.given.mass[slot];
      this.reaches.set(slot, (reach += bodies.length[slot]));
      this.mass += mass;
      this.moment += mass * reach;
      this.inertia += mass * reach * reach;
    }
    this.stiffness = (100 * bodies.given.gravity[this.root] * this.moment) / this.inertia;
  }

  get speed() {
    return this.isDriven ? this.bodies.velocity[this.carriage] : 0;
  }

  get seconds() {
    return this.bodies.endSeconds[this.root] - this.bodies.startSeconds[this.root];
  }

  shiftAt(at) {
    return this.isDriven
      ? this.bodies.angle[this.carriage] + this.speed * (at - this.bodies.startSeconds[this.root])
      : 0;
  }

  swingAt(at, out = new Motion()) {
    const { bodies, root } = this;
    const seconds = at - bodies.startSeconds[root];
    if (seconds > 0 && at === bodies.endSeconds[root]) return out.set(this.end.angle, this.end.velocity);
    out.set(bodies.angle[root], bodies.velocity[root]);
    if (seconds > 0) fly(out, this.stiffness, 0, this.force / this.inertia, seconds);
    return out;
  }

  setStep(endSeconds, force, end?) {
    const { bodies, root } = this;
    this.force = force;
    bodies.endSeconds[root] = NaN;
    this.end = end ?? this.swingAt(endSeconds);
    for (const slot of this.slots) {
      bodies.endSeconds[slot] = endSeconds;
      bodies.endAngle[slot] = slot === this.carriage ? this.shiftAt(endSeconds) : this.end.angle;
    }
  }

  planFree() {
    this.setStep(this.bodies.startSeconds[this.root] < TICK_SECONDS / 2 ? TICK_SECONDS / 2 : TICK_SECONDS, 0);
  }

  planResting(_, endSeconds, load) {
    this.setStep(
      endSeconds,
      this.sumOverBobs((slot) => load.forceOn(slot)),
    );
  }

  holdStill() {
    throw new Error('the rod has jammed');
  }

  cut(slot, at, ledger) {
    const { bodies } = this;
    this.bookFlight(slot, at, ledger);
    const [{ angle, velocity }, shift] = [this.swingAt(at), this.shiftAt(at)];
    for (const member of this.slots) {
      bodies.setAngle(member, member === this.carriage ? shift : angle);
      if (member !== this.carriage) bodies.velocity[member] = velocity;
      bodies.startSeconds[member] = bodies.endSeconds[member] = at;
    }
    this.force = 0;
  }

  motionAt(slot, at, out) {
    const { bodies, root } = this;
    if (slot === this.carriage) out.set(this.shiftAt(at), this.speed);
    else this.swingAt(at, out);
    const above = this.above(slot);
    out.pivotX = bodies.pivotX[root] + this.shiftAt(at) + above * out.sin;
    out.pivotY = bodies.pivotY[root] - above * out.cos;
    out.pivotSpeedX = this.speed + above * out.cos * out.velocity;
    out.pivotSpeedY = above * out.sin * out.velocity;
    return out;
  }

  bound(slot, out) {
    const pull = this.stiffness + Math.abs(this.force) / this.inertia;
    const velocity = Math.abs(this.bodies.velocity[this.root]) + pull * this.seconds;
    const acceleration = pull + velocity * velocity;
    const pivotSpeed = Math.abs(this.speed) + this.above(slot) * velocity;
    const pivotAcceleration = this.above(slot) * acceleration;
    Object.assign(out, {
      velocity,
      acceleration,
      pivotSpeed,
      pivotAcceleration,
      stiffness: this.stiffness,
      damping: 0,
    });
    return slot === this.carriage ? Object.assign(out, { velocity: Math.abs(this.speed), acceleration: 0 }) : out;
  }

  sweep(slot, out) {
    const length = this.bodies.length[slot];
    const { pivotX, pivotY, sin, cos } = this.motionAt(slot, this.bodies.startSeconds[slot], new Motion());
    const { velocity, pivotSpeed } = this.bound(slot, {});
    const strayCm = (velocity * length + pivotSpeed) * this.seconds;
    return Object.assign(out, {
      x: pivotX + length * sin,
      y: pivotY - length * cos,
      halfWidth: 0,
      halfHeight: 0,
      strayCm,
    });
  }

  addPivotLevers(slot, at, x, y, levers) {
    const { sin, cos } = this.swingAt(at);
    levers.set(this.root, (levers.get(this.root) ?? 0) + this.above(slot) * (x * cos + y * sin));
    return x * this.speed;
  }

  applyInverseMass(_, pushes, __, out) {
    const change = this.sumOverBobs((slot) => pushes.get(slot) ?? 0) / this.inertia;
    for (const slot of this.reaches.keys()) out.set(slot, change);
  }

  kick(_, changes, scale, ledger) {
    const change = changes.get(this.root) * scale;
    for (const slot of this.reaches.keys()) this.bodies.velocity[slot] += change;
    ledger.servoWork += this.speed * this.moment * this.bodies.cos[this.root] * change;
  }

  haltAtStop(_, way, ledger) {
    const { bodies, root } = this;
    if (way * this.speed <= 0) return false;
    const [before, after] = [new Energies(), new Energies()];
    this.addEnergies(root, bodies.startSeconds[root], before);
    const jolt = (this.moment * bodies.cos[root] * this.speed) / this.inertia;
    for (const slot of this.reaches.keys()) bodies.velocity[slot] += jolt;
    bodies.velocity[this.carriage] = 0;
    this.addEnergies(root, bodies.startSeconds[root], after);
    ledger.impactLoss += before.total - after.total;
    return true;
  }

  addEnergies(_, at, out) {
    const { velocity, cos } = this.swingAt(at);
    const { inertia, moment, mass, speed } = this;
    out.kinetic += (inertia * velocity * velocity + mass * speed * speed) / 2 + moment * speed * cos * velocity;
    out.potential += inertia * this.stiffness * (1 - cos);
  }

  bookFlight(_, at, ledger) {
    const [start, end] = [this.swingAt(this.bodies.startSeconds[this.root]), this.swingAt(at)];
    ledger.restingLoss -= this.force * (end.angle - start.angle);
    ledger.servoWork += this.speed * this.moment * (end.cos * end.velocity - start.cos * start.velocity);
  }

  pace = () => paceOf(this.bodies.velocity[this.root], this.stiffness, 0, 0);
  soloFlight = () => undefined;
  packState = () => [];
  unpackState = () => undefined;
  hashedAt = () => [];
  saveStep = () => [this.bodies.endSeconds[this.root], this.force];
  resumeStep = ([endSeconds, force]) => this.setStep(endSeconds, force);
  flightSize = 3;
  packFlight = (out, at) => out.set([this.bodies.endSeconds[this.root], this.end.angle, this.end.velocity], at);

  adoptFlight(flights, at) {
    rodCounts.adoptedFlights++;
    this.setStep(flights[at], 0, new Motion().set(flights[at + 1], flights[at + 2]));
  }

  above(slot) {
    return slot === this.carriage ? 0 : this.reaches.get(slot) - this.bodies.length[slot];
  }

  sumOverBobs(valueOf) {
    return [...this.reaches.keys()].reduce((sum, slot) => sum + valueOf(slot), 0);
  }
}

/** For the tests of the suite that calls it. A scenario lists its servos as `servos`. */
export function useRigidRods() {
  const kind = {
    partsOf: ({ servos = [] }) =>
      servos.map(({ id, ...slide }) => ({ kind: 'cart', id, pendulums: [], fields: {}, slide })),
    claims: () => false,
    build: (bodies, slots, parts) => new RigidRod(bodies, slots, parts),
  };
  before(() => ASSEMBLY_KINDS.unshift(kind));
  after(() => ASSEMBLY_KINDS.shift());
}

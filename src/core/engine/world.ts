import { CollisionPipeline, type ContactRules } from '../collision/pipeline.js';
import { assemble, energyOf, presentAccessory, slotsOfAccessory } from '../dynamics/assembly/group-joined-bodies.js';
import { Bodies, keyOfAccessory } from '../dynamics/bodies/bodies.js';
import type { Mount } from '../dynamics/bodies/mechanism-membership.js';
import { Ledger } from '../basics/physics/energy-ledger.js';
import type { Accessory, Setting } from '../dynamics/mechanism.js';
import { Motion } from '../basics/physics/body-motion.js';
import type { Flights } from '../dynamics/begin-and-finish-tick.js';
import type { Pair } from '../model/state-types.js';
import type { Obstacle, Pendulum, Rules, Scenario } from '../model/scenario.js';
import { secondsOfThirds, THIRDS_PER_TICK, thirdsReaching, TIME_ZERO, type Instant } from '../basics/time.js';
import { restoreBodies, savedBodies } from './snapshot/bodies.js';
import type { WorldSnapshot } from './snapshot/format.js';
import { accessoriesOf, isServo } from '../dynamics/bodies/cart-and-spring-records.js';
import type { Parameters } from '../model/force.js';
import { withPumpPhaseKept } from './keep-wave-phase.js';
import { tensionsOf } from './reports/tensions.js';
import { isStateOf } from '../model/part-fields.js';
import { glimpseAll } from '../dynamics/assembly/plan-all-free-flights.js';

/** In rad for a pendulum, and in cm for a cart. */
export interface Placing {
  slot: number;
  position: number;
  velocity: number;
}

type Scene = Pick<Scenario, 'carts' | 'springs' | 'forces' | 'parameters' | 'pegs'>;

function contactRulesOf({ onCollision, restitution, maxImpactsPerTick }: Rules): ContactRules {
  return { findsContacts: onCollision !== 'pass-through', restitution, maxImpactsPerTick };
}

/** The bodies at one time, and the two things that happen to them: time passes, and they are changed from outside. */
export class World {
  readonly bodies = new Bodies();
  readonly ledger = new Ledger();
  readonly pipeline: CollisionPipeline;
  now = TIME_ZERO;
  /** Until the first start, a change is part of the initial energy and not work done. */
  hasBegun = false;
  /** Replaced, never changed. */
  parameters: Parameters = {};

  constructor(rules: Rules) {
    this.pipeline = new CollisionPipeline(this.bodies, this.ledger, contactRulesOf(rules));
    this.bodies.setting = { pegs: [], heedsLimits: contactRulesOf(rules).findsContacts };
  }

  /** Into the present tick. */
  get atSeconds(): number {
    return secondsOfThirds(this.now.thirds);
  }

  /** False if a tick is to begin and `flights` has none for it yet. */
  ensureTickHasBegun(flights: Flights): boolean {
    if (this.pipeline.isMidTick) return true;
    if (!flights.planTick(this.bodies, this.now.tick)) return false;
    this.pipeline.advanceFrame();
    this.pipeline.expireOldEntries();
    return true;
  }

  /** Moves on to `limit`, the end of the tick or the next instant with a collision, whichever is first. */
  moveToward(limit: Instant): void {
    const { pipeline } = this;
    const { tick } = this.now;
    let thirds = limit.tick > tick ? THIRDS_PER_TICK : limit.thirds;
    const collisionSeconds = pipeline.execute(secondsOfThirds(thirds));
    if (collisionSeconds !== undefined) {
      thirds = Math.min(thirds, thirdsReaching(collisionSeconds));
      while (pipeline.execute(secondsOfThirds(thirds)) !== undefined);
    }
    if (thirds === THIRDS_PER_TICK) pipeline.finishFrame();
    this.now = thirds === THIRDS_PER_TICK ? { tick: tick + 1, thirds: 0 } : { tick, thirds };
  }

  /** Call before most bodies are read or given inputs, which is then cheaper. */
  glimpseAll(): void {
    glimpseAll(this.bodies.allAssemblies(), this.atSeconds);
  }

  /** As it is now. Looking cuts no leg. */
  pendulumIn(slot: number): Pendulum {
    const { angle, velocity } = this.bodies.motionAt(slot, this.atSeconds, new Motion());
    return this.withOwnStates(slot, { ...this.bodies.pendulumIn(slot), angle, angularVelocity: velocity });
  }

  /** Brings the fields that its parts change in flight up to now, in place. */
  withOwnStates<Body extends object>(slot: number, body: Body): Body {
    const readings = this.bodies.assemblyOf(slot)?.readingsAt(slot, this.atSeconds) ?? {};
    for (const [field, value] of Object.entries(readings))
      if (isStateOf(body, field)) Object.assign(body, { [field]: value });
    return body;
  }

  /** N. Nothing, unless that pendulum's length can change. */
  tensionOf(slot: number): number | undefined {
    return this.bodies.radialsOf(slot).length === 0 ? undefined : tensionsOf(this, [slot]).get(slot);
  }

  pairOf(a: number, b: number): Pair {
    const rail = this.bodies.rails.get(a);
    if (rail) return { cart: rail.id };
    const pendulum = this.bodies.rank[a];
    const limit = this.bodies.roleOf(b);
    if (limit === 'minAngle' || limit === 'maxAngle') return { pendulum, limit };
    const other = this.bodies.idOf(b);
    return typeof other === 'string' ? { pendulum, obstacle: other } : { pendulum, otherPendulum: other };
  }

  /** For an empty world. What a pendulum hangs from may come after it. */
  populate(pendulums: readonly (Pendulum & Mount)[], scene: Scene): void {
    const { bodies, atSeconds } = this;
    const accessories = accessoriesOf(scene);
    this.parameters = scene.parameters ?? {};
    bodies.setting = { ...bodies.setting, pegs: scene.pegs ?? [] };
    bodies.growTo(pendulums.length);
    this.edit([], accessories, () =>
      [
        ...pendulums.map((pendulum) => bodies.putPendulum(pendulum, atSeconds)),
        ...accessories.flatMap((accessory) => bodies.putAccessory(accessory, atSeconds) ?? []),
      ].map((slot) => this.makeHome(slot)),
    );
  }

  /** Adds it or replaces it whole; stop-and-reset will return it to this angle and velocity. */
  putPendulum(pendulum: Pendulum & Mount): void {
    const { bodies } = this;
    this.edit([bodies.slotOf(pendulum.id), bodies.slotOfMount(pendulum)], [], () => [
      this.makeHome(bodies.putPendulum(pendulum, this.atSeconds)),
    ]);
  }

  /** In a run, a new `hoistSpeed` is a jolt. */
  changePendulum(slot: number, change: (pendulum: Pendulum) => Pendulum): void {
    const { bodies } = this;
    // Cutting the leg can change the velocity, and `change` must see that.
    this.pipeline.disturb(slot, this.atSeconds);
    const before = bodies.pendulumIn(slot);
    const changed: Pendulum & Mount = withPumpPhaseKept(before, change(before), this.now);
    const [speedBefore, speed] = [before.hoistSpeed ?? 0, changed.hoistSpeed ?? 0];
    const isJolt = this.hasBegun && speed !== speedBefore && changed.rodMass === 0;
    this.edit([slot, bodies.slotOfMount(changed)], [], () => {
      bodies.putPendulum(isJolt ? { ...changed, hoistSpeed: speedBefore } : changed, this.atSeconds);
      if (isJolt) bodies.fit(slot, 'winch');
      return [slot];
    });
    if (isJolt) this.jolt(bodies.fit(slot, 'winch'), speed);
  }

  /** None of a body's inputs changes the energy. */
  setInput(slot: number, value: number, input = this.bodies.mainInputOf(slot)): void {
    const { bodies } = this;
    // Cutting a leg for no change would show in the last bits.
    if (value === bodies.inputOf(slot, input)) return;
    if (input === 'hoistAcceleration' && bodies.fittingOf(slot, 'winch') === undefined) {
      this.changePendulum(slot, (pendulum) => ({ ...pendulum, hoistAcceleration: value }));
      return;
    }
    this.pipeline.disturbOnce(slot, this.atSeconds);
    bodies.setInput(slot, input, value);
  }

  /** Gives pendulums and carts these coordinates and rates, and nothing else a jolt. Their hoists and stretches return
   * home, and their parts' own states become 0. */
  place(placings: readonly Placing[]): void {
    const { bodies, pipeline, atSeconds } = this;
    const leads = [...new Set(placings.map(({ slot }) => bodies.leadOf(slot)))];
    const energyOfAll = (): number => leads.reduce((sum, lead) => sum + energyOf(bodies, lead), 0);
    for (const lead of leads) pipeline.disturb(lead, atSeconds);
    const energyBefore = energyOfAll();
    for (const { slot, position, velocity } of placings) {
      bodies.setAngle(slot, position);
      bodies.velocity[slot] = velocity;
      bodies.ownStates.zero(slot);
      for (const radial of bodies.radialsOf(slot)) this.sendHome(radial);
      bodies.revision[slot] = ++bodies.latestRevision;
    }
    this.bookChange(energyOfAll() - energyBefore);
  }

  /** Adds it or replaces it whole; stop-and-reset will return its slide to this position and velocity. */
  putAccessory(accessory: Accessory): void {
    this.editAccessory(accessory, () => this.carriagesAfterPutting(accessory).map((slot) => this.makeHome(slot)));
  }

  /**
   * `change` is given the accessory as it is now, and must leave it joining the same pendulums. A new velocity for a servo
   * is a jolt.
   */
  changeAccessory(accessory: Accessory, change: (accessory: Accessory) => Accessory): void {
    const { bodies } = this;
    for (const slot of slotsOfAccessory(bodies, accessory)) this.pipeline.disturb(slot, this.atSeconds);
    const changed = change(presentAccessory(bodies, accessory));
    const { slide } = changed;
    const servo = isServo(changed) ? bodies.carriageOf(accessory.id) : undefined;
    if (!slide || servo === undefined || slide.velocity === bodies.velocity[servo]) {
      this.editAccessory(accessory, () => this.carriagesAfterPutting(changed));
      return;
    }
    const unjolted = { ...changed, slide: { ...slide, velocity: bodies.velocity[servo] } };
    this.editAccessory(accessory, () => this.carriagesAfterPutting(unjolted));
    this.jolt(servo, slide.velocity);
  }

  removeAccessory(accessory: Accessory): void {
    this.editAccessory(accessory, () => {
      const carriage = accessory.slide && this.bodies.carriageOf(accessory.id);
      if (carriage !== undefined) this.pipeline.forget(carriage);
      this.bodies.removeAccessory(accessory);
      return [];
    });
  }

  addObstacle(obstacle: Obstacle): void {
    this.pipeline.disturb(this.bodies.addObstacle(obstacle, this.atSeconds), this.atSeconds);
  }

  remove(slot: number): void {
    this.edit([slot], [], () => {
      this.pipeline.forget(slot);
      this.bodies.remove(slot);
      return [];
    });
  }

  setRules(rules: Rules): void {
    const { fittings, setting } = this.bodies;
    const contactRules = contactRulesOf(rules);
    this.pipeline.setRules(contactRules, this.atSeconds);
    if (contactRules.findsContacts === setting.heedsLimits) return;
    const limited = [...fittings].flatMap(([slot, { minAngle, maxAngle }]) =>
      (minAngle ?? maxAngle) === undefined ? [] : slot,
    );
    this.changeSetting({ heedsLimits: contactRules.findsContacts }, limited);
  }

  returnHome(): void {
    const { bodies } = this;
    for (const lead of [...bodies.loneSlots, ...bodies.assemblyLeads]) {
      this.edit([lead], [], () => {
        for (const slot of bodies.slotsWith(lead)) {
          this.sendHome(slot);
          bodies.revision[slot] = ++bodies.latestRevision;
        }
        return [];
      });
    }
  }

  snapshot(): WorldSnapshot {
    const { now, hasBegun } = this;
    return {
      now,
      hasBegun,
      bodies: savedBodies(this.bodies),
      ledger: Object.assign(new Ledger(), this.ledger),
      pipeline: this.pipeline.snapshot(),
      ...(Object.keys(this.parameters).length > 0 && { parameters: this.parameters }),
    };
  }

  static restore(rules: Rules, snapshot: WorldSnapshot): World {
    const world = new World(rules);
    world.now = snapshot.now;
    world.hasBegun = snapshot.hasBegun;
    world.parameters = snapshot.parameters ?? {};
    world.bodies.tick = snapshot.now.tick;
    restoreBodies(world.bodies, snapshot.bodies);
    Object.assign(world.ledger, snapshot.ledger);
    world.pipeline.restore(snapshot.pipeline);
    return world;
  }

  /**
   * Every change from outside to what moves: cuts the mechanisms of the slots that it touches, has `change` make it
   * and return the slots that it put, builds those mechanisms afresh, and books the difference in their energy.
   */
  edit(touched: readonly (number | undefined)[], newAccessories: readonly Accessory[], change: () => number[]): void {
    const { bodies, pipeline, atSeconds } = this;
    const leads = new Set(touched.flatMap((slot) => (slot === undefined ? [] : bodies.leadOf(slot))));
    const before = new Set([...leads].flatMap((lead) => bodies.slotsWith(lead)));
    const accessories = [
      ...[...leads].flatMap((lead) => bodies.assemblyOf(lead)?.accessories ?? []),
      ...newAccessories,
    ];
    const fittings =
      bodies.fittings.size === 0 ? [] : [...before].flatMap((slot) => Object.values(bodies.fittings.get(slot) ?? {}));
    let energyBefore = 0;
    for (const lead of leads) {
      pipeline.disturb(lead, atSeconds);
      energyBefore += energyOf(bodies, lead);
    }
    const after = [...new Set([...change(), ...before])].filter((slot) => !bodies.isVacant(slot));
    for (const slot of fittings) if (bodies.isVacant(slot)) pipeline.forget(slot);
    assemble(
      bodies,
      after,
      [...new Set(accessories.map(keyOfAccessory))].flatMap((key) => bodies.accessories.get(key) ?? []),
    );
    let energyAfter = 0;
    for (const lead of bodies.leadsAmong(after)) {
      pipeline.disturb(lead, atSeconds);
      energyAfter += energyOf(bodies, lead);
    }
    this.bookChange(energyAfter - energyBefore);
  }

  private editAccessory(accessory: Accessory, change: () => number[]): void {
    const { bodies } = this;
    this.edit(
      [accessory, bodies.accessories.get(keyOfAccessory(accessory)) ?? accessory].flatMap((each) =>
        slotsOfAccessory(bodies, each),
      ),
      [accessory],
      change,
    );
  }

  private carriagesAfterPutting(accessory: Accessory): number[] {
    const carriage = this.bodies.putAccessory(accessory, this.atSeconds);
    return carriage === undefined ? [] : [carriage];
  }

  changeSetting(change: Partial<Setting>, affected: readonly number[]): void {
    this.edit(affected, [], () => {
      this.bodies.setting = { ...this.bodies.setting, ...change };
      return [];
    });
  }

  private jolt(slot: number, velocity: number): void {
    const done = new Ledger();
    this.bodies.assemblyOf(slot)?.jolt(slot, velocity, done);
    this.ledger[this.hasBegun ? 'servoWork' : 'initial'] += done.servoWork;
  }

  private makeHome(slot: number): number {
    const { bodies } = this;
    const { homeAngle, homeVelocity, angle, velocity } = bodies;
    homeAngle[slot] = angle[slot];
    homeVelocity[slot] = velocity[slot];
    bodies.ownStates.copy(slot, 'start', 'home');
    if (bodies.fittings.size > 0) for (const radial of bodies.radialsOf(slot)) this.makeHome(radial);
    return slot;
  }

  private sendHome(slot: number): void {
    const { bodies } = this;
    bodies.setAngle(slot, bodies.reachableHomeOf(slot));
    bodies.velocity[slot] = bodies.homeVelocity[slot];
    bodies.ownStates.copy(slot, 'home', 'start');
  }

  private bookChange(energy: number): void {
    if (this.hasBegun) this.ledger.eventWork += energy;
    else this.ledger.initial += energy;
  }
}

import { Bodies, type BodiesSnapshot } from '../dynamics/bodies.js';
import { energyOf, Ledger } from '../dynamics/ledger.js';
import { CollisionPipeline, type ContactRules, type PipelineSnapshot } from '../collision/pipeline.js';
import { motionAt, type Flights } from '../dynamics/steps.js';
import type { Pair } from '../model/reports.js';
import type { Obstacle, Pendulum, Rules } from '../model/scenario.js';
import { secondsOfThirds, THIRDS_PER_TICK, thirdsReaching, TIME_ZERO, type Instant } from '../model/time.js';
import { Motion } from '../dynamics/simple/motion.js';

export interface WorldSnapshot {
  now: Instant;
  hasBegun: boolean;
  bodies: BodiesSnapshot;
  ledger: Ledger;
  pipeline: PipelineSnapshot;
}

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

  constructor(rules: Rules) {
    this.pipeline = new CollisionPipeline(this.bodies, this.ledger, contactRulesOf(rules));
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
  step(limit: Instant): void {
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

  /** As it is now. Looking cuts no step. */
  pendulumIn(slot: number): Pendulum {
    const { angle, velocity } = motionAt(this.bodies, slot, this.atSeconds, new Motion());
    return { ...this.bodies.pendulumIn(slot), angle, angularVelocity: velocity };
  }

  pairOf(a: number, b: number): Pair {
    const pendulum = this.bodies.rank[a];
    const other = this.bodies.idOf(b);
    return typeof other === 'string' ? { pendulum, obstacle: other } : { pendulum, otherPendulum: other };
  }

  /** Adds it or replaces it whole; stop-and-reset will return it to this angle and velocity. */
  putPendulum(pendulum: Pendulum): void {
    const { bodies } = this;
    let slot = bodies.slotOf(pendulum.id);
    if (slot === undefined) {
      slot = bodies.putPendulum(pendulum, this.atSeconds);
      this.pipeline.disturb(slot, this.atSeconds);
      this.bookChange(energyOf(bodies, slot));
    } else {
      this.changePendulum(slot, () => pendulum);
    }
    bodies.homeAngle[slot] = pendulum.angle;
    bodies.homeVelocity[slot] = pendulum.angularVelocity;
  }

  changePendulum(slot: number, change: (pendulum: Pendulum) => Pendulum): void {
    const { bodies } = this;
    this.pipeline.disturb(slot, this.atSeconds);
    const energyBefore = energyOf(bodies, slot);
    bodies.putPendulum(change(bodies.pendulumIn(slot)), this.atSeconds);
    this.bookChange(energyOf(bodies, slot) - energyBefore);
  }

  addObstacle(obstacle: Obstacle): void {
    this.pipeline.disturb(this.bodies.addObstacle(obstacle, this.atSeconds), this.atSeconds);
  }

  remove(slot: number): void {
    this.pipeline.disturb(slot, this.atSeconds);
    this.pipeline.forget(slot);
    this.bookChange(-energyOf(this.bodies, slot));
    this.bodies.remove(slot);
  }

  setRules(rules: Rules): void {
    this.pipeline.setRules(contactRulesOf(rules), this.atSeconds);
  }

  returnHome(): void {
    const { pendulumSlots, homeAngle, homeVelocity } = this.bodies;
    for (const slot of pendulumSlots) {
      this.changePendulum(slot, (pendulum) => ({
        ...pendulum,
        angle: homeAngle[slot],
        angularVelocity: homeVelocity[slot],
      }));
    }
  }

  snapshot(): WorldSnapshot {
    const { now, hasBegun } = this;
    return {
      now,
      hasBegun,
      bodies: this.bodies.snapshot(),
      ledger: Object.assign(new Ledger(), this.ledger),
      pipeline: this.pipeline.snapshot(),
    };
  }

  static restore(rules: Rules, snapshot: WorldSnapshot): World {
    const world = new World(rules);
    world.now = snapshot.now;
    world.hasBegun = snapshot.hasBegun;
    world.bodies.restore(snapshot.bodies);
    Object.assign(world.ledger, snapshot.ledger);
    world.pipeline.restore(snapshot.pipeline);
    return world;
  }

  private bookChange(energy: number): void {
    if (this.hasBegun) this.ledger.eventWork += energy;
    else this.ledger.initial += energy;
  }
}

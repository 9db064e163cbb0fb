// Reads a probe from a mechanism that runs, by expanding its equations at that moment. It never feeds the run.
import type { Motion } from '../../../basics/physics/body-motion.js';
import type { OwnState } from '../../../parts/own-state.js';
import { type Posable, Pose } from '../../../parts/pose.js';
import type { Bodies } from '../../bodies/bodies.js';
import { Structure } from '../build-parts.js';
import { flight } from '../flight/fly-in-pieces.js';
import { Leg } from '../flight/planned-leg.js';
import { GeneralAssembly } from '../general-assembly.js';
import { type Probe, Probes } from './probes.js';

/** It holds until the mechanism's fields change. */
export class ProbedRun extends Pose {
  private readonly leg: Leg;
  private readonly probes: Probes;

  constructor(
    private readonly bodies: Bodies,
    private readonly probe: Probe,
  ) {
    super();
    const { accessories = [], setting = { pegs: [], heedsLimits: false } } = this.assembly ?? {};
    const made: Probes[] = [];
    const structure = new Structure(bodies, bodies.slotsWith(probe.slot), accessories, setting, (parts, ports) => {
      made.push(new Probes(bodies, [probe], parts, ports));
      return made;
    });
    [this.probes] = made;
    this.leg = new Leg(bodies, structure);
  }

  /** At that moment of the present leg. NaN where the equations have no value. */
  readingAt(atSeconds: number): number {
    this.tick = this.bodies.tick;
    this.atSeconds = atSeconds;
    const hasSeries = flight.expand(this.leg, this, this.assembly?.leg.restingForces ?? []);
    return hasSeries ? flight.lane.term(this.probes.outputs[0].port, 0) : NaN;
  }

  read({ slot }: Posable, out: Motion): Motion {
    return this.assembly?.coordinateAt(slot, this.atSeconds, out) ?? this.bodies.motionAt(slot, this.atSeconds, out);
  }

  stateOf(state: OwnState): number {
    const place = this.leg.structure.ownStates?.placeOf(state) ?? NaN;
    return this.assembly?.ownStateAt(place, this.atSeconds) ?? NaN;
  }

  private get assembly(): GeneralAssembly | undefined {
    const assembly = this.bodies.assemblyOf(this.probe.slot);
    return assembly instanceof GeneralAssembly ? assembly : undefined;
  }
}

// What sensors would read of a mechanism, as a part that only looks. Each reading is a series of the mechanism's own graph,
// so it is known throughout a piece, and has a derivative.
import { CM_PER_METRE } from '../../../basics/physics/unit-factors.js';
import { Coordinate } from '../../../parts/coordinates/coordinate.js';
import type { Part, Solved } from '../../../parts/part.js';
import { vectorSumOf } from '../../../parts/series-vectors.js';
import { minus, over, plus, squared, times } from '../../../series/operations/arithmetic.js';
import { literal, ZERO } from '../../../series/operations/constants.js';
import type { InputPort, OutputPort, Ports } from '../../../series/program-inputs-outputs.js';
import type { Series } from '../../../series/series.js';
import type { Bodies } from '../../bodies/bodies.js';

export interface Probe {
  slot: number;
  /** `x` and `y` are the bob's. `acceleration` is what an accelerometer there reads along the rod, toward the pivot, in m/s². */
  kind: 'angle' | 'velocity' | 'x' | 'y' | 'acceleration';
}

export interface ProbeOutput {
  port: OutputPort;
  /** It has so many more terms than the accelerations. */
  lead: number;
}

const LEADS = { angle: 2, velocity: 1, x: 2, y: 2, acceleration: 0 };

export class Probes implements Part {
  readonly topology: string;
  /** By probe. */
  readonly outputs: readonly ProbeOutput[];
  private readonly sites: { body: Coordinate; kind: Probe['kind']; gravity: InputPort }[];

  constructor(bodies: Bodies, probes: readonly Probe[], parts: readonly Part[], ports: Ports) {
    const coordinates = parts.filter((part) => part instanceof Coordinate);
    this.sites = probes.map(({ slot, kind }) => ({
      body: coordinates[bodies.coordinateIndex[slot]],
      kind,
      gravity: ports.input(kind === 'acceleration' ? CM_PER_METRE * bodies.givenIn(slot)('gravity') : 0),
    }));
    this.outputs = probes.map(({ kind }) => ({ port: ports.output(), lead: LEADS[kind] }));
    this.topology = `probes ${this.sites.map(({ body, kind }) => `${kind}[${body.index}]`).join(' ')}`;
  }

  observe(solved: Solved): void {
    this.sites.forEach(({ body, kind, gravity }, at) => {
      const { position, speed, tip } = solved.limb(body.index);
      const series =
        kind === 'acceleration'
          ? specificForceOn(body, solved, solved.number(gravity))
          : { angle: position, velocity: speed, ...tip }[kind];
      solved.output(this.outputs[at].port, series, this.outputs[at].lead);
    });
  }
}

function specificForceOn(body: Coordinate, solved: Solved, gravity: Series): Series {
  const path: Coordinate[] = [];
  for (let above: Coordinate | undefined = body; above; above = above.holder) path.push(above);
  const { x, y } = vectorSumOf(path.map(({ index }) => solved.limb(index).tipAcceleration));
  const { tip, heading } = solved.limb(body.index);
  const { root } = body;
  // An arm turns the plane of the swing, which draws a bob toward the arm's tip.
  const centripetal = root.spin ? times(tip.x, squared(solved.limb(root.index).speed)) : ZERO;
  return over(
    minus(times(plus(y, gravity), heading.x), times(minus(x, centripetal), heading.y)),
    literal(CM_PER_METRE),
  );
}

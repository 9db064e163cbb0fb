// Angles are not wrapped, so a section at a bare angle sees one turn alone. This notices when there are others.
import { describeBody } from '../../../core/model/control-loop-types.js';
import { type Subject, valueAt } from '../formula-values.js';
import { type Formula, stateText, type Step } from '../read-formulas.js';

/** Those that are inside no sin, cos or tan. */
function bareAnglesIn(steps: Step[], place = steps.length - 1): Step[] {
  const { kind, name, a, b } = steps[place];
  if (a < 0) return kind === 'state' && name === 'angle' ? [steps[place]] : [];
  if (kind === 'sin' || kind === 'cos' || kind === 'tan') return [];
  return [...new Set([a, b])].flatMap((operand) => bareAnglesIn(steps, operand));
}

export class TurnWatch {
  private readonly ranges: { angle: Formula; least: number; most: number }[];

  constructor(
    { title, steps }: Formula,
    private readonly subject: Subject,
  ) {
    this.ranges = bareAnglesIn(steps).map((step) => ({
      angle: { title, steps: [step] },
      least: Infinity,
      most: -Infinity,
    }));
  }

  get warnings(): string[] {
    return this.ranges
      .filter(({ least, most }) => most - least > 2 * Math.PI)
      .map(({ angle: { title, steps } }) => {
        const [{ body }] = steps;
        const atBottom = `min(${stateText('angularVelocity', body)}, 1e-9 - abs(sin(${stateText('angle', body)} / 2)))`;
        return `${title} misses the passes of other turns, since ${describeBody(body)} goes right round and angles are not wrapped; "${atBottom}" cuts at the bottom, going forward, in every turn`;
      });
  }

  /** So many seconds into the tick. */
  see(seconds: number): void {
    for (const range of this.ranges) {
      const angle = valueAt(range.angle, this.subject, seconds);
      range.least = Math.min(range.least, angle);
      range.most = Math.max(range.most, angle);
    }
  }
}

// A scene's small swings about hanging at rest, each with a start from which the scene moves in that one alone.
import { CM_PER_METRE } from '../../core/basics/physics/unit-factors.js';
import type { Scenario } from '../../core/model/scenario.js';
import { linearize } from './linearize.js';
import { bodyIn, fieldIn, isPosition } from './names.js';
import { placedAt } from './placing.js';
import type { Mode } from './types.js';

/** Large enough to see, and small enough to stay one mode. A distance counts in lengths of the longest pendulum. */
const AMPLITUDE_RAD = 0.1;
/** Less is the rounding of an undamped mode. */
const LEAST_GROWTH_PER_RAD = 1e-6;
const SPEED_OF: Record<string, string> = { angle: 'angularVelocity', position: 'velocity', stretch: 'stretchVelocity' };

export interface NormalMode {
  /** As it swings, which with damping is a little slower than without. */
  frequencyHz: number;
  /** Something feeds it energy, so it does not stay small. */
  isGrowing: boolean;
  /** By state, such as `1.angle`: its share of the motion, from −1 to 1. */
  shares: Record<string, number>;
  start: Scenario;
}

export function normalModesOf(scenario: Scenario): { modes: NormalMode[]; warnings: string[] } {
  const pendulums = scenario.pendulums.map((each) => ({ ...each, angle: 0, angularVelocity: 0 }));
  const { model, placed } = linearize({ ...scenario, pendulums }, { inputs: [], outputs: [] });
  const longestM = Math.max(...pendulums.map(({ length }) => length)) / CM_PER_METRE;

  function normalModeOf({ shape, phase, eigenvalue: { real, imaginary } }: Mode): NormalMode {
    const names = Object.keys(shape).filter((name) => isPosition(name) && fieldIn(name) in SPEED_OF);
    const radiansOf = (name: string) => shape[name] / (fieldIn(name) === 'angle' ? 1 : longestM);
    const largestRad = Math.max(...names.map((name) => Math.abs(radiansOf(name))));
    const values = names.flatMap((name): [string, number][] => {
      const [size, cos, sin] = [
        (AMPLITUDE_RAD * shape[name]) / largestRad,
        Math.cos(phase[name]),
        Math.sin(phase[name]),
      ];
      return [
        [name, model.equilibrium[name] + size * cos],
        [`${bodyIn(name)}.${SPEED_OF[fieldIn(name)]}`, size * (real * cos - imaginary * sin) + 0],
      ];
    });
    return {
      frequencyHz: imaginary / (2 * Math.PI),
      isGrowing: real > LEAST_GROWTH_PER_RAD * imaginary,
      shares: Object.fromEntries(names.map((name) => [name, radiansOf(name) / largestRad])),
      start: placedAt(placed, Object.fromEntries(values)),
    };
  }
  return {
    modes: model.modes.filter(({ kind }) => kind === 'oscillation').map(normalModeOf),
    warnings: model.warnings,
  };
}

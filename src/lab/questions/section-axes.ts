// What a picture of a section at a formula has on its axes, and which unit a formula has.
import type { Unit } from '../../core/basics/field-table.js';
import type { World } from '../../core/engine/world.js';
import type { StateName } from '../../core/formula/expression.js';
import { BODY_READINGS } from '../../core/model/body-readings.js';
import { type BodyId, describeBody } from '../../core/model/control-loop-types.js';
import { bodiesIn, readFormula, readMeasure, stateText } from './read-formulas.js';

export interface SectionAxes {
  /** Formulas. */
  plotX?: string;
  plotY?: string;
}

/** What is known of a formula's values. */
export interface Quantity {
  text: string;
  label: string;
  unit?: Unit;
  /** It is a body's angle and nothing more. */
  isAngle: boolean;
}

const STATE_UNITS: Record<StateName, Unit> = {
  ...BODY_READINGS,
  angle: 'rad',
  angularVelocity: 'rad/s',
  x: 'cm',
  y: 'cm',
  position: 'cm',
  velocity: 'cm/s',
};

export function quantityOf(text: string, world: World, option?: string): Quantity {
  const { steps, totals } = readMeasure(text, world, option);
  const total = steps.length === 1 ? totals.at(0) : undefined;
  const [{ kind, name, body }, ...others] = total?.of.steps ?? steps;
  const isPlain = others.every((step) => step.kind === 'abs');
  if (isPlain && (kind === 'time' || (kind === 'parameter' && name === 'time')))
    return { text, label: 'time', unit: 's', isAngle: false };
  if (!isPlain || kind !== 'state') return { text, label: text, isAngle: false };
  const words = name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
  const isState = !total && others.length === 0;
  const label = isState ? words + (bodiesIn(world).length > 1 ? ` of ${describeBody(body)}` : '') : text;
  return { text, label, unit: STATE_UNITS[name as StateName], isAngle: isState && name === 'angle' };
}

/** By default the coordinate and the rate of the first body that the section leaves free. Time stands in for one that it fixes. */
export function sectionAxesOf(sectionAt: string, { plotX, plotY }: SectionAxes, world: World): Quantity[] {
  const { bodies } = world;
  const read = readFormula('--section-at', sectionAt, world).steps.filter(({ kind }) => kind === 'state');
  const freeStatesOf = (id: BodyId): string[] => {
    const isOnRail = typeof id === 'string' && !bodies.isArm(bodies.carriageOf(id) ?? NaN);
    const [coordinate, rate] = isOnRail ? (['position', 'velocity'] as const) : (['angle', 'angularVelocity'] as const);
    const names = read.flatMap(({ body, name }) =>
      body === id ? (name === 'x' || name === 'y' ? coordinate : name) : [],
    );
    return [coordinate, rate].filter((state) => !names.includes(state)).map((state) => stateText(state, id));
  };
  const byBody = bodiesIn(world).map(freeStatesOf);
  const free = byBody.find((states) => states.length === 2) ?? byBody.flat();
  const [x, y] = free.length >= 2 ? free : ['t', free.at(0) ?? 'angularVelocity'];
  return [quantityOf(plotX ?? x, world, '--plot-x'), quantityOf(plotY ?? y, world, '--plot-y')];
}

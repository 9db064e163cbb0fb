// A field that is drawn by chance, as it is typed: `mass=1..2` evenly, and `length=50+-2` or `length=50+-4%` normally.
import { badInput } from '../../../core/basics/errors.js';
import { shadowingWarnings } from '../../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { unitDoubt, unitWrittenIn } from '../../../core/scenario/units.js';
import { type Axis, quantitiesIn, type Refuse, targetNamed } from '../parse-axis.js';

const FORMS =
  'FIELD=FROM..TO, to draw evenly, or FIELD=MEAN+-SD, to draw normally, such as length=45..55 or length=50+-4%';

export type Spread = { from: number; to: number } | { mean: number; deviation: number };

/** Its `values` are only those at which a sweep is tried before it starts, the middle one first. */
export interface ScatteredAxis extends Axis {
  spread: Spread;
}

export const isScattered = (axis: Axis): axis is ScatteredAxis => 'spread' in axis;

export function parseScatter(text: string, scenario: ScenarioInput): ScatteredAxis {
  const refuse: Refuse = (reason) => {
    throw badInput(`--scatter ${text}: ${reason}`);
  };
  const parts = /^(?<key>[^=]+)=(?<first>[^:]+?)(?<sign>\.\.|\+\/?-|±)(?<second>[^:]+)$/.exec(text)?.groups;
  if (!parts)
    return refuse(`it must be ${FORMS}${/=[^:]+$/.test(text) ? "; a sweep's --vary holds a field at one value" : ''}`);
  if (text.includes('...')) refuse('two dots go between the ends, and a fraction begins with 0, as in 0..0.5');
  const { key, first, sign, second } = parts;
  const target = targetNamed(key, scenario, refuse);
  const percent = sign === '..' ? undefined : /^(.+)%\s*$/.exec(second)?.[1];
  const written = percent === undefined ? [first, second] : [first];
  const quantities = quantitiesIn(written, target.unit, refuse);
  const [{ value: one }, { value: other }] = [
    ...quantities,
    ...quantitiesIn(percent ? [percent] : [], undefined, refuse),
  ];
  const spread: Spread =
    sign === '..'
      ? { from: Math.min(one, other), to: Math.max(one, other) }
      : { mean: one, deviation: percent === undefined ? other : (Math.abs(one) * other) / 100 };
  const values = 'from' in spread ? [spread.from / 2 + spread.to / 2, spread.from, spread.to] : [one];

  const [least, most] = target.range;
  const allowed = `${target.name} must be from ${least} to ${most} ${target.unit ?? ''}`.trimEnd();
  if (values.some((value) => value < least || value > most)) refuse(allowed);
  if ('deviation' in spread) {
    if (spread.deviation < 0) refuse('the standard deviation must not be below 0');
    if (percent !== undefined && one === 0) refuse('a percentage of 0 is 0; give the standard deviation as a number');
    if (spread.deviation > most - least) refuse(`most draws would be out of range, since ${allowed}`);
  }
  const doubts = quantities.slice(0, sign === '..' ? 2 : 1).flatMap(({ isBare, value }) => {
    const doubt = isBare && unitDoubt(target.field, value);
    return doubt ? `--scatter ${text} has ${value}, ${doubt}` : [];
  });
  return {
    ...target,
    spread,
    values,
    typedUnit: written.map(unitWrittenIn).find(Boolean),
    warnings: [...shadowingWarnings(scenario, key), ...new Set(doubts)],
  };
}

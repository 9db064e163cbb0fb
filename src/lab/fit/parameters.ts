// What a fit's values are called.
import type { Unit } from '../../core/basics/field-table.js';
import { wrappedAngle } from '../../core/basics/physics/vector.js';
import { KINDS } from '../recordings/headings.js';
import { STARTING_FIELDS, type Unknown } from './free-fields.js';
import { hasScale, type Trace } from './residual-model.js';

type PixelUnit = 'px' | 'px/cm';

export interface Parameter {
  name: string;
  unit?: Unit | PixelUnit;
  value: number;
  /** One standard deviation; Infinity if the data do not fix it. */
  uncertainty: number;
}

export interface MotionParameter extends Parameter {
  role: 'field' | 'start' | 'zero' | 'scale';
}

export const isInPixels = (unit: Parameter['unit']): unit is PixelUnit => unit === 'px' || unit === 'px/cm';

export const unitOf = ({ kind, isScaleUnknown }: Trace): Unit | 'px' => (isScaleUnknown ? 'px' : KINDS[kind].unit);

export const isStart = ({ field }: Unknown): boolean => STARTING_FIELDS.includes(field);

/** No sensor tells whole turns. */
export const zeroOf = ({ kind }: Trace, value: number): number => (kind === 'angle' ? wrappedAngle(value) : value);

/** One for each of a run's values. */
export function parametersOf(
  unknowns: Unknown[],
  traces: Trace[],
  values: number[],
): Omit<MotionParameter, 'uncertainty'>[] {
  const areSeveral = traces.some(({ id }) => id !== traces[0].id);
  return [
    ...unknowns.map((unknown, at) => ({
      name: unknown.name,
      role: isStart(unknown) ? ('start' as const) : ('field' as const),
      unit: unknown.unit,
      value: values[at],
    })),
    ...traces.map((trace, at) => ({
      name: `${areSeveral ? `${trace.id}.` : ''}zero${trace.kind === 'x' || trace.kind === 'y' ? trace.kind.toUpperCase() : ''}`,
      role: 'zero' as const,
      unit: unitOf(trace),
      value: zeroOf(trace, values[unknowns.length + at]),
    })),
    ...(hasScale(traces)
      ? [{ name: 'pixelScale', role: 'scale', unit: 'px/cm', value: values[values.length - 1] } as const]
      : []),
  ];
}

import type { Fit, Parameter } from './fit.js';
import { KINDS } from '../recordings/headings.js';
import type { Recording } from '../recordings/recording.js';
import type { ShownUnits } from '../../core/scenario/shown-units.js';
import { warningLines } from '../../cli/output/format-reports.js';
import { alignColumns, countOf, fixed } from '../text.js';

const MOST_DIGITS = 10;

/** To two digits of its uncertainty. */
export function withUncertainty({ value, uncertainty, unit }: Parameter, units: ShownUnits): string {
  const { name, size } = units.of(unit);
  if (uncertainty === Infinity) return `${Number((value / size).toPrecision(4))} ${name} (not determined)`;
  const shownUncertainty = Math.max(uncertainty, Math.abs(value) * 10 ** (1 - MOST_DIGITS), 1e-15) / size;
  const decimals = Math.max(0, 1 - Math.floor(Math.log10(shownUncertainty)));
  return `${fixed(value / size, decimals)} ± ${fixed(shownUncertainty, decimals)} ${name}`.trimEnd();
}

export function summaryOf(
  { parameters, traces, startTime, scenario, warnings }: Fit,
  { fileName, timeUnit }: Recording,
  units: ShownUnits,
): string[] {
  const [from, to] = [startTime, startTime + (scenario.maxTime ?? 0)].map((seconds) =>
    Number((seconds / timeUnit.size).toPrecision(12)),
  );
  const count = traces.reduce((sum, { times }) => sum + times.length, 0);
  const meaningOf = (name: string) =>
    /(^|\.)zero/.test(name) ? "the sensor's zero" : /(^|\.)(angle|angularVelocity)$/.test(name) ? 'at the start' : '';
  return [
    `Fitted ${countOf(count, 'value')} of ${traces.map(({ name }) => name).join(', ')} in ${fileName}, from ${from} to ${to} ${timeUnit.name}.`,
    '',
    ...alignColumns(
      parameters.map((parameter) => [
        `  ${parameter.name}`,
        withUncertainty(parameter, units),
        meaningOf(parameter.name),
      ]),
    ),
    '',
    ...traces.map(
      ({ name, rms, unit }) =>
        `RMS of the residuals${traces.length > 1 ? ` of ${name}` : ''}: ${(rms / unit.size).toPrecision(3)} ${unit.name}`,
    ),
    'Each ± is one standard deviation.',
    ...(warnings.length > 0 ? ['', ...warningLines(warnings)] : []),
  ];
}

/** In the fields' own units. JSON makes null of an uncertainty that is endless. */
export function jsonOf({ parameters, rms, traces, hasConverged, startTime, warnings }: Fit): object {
  return {
    parameters: Object.fromEntries(
      parameters.map(({ name, value, uncertainty, unit }) => [name, { value, uncertainty, unit }]),
    ),
    rms,
    columns: traces.map((trace) => ({
      name: trace.name,
      pendulum: trace.id,
      count: trace.times.length,
      rms: trace.rms,
      unit: KINDS[trace.kind].unit,
    })),
    startTime,
    hasConverged,
    warnings,
  };
}

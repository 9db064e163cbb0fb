// A sweep's verdict, for people.
import type { ShownUnit, ShownUnits } from '../../../core/scenario/display-units.js';
import { countOf } from '../../text-tables.js';
import type { Axis } from '../parse-axis.js';
import { unitOfAxis } from '../report-interface.js';
import { isScattered } from '../scatter/parse-scatter.js';
import type { Explanation } from './explain-failures.js';
import { COULD_NOT_START } from './judge-run.js';
import type { PassRate, SweepVerdict } from './tally.js';

const MOST_LISTED = 20;
const DIGITS = 4;

/** With more digits where it would else seem to be all or none. */
function percentOf(share: number): string {
  const distance = Math.min(share, 1 - share);
  const decimals = distance > 0 ? Math.max(1, Math.ceil(-Math.log10(100 * distance))) : 0;
  return `${(100 * share).toFixed(decimals)}%`;
}

export function passRateText({ runCount, passedCount, passRate, confidenceInterval }: PassRate): string {
  const interval = confidenceInterval.map(percentOf).join(' to ');
  return `${passedCount} of ${countOf(runCount, 'run')} passed: a pass rate of ${percentOf(passRate)} (95% confidence interval ${interval})`;
}

const amountOf = (value: number, { size, name }: ShownUnit, digits = DIGITS): string =>
  `${Number((value / size).toPrecision(digits))} ${name}`.trimEnd();

function listed(lines: string[]): string[] {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].map((line) => `  ${line}`);
}

export function verdictLines(verdict: SweepVerdict, axes: Axis[], units: ShownUnits): string[] {
  const { runCount, passedCount, byVaried, failures, explainingFields, worst } = verdict;
  if (runCount === 0) return ['There was no run to check.'];
  const unitOf = new Map(axes.map((axis) => [axis.name, unitOfAxis(axis, units)]));
  const shown = (field: string, value: number, digits?: number) =>
    amountOf(value, unitOf.get(field) ?? units.of(undefined), digits);
  const explained = ({ field, ranges, ...inside }: Explanation): string => {
    const where = ranges.map((ends) => [...new Set(ends.map((end) => shown(field, end)))].join(' to '));
    const others = `${runCount - passedCount - inside.failedCount} of the other ${runCount - inside.runCount}`;
    return `${field}: at ${where.join(' and at ')}, ${inside.failedCount} of ${countOf(inside.runCount, 'run')} failed, against ${others}`;
  };
  const lines = [
    `${passRateText(verdict)}.`,
    ...listed(
      byVaried.map(({ varied, ...rate }) => {
        const values = Object.entries(varied).map(([field, value]) => `${field}=${shown(field, value, 10)}`);
        return `at ${values.join(', ')}, ${passRateText(rate)}`;
      }),
    ),
  ];
  if (!axes.some(isScattered))
    lines.push('These runs are a grid, so the interval says nothing of other plants; --scatter draws a sample.');
  if (failures.length > 0) {
    const noteOn = (cause: string) =>
      cause === COULD_NOT_START ? ', since the values do not go together; that is no fault of a controller' : '';
    lines.push(
      'Failures:',
      ...listed(failures.map(({ cause, runCount: count }) => `${countOf(count, 'run')}: ${cause}${noteOn(cause)}`)),
    );
    if (explainingFields.length > 0)
      lines.push('The fields that best explain them:', ...listed(explainingFields.map(explained)));
    else if (passedCount > 0)
      lines.push('No field is singled out: the runs are too few for that, or the failures too spread.');
  }
  if (worst) {
    const margin = worst.margin === undefined ? '' : `, with a margin of ${Number(worst.margin.toPrecision(DIGITS))}`;
    lines.push(`The worst is run ${worst.run}${margin}${worst.failure === undefined ? '.' : `: ${worst.failure}`}`);
  }
  return lines;
}

// Puts a finished figure on log axes.
import type * as Plot from '@observablehq/plot';
import { extent, range, ticks } from 'd3-array';
import { badInput } from '../../core/basics/errors.js';
import { type Figure, GAP, type Panel, type Trace } from './figure.js';
import type { LogScale } from './figure-style.js';

const AXES = ['x', 'y'] as const;
const MOST_TICKS = 9;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

export function logAxisOf(axis: Plot.ScaleOptions, [least, most]: readonly number[]): Plot.ScaleOptions {
  const domain = most > least * 1.0001 ? [least, most] : [least / 2, most * 2];
  const isPlain = least >= 1e-4 && most < 1e6;
  const tickFormat = (value: number) => (isPlain ? String(Number(value.toPrecision(10))) : asPowerOfTen(value));
  return {
    ...axis,
    type: 'log',
    domain,
    nice: false,
    ticks: logTicksIn(domain, typeof axis.ticks === 'number' ? axis.ticks : MOST_TICKS),
    tickFormat,
  };
}

function logTicksIn([least, most]: number[], mostCount: number): number[] {
  const [first, last] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const decades = Math.log10(most / least);
  if (decades < 1) return ticks(least, most, Math.min(6, mostCount));
  // The library leaves out the label of a higher digit than these.
  const digits = 3 * decades > mostCount ? [1] : decades > 2 ? [1, 3] : [1, 2, 5];
  const stride = Math.ceil(decades / mostCount);
  return range(first, last + 1)
    .filter((power) => power % stride === 0)
    .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
    .filter((tick) => tick >= least && tick <= most);
}

function asPowerOfTen(value: number): string {
  const [digits, power] = Number(value.toPrecision(10)).toExponential().split('e').map(Number);
  const raised = String(power).replace(/./g, (sign) => (sign === '-' ? '⁻' : SUPERSCRIPTS[Number(sign)]));
  return `${digits === 1 ? '' : `${digits}×`}10${raised}`;
}

const flattened = (marks: Plot.Markish): Plot.Markish[] => (Array.isArray(marks) ? marks.flatMap(flattened) : [marks]);
const isTrace = (mark: Plot.Markish): mark is Trace => typeof mark === 'object' && mark !== null && 'redrawn' in mark;

/** An axis that is logarithmic already stays as it is. What is not above 0 is left out, and a note says so. */
export function onLogAxes(figure: Figure, scales: readonly LogScale[]): Figure {
  if (scales.includes('colour') && !figure.panels.some(({ color }) => color?.type === 'log'))
    throw badInput('--log colour needs a heat map, which a sweep of two fields draws');
  const notes = new Set(figure.notes);
  const pointsIn = (panels: Panel[]) =>
    panels.flatMap(({ marks }) => flattened(marks).filter(isTrace)).flatMap(({ points }) => points);
  const panels = figure.panels.map((panel): Panel => {
    const isLog = AXES.map((name) => scales.includes(name) && panel[name]?.type !== 'log');
    if (!isLog.includes(true)) return panel;
    const isShown = (point: readonly number[]) => point.every((value, axis) => !isLog[axis] || value > 0);
    const axes = AXES.flatMap((name, axis) => {
      if (!isLog[axis]) return [];
      // Panels that had one domain keep one.
      const domainTextOf = (each: Panel) => String(each[name]?.domain as number[] | undefined);
      const alike = panel[name]?.domain
        ? figure.panels.filter((each) => domainTextOf(each) === domainTextOf(panel))
        : [panel];
      const points = pointsIn(alike).filter(([x, y]) => !Number.isNaN(x + y));
      const [least, most] = extent(points.filter(isShown), (point) => point[axis]);
      if (least === undefined)
        throw badInput(`--log ${scales.join('')} leaves nothing to draw, since a log axis shows only values above 0`);
      if (points.some((point) => point[axis] <= 0))
        notes.add(`Values of 0 or less are left out of the log ${name} axis.`);
      return [[name, logAxisOf({ inset: name === 'y' ? 8 : panel.inset, ...panel[name] }, [least, most])] as const];
    });
    const marks = flattened(panel.marks).map((mark) =>
      isTrace(mark)
        ? mark.redrawn(
            mark.points.map((point) => (isShown(point) ? point : GAP)),
            isLog,
          )
        : mark,
    );
    return { ...panel, ...Object.fromEntries(axes), marks };
  });
  return { ...figure, panels, notes: [...notes] };
}

// A figure is a title, panels one above the other, and a legend beside them. Plot draws each as an SVG of its own.
import * as Plot from '@observablehq/plot';
import { extent, range } from 'd3-array';
import { DOMParser } from 'linkedom';
import { withXmlCharacters } from '../../core/basics/escape-user-text.js';
import { labelOf, type ShownUnit } from '../../core/scenario/display-units.js';

export const FONT_FAMILY = 'DejaVu Sans';
const WIDTH = 1080;
export const PANEL_WIDTH = 850;
export const MARGINS = { marginLeft: 92, marginRight: 20, marginTop: 16, marginBottom: 50 };
export const FULL_HEIGHT = 460;
const LABEL_OFFSET = 80;
/** Plot may put ticks at 0.63 of this, where long numbers must still stand apart. */
const X_TICK_SPACING = 95;
const TITLE_MARGIN = 12;
const TITLE_LINE_HEIGHT = 20;
const TITLE_LINE = /\S.{0,99}(?=\s|$)|\S{100}/gu;
const NOTE_HEIGHT = 18;
const LEGEND_ROW_HEIGHT = 34;
/** A label's size times its length, if it is to stay on the page. */
const LEGEND_EMS = 360;
const HEADING_EMS = 14;
/** Points that are closer than a share of the panel like this look like one. */
const DOT_GRID = 1500;

// prettier-ignore
export const COLOURS = [
  '#2b6fe8', '#e8770f', '#12a072', '#d6409f', '#8154e0', '#0c9bb8', '#b39200', '#a0593c',
  '#1b2a6b', '#6b8e23', '#8b1a4a', '#777777', '#e04b4b', '#00695c', '#b57edc', '#222222',
];
const NOTE_COLOUR = '#666666';

export type Point = readonly [x: number, y: number];
export const GAP: Point = [NaN, NaN];
export type Panel = Plot.PlotOptions & { height: number };

export interface LegendEntry {
  colour: string;
  label: string;
  note?: string;
  dashes?: string;
  /** Of the panel that it stands beside. By default it is the next in a list. */
  panel?: number;
}

export interface Figure {
  title: string;
  panels: Panel[];
  /** Or a panel that takes its place, such as a scale of colours. */
  legend: LegendEntry[] | Panel;
  /** Under the panels: what the figure leaves out. */
  notes?: string[];
  /** Drawn as notes are, but not given as warnings. */
  caption?: string[];
}

export const axisOf = (label: string, more: Plot.ScaleOptions = {}): Plot.ScaleOptions => ({
  label,
  labelAnchor: 'center',
  labelArrow: 'none',
  grid: true,
  tickSpacing: 70,
  nice: true,
  tickFormat: (value: number) => String(Number(value.toPrecision(10))).replace('-', '−'),
  ...more,
  ...(label.endsWith('(°)') && inPartsOfATurn(more)),
});

/** For a wide range of degrees, unless its ticks were chosen. An end that nearly reaches a grid line is taken to it. */
function inPartsOfATurn({ domain = [0, 0], ticks, grid = true }: Plot.ScaleOptions): Plot.ScaleOptions {
  const [least, most] = domain as number[];
  const step = most - least > 140 && [30, 45, 90, 180, 360].find((degrees) => most - least <= 8.5 * degrees);
  if (!step || ticks !== undefined) return {};
  const slack = grid ? 0.3 : 0;
  const [first, last] = [Math.ceil(least / step - slack), Math.floor(most / step + slack)];
  return {
    nice: false,
    domain: [Math.min(least, first * step), Math.max(most, last * step)],
    ticks: range(first, last + 1).map((count) => count * step),
  };
}

/** Such as "Drive frequency (Hz)". */
export const captionOf = (words: string, unit: ShownUnit): string => withSymbol(capitalised(words), unit);

export const capitalised = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);

/** For a name that must stay as it was typed. */
export const withSymbol = (name: string, unit: ShownUnit): string => labelOf(name, { ...unit, name: symbolOf(unit) });

export const symbolOf = ({ name }: ShownUnit): string => name.replace(/^deg(rees?)?\b/, '°').replace(/^1\/s$/, 's⁻¹');

/** A mark that keeps its points, so that it can be drawn again for log axes. */
export interface Trace extends Plot.Line {
  points: readonly Point[];
  redrawn(points: readonly Point[], isLog: readonly boolean[]): Trace;
}

/** A point of NaN leaves a gap. `dashes` are as SVG has them. */
export function lineThrough(points: readonly Point[], stroke: string, strokeWidth = 1.4, dashes?: string): Trace {
  const redrawn = (others: readonly Point[]) => lineThrough(others, stroke, strokeWidth, dashes);
  return Object.assign(Plot.line(points, { stroke, strokeWidth, strokeDasharray: dashes }), { points, redrawn });
}

/** As one path of strokes with no length, since a bifurcation diagram has a hundred thousand. */
export function dotsAt(
  points: readonly Point[],
  stroke: string,
  diameter: number,
  isLog: readonly boolean[] = [],
): Trace {
  const known = points.filter(([x, y]) => !Number.isNaN(x + y));
  const places = known.map(([x, y]): Point => [isLog[0] ? Math.log(x) : x, isLog[1] ? Math.log(y) : y]);
  const [cellWidth, cellHeight] = [0, 1].map((axis) => spanOf(places, axis) / DOT_GRID || 1);
  const distinct = new Map(
    places.map(([x, y], index) => [`${Math.round(x / cellWidth)} ${Math.round(y / cellHeight)}`, known[index]]),
  );
  const apart = [...distinct.values()].flatMap((point): Point[] => [point, GAP]);
  const redrawn: Trace['redrawn'] = (others, areLog) => dotsAt(others, stroke, diameter, areLog);
  return Object.assign(Plot.line(apart, { stroke, strokeWidth: diameter }), { points, redrawn });
}

function spanOf(points: readonly Point[], axis: number): number {
  let [least, most] = [Infinity, -Infinity];
  for (const point of points) [least, most] = [Math.min(least, point[axis]), Math.max(most, point[axis])];
  return most - least;
}

export function svgOf({ title, panels, legend, caption = [], notes: omissions = [] }: Figure): string {
  const notes = [...caption, ...omissions];
  // An HTML document would leave "&" and "<" in attributes as they are.
  const document = new DOMParser().parseFromString('<svg/>', 'image/svg+xml') as never;
  const drawn = (options: Panel, x: number, y: number): string => {
    const svg = Plot.plot({ ...options, document }) as {
      setAttribute(name: string, value: unknown): void;
      outerHTML: string;
    };
    for (const [name, value] of Object.entries({
      x,
      y,
      'font-family': `${FONT_FAMILY}, sans-serif`,
      'font-size': 13,
      overflow: 'visible',
    }))
      svg.setAttribute(name, value);
    return withXmlCharacters(svg.outerHTML);
  };
  const titleLines = title.match(TITLE_LINE) ?? [];
  const titleHeight = 2 * TITLE_MARGIN + titleLines.length * TITLE_LINE_HEIGHT;
  const tops = panels.reduce((ys, { height }) => [...ys, ys[ys.length - 1] + height], [titleHeight]);
  const side = Array.isArray(legend) ? legendPanel(legend, tops) : legend;
  const notesTop = Math.max(tops[panels.length], titleHeight + side.height);
  const height = notesTop + notes.length * NOTE_HEIGHT + 8;
  const atLeft = { frameAnchor: 'left', dx: MARGINS.marginLeft } as const;
  const heading = Plot.text([titleLines.join('\n')], { ...atLeft, fontSize: 16, lineHeight: TITLE_LINE_HEIGHT / 16 });
  const parts = [
    drawn({ width: WIDTH, height: titleHeight, margin: 0, ariaLabel: title, marks: [heading] }, 0, 0),
    ...panels.map((panel, index) => {
      const marks = [Plot.frame({ stroke: '#999' }), ...(panel.marks ?? [])];
      const x = panel.x && { ...panel.x, tickSpacing: X_TICK_SPACING };
      const y = { labelOffset: LABEL_OFFSET, ...panel.y };
      return drawn({ width: PANEL_WIDTH, ...MARGINS, ...panel, ...(x && { x }), y, marks }, 0, tops[index]);
    }),
    drawn({ width: WIDTH - PANEL_WIDTH, ...side }, PANEL_WIDTH, titleHeight),
    ...notes.map((note, index) => {
      const marks = [Plot.text([note], { ...atLeft, fontSize: 11, fill: NOTE_COLOUR })];
      return drawn({ width: WIDTH, height: NOTE_HEIGHT, margin: 0, marks }, 0, notesTop + index * NOTE_HEIGHT);
    }),
  ];
  const size = `width="${WIDTH}" height="${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${WIDTH} ${height}" color="#222">`,
    `<rect ${size} fill="#fff"/>`,
    // Two decimals of a pixel are plenty, and halve the file.
    ...parts.map((part) =>
      part
        .replace(
          /(<path[^>]* d=")([^"]+)/g,
          (_, start: string, path: string) => start + path.replace(/(?<=\.\d\d)\d+/g, ''),
        )
        .replaceAll('><', '>\n<'),
    ),
    '</svg>\n',
  ].join('\n');
}

function legendPanel(entries: LegendEntry[], tops: number[]): Panel {
  const rows = entries.map((entry, index) => ({
    ...entry,
    y: entry.panel === undefined ? 26 + index * LEGEND_ROW_HEIGHT : tops[entry.panel] - tops[0] + 16,
  }));
  const height = Math.max(0, ...rows.map(({ y }) => y)) + LEGEND_ROW_HEIGHT;
  const keyed = rows.filter(({ colour }) => colour !== 'none');
  const headings = rows.filter(({ colour, note }) => colour === 'none' && note === undefined);
  const others = rows.filter((row) => !headings.includes(row));
  const beside = { x: 30, y: 'y', textAnchor: 'start' } as const;
  return {
    height,
    margin: 0,
    axis: null,
    x: { type: 'identity' },
    y: { type: 'identity' },
    marks: [
      keyed.map(({ y, colour, dashes }) =>
        Plot.ruleY([y], { x1: 2, x2: 22, stroke: colour, strokeWidth: 4, strokeDasharray: dashes }),
      ),
      Plot.text(headings, { ...beside, x: 2, text: 'label', lineWidth: HEADING_EMS }),
      Plot.text(others, {
        ...beside,
        text: 'label',
        fontSize: ({ label }: LegendEntry) => Math.min(13, LEGEND_EMS / label.length),
      }),
      Plot.text(rows, { ...beside, text: 'note', dy: 14, fontSize: 11, fill: NOTE_COLOUR }),
    ],
  };
}

/** Values that hardly differ are drawn as the constant that they seem. */
export function domainOf(values: number[], leastShare = 1e-4): [number, number] {
  const [least = 0, most = 0] = extent(values);
  const margin = most - least > leastShare * Math.abs(most) ? 0 : 0.05 * Math.abs(most) || 1;
  return [least - margin, most + margin];
}

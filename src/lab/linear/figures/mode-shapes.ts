// Each mode as its mechanism displaced, over the mechanism where the model is taken. All are to one scale.
import * as Plot from '@observablehq/plot';
import { extent, max, range } from 'd3-array';
import { CM_PER_METRE } from '../../../core/basics/physics/unit-factors.js';
import { isArm } from '../../../core/model/cart-fields.js';
import { COLOURS, type Figure, GAP, MARGINS, PANEL_WIDTH, type Point } from '../../figures/figure.js';
import { describeMode, unitOf } from '../describe.js';
import type { Linearised } from '../linearize.js';
import { bodyIn, fieldIn, isPosition } from '../names.js';
import { placedAt } from '../placing.js';
import type { Mode } from '../types.js';
import { type Segment, type Sketch, sketchOf } from './sketch.js';

const MOST_MODES = 12;
/** Of the largest motion: in rad, or as a share of the longest rod. */
const SWING = 0.3;
/** A spring is drawn no shorter than this share of its length, so that the bobs at its ends do not cross. */
const SHORTEST_SPRING = 0.5;
const SLIGHT_SHARE = 1e-3;
const REST_COLOUR = '#c4c4c4';
const [CAPTION_HEIGHT, PADDING, TALLEST_SKETCH] = [50, 26, 230];
const COIL_TURNS = 7;

export function modeShapesFigure(linearised: Linearised): Figure {
  const { modes, stability } = linearised.model;
  const cells = modes.slice(0, MOST_MODES).map((mode) => ({ mode, ...sketchesOf(mode, linearised) }));
  const boxes = cells.map(({ rest, moved }) => boxAround([rest, moved]));
  const [widthCm, heightCm] = [0, 1].map((axis) => max(boxes, (box) => box[axis].size) || 1);
  const rowCount = Math.ceil(cells.length / (widthCm > 2 * heightCm ? 2 : 3));
  const columnCount = Math.ceil(cells.length / rowCount);
  const cellWidth = (PANEL_WIDTH - MARGINS.marginLeft - MARGINS.marginRight) / columnCount;
  const scale = Math.min((cellWidth - 2 * PADDING) / widthCm, TALLEST_SKETCH / heightCm);
  const cellHeight = CAPTION_HEIGHT + scale * heightCm + 2 * PADDING;
  const marks = cells.flatMap(({ mode, rest, moved }, at) => {
    const [left, top] = [
      MARGINS.marginLeft + (at % columnCount) * cellWidth,
      Math.floor(at / columnCount) * cellHeight + 1,
    ];
    const [across, up] = boxes[at];
    const [x, y] = [left + cellWidth / 2, top + CAPTION_HEIGHT + PADDING];
    const inPixels = (point: Point): Point => [
      x + scale * (point[0] - across.middle),
      y + scale * (up.middle + up.size / 2 - point[1]),
    ];
    return [
      Plot.rect([0], { x1: left, x2: left + cellWidth, y1: top, y2: top + cellHeight, stroke: '#999' }),
      Plot.text([[x, top + 18]], {
        text: () => `Mode ${at + 1}${isOfCoil(mode.shape) ? ': a motor’s current' : ''}`,
        fontSize: 14,
      }),
      Plot.text([[x, top + 38]], { text: () => describeMode(mode), fontSize: 12 }),
      ...marksOf(rest, inPixels, REST_COLOUR),
      ...marksOf(moved, inPixels, COLOURS[0]),
    ];
  });
  const identity = { type: 'identity', axis: null } as const;
  const margins = { marginTop: 1, marginBottom: 9 };
  return {
    title: `Modes about the ${stability === 'unstable' ? 'unstable ' : ''}${stability ? 'equilibrium' : 'start'}`,
    panels: [{ height: rowCount * cellHeight + 10, ...margins, x: identity, y: identity, marks }],
    legend: [
      { colour: REST_COLOUR, label: stability ? 'Equilibrium' : 'Start' },
      { colour: COLOURS[0], label: 'Displaced', note: 'much enlarged' },
      ...(linearised.placed.carts.some(isArm)
        ? [{ colour: 'none', label: 'A box is an arm’s tip', note: 'on its circle, unrolled' }]
        : []),
    ],
    notes: modes.length > MOST_MODES ? [`Only the slowest ${MOST_MODES} of the ${modes.length} modes are drawn.`] : [],
  };
}

const isOfCoil = (shape: Mode['shape']): boolean =>
  Object.entries(shape).every(([name, size]) => !isPosition(name) || Math.abs(size) < 0.5);

function sketchesOf({ shape, phase }: Mode, { model, placed }: Linearised): { rest: Sketch; moved: Sketch } {
  const bodyNames = new Set(Object.keys(shape).map(bodyIn));
  const rest = sketchOf(placed, bodyNames);
  const rodMetres = (max([...rest.rods, ...rest.springs], lengthOf) ?? CM_PER_METRE) / CM_PER_METRE;
  const largest = max(Object.keys(shape), (name) => {
    if (fieldIn(name) === 'current') return isOfCoil(shape) ? Math.abs(shape[name]) : 0;
    return Math.abs(shape[name]) / (unitOf(name) === 'm' ? rodMetres : 1);
  });
  const movedBy = (size: number): Sketch => {
    const values = Object.keys(shape).map(
      (name) => [name, model.equilibrium[name] + size * shape[name] * Math.cos(phase[name])] as const,
    );
    return sketchOf(placedAt(placed, Object.fromEntries(values)), bodyNames);
  };
  const size = SWING / (largest ?? 1);
  const slightly = movedBy(size * SLIGHT_SHARE);
  const squeezes = rest.springs.map(
    (spring, at) => (1 - lengthOf(slightly.springs[at]) / lengthOf(spring)) / SLIGHT_SHARE,
  );
  return { rest, moved: movedBy(size / Math.max(1, (max(squeezes) ?? 0) / (1 - SHORTEST_SPRING))) };
}

const lengthOf = ([from, to]: Segment): number => Math.hypot(to[0] - from[0], to[1] - from[1]);

function boxAround(sketches: Sketch[]): { middle: number; size: number }[] {
  const points = sketches.flatMap(({ pins, fixings, carts }) => [...pins, ...fixings, ...carts.flat()]);
  return [0, 1].map((axis) => {
    const [least = 0, most = 0] = extent(points, (point) => point[axis]);
    return { middle: (least + most) / 2, size: most - least };
  });
}

function marksOf(sketch: Sketch, inPixels: (point: Point) => Point, colour: string): Plot.Markish[] {
  const ends = (segments: Segment[]) => segments.map(([from, to]): Segment => [inPixels(from), inPixels(to)]);
  const lines = (paths: (readonly Point[])[], strokeWidth: number) =>
    Plot.line(
      paths.flatMap((path) => [...path, GAP]),
      { stroke: colour, strokeWidth },
    );
  return [
    ...ends(sketch.carts).map(([[x1, y1], [x2, y2]]) =>
      Plot.rect([0], {
        x1: x1 - 16,
        x2: x2 + 16,
        y1: Math.min(y1, y2) - 7,
        y2: Math.max(y1, y2) + 7,
        stroke: colour,
        strokeWidth: 2,
        fill: colour,
        fillOpacity: 0.15,
      }),
    ),
    lines(ends(sketch.springs).map(coilBetween), 1.3),
    lines(ends(sketch.rods), 2.5),
    Plot.dot(sketch.pins.map(inPixels), { r: 3, fill: colour }),
    Plot.dot(sketch.bobs.map(inPixels), { r: 8, fill: colour }),
    Plot.dot(sketch.fixings.map(inPixels), { r: 4, fill: '#222' }),
  ];
}

function coilBetween(segment: Segment): Point[] {
  const [from, to] = segment;
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const width = 5 / (lengthOf(segment) || 1);
  const at = (share: number, side: number): Point => [
    from[0] + share * dx - side * width * dy,
    from[1] + share * dy + side * width * dx,
  ];
  const turns = range(2 * COIL_TURNS).map((half) => at(0.2 + (0.3 * (half + 0.5)) / COIL_TURNS, (-1) ** half));
  return [from, at(0.2, 0), ...turns, at(0.8, 0), to];
}

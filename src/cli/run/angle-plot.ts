// Angle against time, as an SVG that stands alone. All its text is ours or a number, so none needs escaping.
import { extent, nice, ticks } from 'd3-array';
import type { RunResult } from '../../library/types.js';
import type { AngleTraces } from './angle-traces.js';
import { countOf, fixed } from '../output/text.js';

const [WIDTH, HEIGHT] = [1080, 480];
const [LEFT, RIGHT, TOP, BOTTOM] = [80, 880, 56, 424];
const TICK_COUNT = 8;
const LEGEND_ROW_HEIGHT = 30;
// prettier-ignore
const COLOURS = [
  '#2b6fe8', '#e8770f', '#12a072', '#d6409f', '#8154e0', '#0c9bb8',
  '#b39200', '#a0593c', '#1b2a6b', '#6b8e23', '#8b1a4a', '#777777',
];
const COLLISION_COLOUR = '#d92d20';

export const MOST_PLOTTED = COLOURS.length;

const text = (x: number, y: number, content: string | number, attributes = ''): string =>
  `<text x="${fixed(x, 1)}" y="${fixed(y, 1)}" ${attributes}>${content}</text>`;

export function anglePlot(traces: AngleTraces, result: RunResult): string {
  const lines = traces.pendulums.map((id) => traces.linesOf(id));
  const [least = 0, most = 0] = extent(lines.flat(2), ({ angle }) => angle);
  const margin = Math.max((most - least) * 0.02, most - least < 1e-9 ? 0.1 : 0);
  const [low, high] = nice(least - margin, most + margin, TICK_COUNT);
  const xOf = (time: number) => LEFT + ((RIGHT - LEFT) * time) / result.maxTime;
  const yOf = (angle: number) => BOTTOM - ((BOTTOM - TOP) * (angle - low)) / (high - low);

  const timeAxis = ticks(0, result.maxTime, TICK_COUNT).flatMap((time) => [
    `<path d="M${fixed(xOf(time), 1)} ${TOP}V${BOTTOM}" stroke="#e6e6e6"/>`,
    text(xOf(time), BOTTOM + 20, time, 'text-anchor="middle"'),
  ]);
  const angleAxis = ticks(low, high, TICK_COUNT).flatMap((angle) => [
    `<path d="M${LEFT} ${fixed(yOf(angle), 1)}H${RIGHT}" stroke="${angle === 0 ? '#aaa' : '#e6e6e6'}"/>`,
    text(LEFT - 8, yOf(angle) + 4, angle, 'text-anchor="end"'),
  ]);
  const curves = lines.flatMap((stretches, index) =>
    stretches.map((points) => {
      const pairs = points.map(({ time, angle }) => `${fixed(xOf(time), 2)},${fixed(yOf(angle), 2)}`);
      return `<polyline points="${pairs.join(' ')}" stroke="${COLOURS[index]}"/>`;
    }),
  );
  const title = titleOf(traces.pendulums.length, result);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" ` +
      'role="img" font-family="sans-serif" font-size="13" fill="#222">',
    `<title>${title}</title>`,
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`,
    text(LEFT, 28, title, 'font-size="16" font-weight="bold"'),
    ...timeAxis,
    ...angleAxis,
    text((LEFT + RIGHT) / 2, HEIGHT - 12, 'time (s)', 'text-anchor="middle"'),
    text(-(TOP + BOTTOM) / 2, 20, 'angle (rad)', 'text-anchor="middle" transform="rotate(-90)"'),
    `<path d="M${LEFT} ${TOP}V${BOTTOM}H${RIGHT}" fill="none" stroke="#555"/>`,
    '<g fill="none" stroke-width="1.4" stroke-linejoin="round">',
    ...curves,
    '</g>',
    ...collisionMarks(traces.pendulums, result, xOf),
    ...traces.pendulums.flatMap((id, index) => legendEntry(id, index, result)),
    '</svg>\n',
  ].join('\n');
}

function titleOf(plottedCount: number, { pendulumCount, maxTime }: RunResult): string {
  const subject =
    plottedCount < pendulumCount ? `${plottedCount} of ${pendulumCount} pendulums` : countOf(plottedCount, 'pendulum');
  return `Angle of ${subject} over ${maxTime} s`;
}

/** The cart that carries its chain, whose end stops it feels. */
function cartUnder(id: number, result: RunResult): string | undefined {
  const { parent, cart } = result.pendulums.find((pendulum) => pendulum.id === id) ?? {};
  return parent === undefined ? cart : cartUnder(parent, result);
}

function collisionMarks(ids: number[], result: RunResult, xOf: (time: number) => number) {
  const { collisions, collisionCount } = result;
  const carts = new Set(ids.flatMap((id) => cartUnder(id, result) ?? []));
  const plotted = collisions.filter(({ pendulum, otherPendulum, cart }) =>
    cart === undefined ? ids.some((id) => id === pendulum || id === otherPendulum) : carts.has(cart),
  );
  if (plotted.length === 0) return [];
  const marks = new Set(plotted.map(({ time }) => `M${fixed(xOf(time), 1)} ${TOP - 12}v9`));
  const label = collisions.length < collisionCount ? 'the latest collisions' : 'collisions';
  return [
    `<path d="${[...marks].join('')}" stroke="${COLLISION_COLOUR}"/>`,
    text(RIGHT + 16, TOP - 4, label, `fill="${COLLISION_COLOUR}"`),
  ];
}

function legendEntry(id: number, index: number, { pendulums }: RunResult): string[] {
  const { motion = 'removed', period } = pendulums.find((pendulum) => pendulum.id === id) ?? {};
  const cycle = motion === 'rotating' ? 'a turn in' : 'period';
  const note = period === undefined ? motion.replaceAll('-', ' ') : `${cycle} ${fixed(period, 4)} s`;
  const y = TOP + 18 + index * LEGEND_ROW_HEIGHT;
  return [
    `<path d="M${RIGHT + 16} ${y - 4}h20" stroke="${COLOURS[index]}" stroke-width="3"/>`,
    text(RIGHT + 44, y, `pendulum ${id}`),
    text(RIGHT + 44, y + 13, note, 'font-size="11" fill="#666"'),
  ];
}

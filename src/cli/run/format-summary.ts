import type { RunResult } from '../../lab/runs/types.js';
import { cartTable, collisionTable, parameterLines, pendulumTable, warningLines } from '../output/format-reports.js';
import { countOf, fixed, table } from '../../lab/text-tables.js';
import type { SwingChoice } from '../../lab/measures/first-last-or-all.js';
import { swingTables } from './swing-tables.js';
import {
  ENERGY_CHANGES,
  ENERGY_STORES,
  heldJoulesOf,
  joulesOf,
  type EnergyTerm,
} from '../../core/model/energy-terms.js';

const MAX_LISTED_COLLISIONS = 10;
const MAX_LISTED_POINTS = 20;

export function formatSummary(result: RunResult, swing?: SwingChoice): string {
  const { time, pendulumCount, collisionCount, warnings, stateHash } = result;
  const armCount = result.carts.filter(({ angle }) => angle !== undefined).length;
  const andCarts = Object.entries({ cart: result.carts.length - armCount, arm: armCount })
    .map(([noun, count]) => (count > 0 ? ` and ${countOf(count, noun)}` : ''))
    .join('');
  return [
    [
      `Ran ${countOf(pendulumCount, 'pendulum')}${andCarts} for ${time} s, with ${countOf(collisionCount, 'collision')}.`,
      ...solvedLines(result),
      ...(result.until?.isReached ? [`It ended where ${result.until.formula} rose through 0.`] : []),
    ],
    sectionLines(result),
    lyapunovLines(result),
    ...swingTables(result, swing),
    pendulumTable(result.pendulums),
    cartTable(result.carts),
    parameterLines(result.parameters),
    collisionLines(result),
    energyLines(result),
    warningLines(warnings),
    [`State hash: ${stateHash}`],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** For standard error, when a file takes the summary's place. */
export const answerLines = (result: RunResult): string[] =>
  [solvedLines, sectionLines, lyapunovLines].flatMap((linesOf) => linesOf(result));

function solvedLines({ solved }: RunResult): string[] {
  if (!solved) return [];
  return [`For that energy, it started with ${solved.field} at ${solved.value} ${solved.unit ?? ''}.`];
}

function sectionLines({ section = [] }: RunResult): string[] {
  if (section.length === 0) return [];
  const rows = section.slice(0, MAX_LISTED_POINTS).flatMap(({ time, pendulums, carts }) =>
    [...pendulums, ...carts].map((body) => {
      const state =
        body.angle === undefined && 'position' in body
          ? [body.position, body.velocity]
          : [body.angle, body.angularVelocity];
      return [fixed(time, 9), String(body.id), ...state.map((value) => fixed(Number(value), 6))];
    }),
  );
  const hasRail = section[0].carts.some(({ angle }) => angle === undefined);
  const headings = hasRail
    ? ['angle (rad) or position (cm)', 'its rate (per s)']
    : ['angle (rad)', 'angular velocity (rad/s)'];
  const title =
    section.length > MAX_LISTED_POINTS
      ? `The first ${MAX_LISTED_POINTS} of the section's ${section.length} points (--json lists all)`
      : 'Section';
  return [title, ...table([['time (s)', 'id', ...headings], ...rows])];
}

function lyapunovLines({ lyapunov }: RunResult): string[] {
  if (!lyapunov) return [];
  const rows = lyapunov.map(({ value, uncertainty }) => [fixed(value, 6), fixed(uncertainty, 6)]);
  const [largest] = lyapunov;
  const sum = lyapunov.reduce((total, { value }) => total + value, 0);
  return [
    `Lyapunov exponents, which add up to ${fixed(sum, 6)} 1/s`,
    ...table([['value (1/s)', 'uncertainty (1/s)'], ...rows]),
    ...(Math.abs(largest.value) > largest.uncertainty
      ? []
      : ['The largest cannot be told from 0, so this run is no evidence of chaos; a longer one is more certain.']),
  ];
}

function collisionLines({ collisions }: RunResult): string[] {
  if (collisions.length === 0) return [];
  const listed = collisions.slice(-MAX_LISTED_COLLISIONS);
  return [
    listed.length < collisions.length ? `The last ${listed.length} collisions (--json lists more)` : 'Collisions',
    ...collisionTable(listed),
  ];
}

/** Signed, so that the entries add up to the energy at the end. */
function energyLines({ energy }: RunResult): string[] {
  const entriesOf = (terms: EnergyTerm[]) =>
    terms.map((term): [string, number] => [term.brief, joulesOf(energy, term)]);
  const entries: [string, number][] = [
    ['at the start', energy.initial],
    ...entriesOf(ENERGY_CHANGES).filter(([, joules]) => Number(fixed(joules, 6)) !== 0),
    ['at the end', heldJoulesOf(energy)],
    ['of it kinetic', energy.kinetic],
    ...entriesOf(ENERGY_STORES).filter(([, joules]) => joules !== 0),
  ];
  return ['Energy (J)', ...table(entries.map(([name, joules]) => [name, fixed(joules, 6)]))];
}

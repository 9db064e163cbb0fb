import type { Command } from 'commander';
import { describePair, type State } from '../../core/model/state-types.js';
import { headline } from '../output/format-reports.js';
import { addWatch } from './define-master-command.js';
import { option } from '../args/typed-parameters.js';
import { LISTED_PENDULUMS } from '../args/field-options.js';
import { countOf, fixed } from '../../lab/text-tables.js';
import { quantity, whole } from '../args/value-parsers.js';

const MOST_LISTED = 5;

export function addWatchCommands(program: Command): void {
  const parent = program.command('watch').description('follow the state or the collisions');

  addWatch(parent, {
    name: 'state',
    description: 'print the state now, and whenever it has changed',
    isDefault: true,
    parameters: {
      rate: option('Hz', 'at most this often, from 0.01 to 240 (default: 10)', quantity('Hz')),
      pendulum: LISTED_PENDULUMS,
    },
    watch: (master, { pendulum, ...request }, signal) =>
      master.watch('WatchState', { ...request, filter: { pendulums: pendulum } }, signal),
    format: ({ state, missed }) => [...missedLines(missed, 'update'), headline(state) + placesOf(state)],
  });

  addWatch(parent, {
    name: 'collisions',
    description: 'print each collision as it happens',
    parameters: {
      after: option('number', 'begin after this collision; 0 begins at the first (default: from now)', whole),
      timeline: option('number', 'the timeline that --after belongs to', whole),
    },
    watch: (master, request, signal) => master.watch('WatchCollisions', request, signal),
    format: ({ collision, missed }) => [
      ...missedLines(missed, 'collision'),
      `Collision ${collision.number} at ${collision.time} s: ${describePair(collision)}, ` +
        `closing at ${fixed(collision.closingSpeed, 3)} cm/s`,
    ],
  });
}

function missedLines(missedCount: number, noun: string): string[] {
  return missedCount > 0 ? [`(missed ${countOf(missedCount, noun)})`] : [];
}

function placesOf({ pendulums, carts }: State): string {
  const angles = pendulums.map(({ angle }) => angle);
  const positions = carts.flatMap(({ angle, position }) => (angle === undefined ? position : []));
  const armAngles = carts.flatMap(({ angle }) => angle ?? []);
  return firstOf('angles', angles) + firstOf('carts at', positions) + firstOf('arms at', armAngles);
}

function firstOf(label: string, values: number[]): string {
  if (values.length === 0) return '';
  const listed = values.slice(0, MOST_LISTED).map((value) => fixed(value, 3).padStart(6));
  return `; ${label} ${listed.join(' ')}${values.length > listed.length ? ' …' : ''}`;
}

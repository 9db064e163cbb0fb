import type { RunResult } from '../../lab/runs/types.js';
import { LEAST_RAD_PER_SECOND, type Measures } from '../../core/model/swing-types.js';
import { MAX_LISTED_PENDULUMS } from '../output/format-reports.js';
import { countOf, fixed, table } from '../../lab/text-tables.js';
import { hasSwingChanged, type SwingChoice } from '../../lab/measures/first-last-or-all.js';

const NOTES: Record<Measures['motion'], string> = {
  swinging: '',
  rotating: 'goes over the top; the period is that of a turn, or of the turns that repeat',
  irregular: 'irregular: its swings differ, as in beats or chaos, so it has no period',
  'at-rest': 'at rest',
  'no-whole-swing': 'no whole swing by the end; a longer maxTime may give one',
};
const NO_REPEAT = 'irregular: driven, and does not repeat; it is chaotic, or has yet to settle';
const HEADINGS = ['period (s)', 'amplitude (rad)', 'amplitude (°)'];

const cell = (value: number | undefined, decimals: number) => (value === undefined ? '-' : fixed(value, decimals));

function cellsOf({ period, amplitude }: Pick<Measures, 'period' | 'amplitude'> = {}): string[] {
  return [cell(period, 6), cell(amplitude, 6), cell(amplitude && (amplitude * 180) / Math.PI, 3)];
}

/** By default the first swing is there too, if it was another. */
export function swingTables({ pendulums }: RunResult, choice?: SwingChoice): string[][] {
  if (pendulums.length === 0) return [];
  if (choice === 'all') {
    const rows = pendulums.flatMap(({ id, swings = [] }) =>
      swings.map((swing, index) => [String(id), String(index + 1), fixed(swing.startTime, 6), ...cellsOf(swing)]),
    );
    return [['Every swing', ...table([['id', 'swing', 'from (s)', ...HEADINGS], ...rows])]];
  }
  const listed = pendulums.slice(0, MAX_LISTED_PENDULUMS);
  const whose = listed.length < pendulums.length ? ` of the first ${listed.length} pendulums` : '';
  const first = table([
    ['id', ...HEADINGS],
    ...listed.map(({ id, motion, firstSwing }) => [
      String(id),
      ...cellsOf(choice || motion !== 'irregular' ? firstSwing : {}),
    ]),
  ]);
  const tables = {
    first: [`The first swing${whose}`, ...first],
    last: [`The latest swing${whose}`, ...latestLines(listed)],
  };
  if (choice === 'first') return [tables.first];
  return [!choice && listed.some(hasSwingChanged) ? tables.first : [], tables.last, steadyLines(listed)];
}

function steadyLines(pendulums: RunResult['pendulums']): string[] {
  const rows = pendulums.flatMap(({ id, steadyFrequency, steadyAmplitude, steadyPhase = 0 }) => {
    if (steadyAmplitude === undefined) return [];
    const angles = [steadyAmplitude, steadyPhase].flatMap((rad) => [cell(rad, 6), cell((rad * 180) / Math.PI, 3)]);
    return [[String(id), cell(steadyFrequency, 6), ...angles]];
  });
  const headings = ['id', 'frequency (Hz)', ...HEADINGS.slice(1), 'lag (rad)', 'lag (°)'];
  return rows.length > 0 ? ["The steady swing's first harmonic", ...table([headings, ...rows])] : [];
}

function latestLines(pendulums: RunResult['pendulums']): string[] {
  const [heading, ...rows] = table([
    ['id', ...HEADINGS],
    ...pendulums.map((each) => [String(each.id), ...cellsOf(each)]),
  ]);
  return [heading, ...rows.map((row, index) => `${row}  ${noteOn(pendulums[index])}`.trimEnd())];
}

function noteOn({ motion, period, repeatCycles, tension, angularVelocity }: RunResult['pendulums'][number]): string {
  if (motion === 'no-whole-swing' && tension !== undefined && Math.abs(angularVelocity) < LEAST_RAD_PER_SECOND)
    return 'does not swing, but moves along its length';
  if (motion === 'irregular' && repeatCycles === 0) return NO_REPEAT;
  if (period === undefined || !repeatCycles) return NOTES[motion];
  return `${motion === 'rotating' ? 'rotating; ' : ''}repeats after ${countOf(repeatCycles, 'drive cycle')}`;
}

import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { range } from 'd3-array';
import { drawFit, fit as fitForPython } from '../../src/bridge/calls/fit.js';
import { periodRatioAt } from '../../src/lab/periods/exact-period.js';
import { isTableOfPeriods } from '../../src/lab/periods/recognise.js';
import { Table } from '../../src/lab/recordings/find-table.js';
import { fit } from '../../src/library/fit.js';
import { exactPeriodSeconds } from '../support/elliptic.js';
import { seededRandom } from '../support/random.js';

const GRAVITY = 9.79;
const LENGTHS_CM = [20, 35, 50, 65, 80, 95, 110, 125];
const TRIALS = 'Length (cm),Trial 1: 10 swings (s),Trial 2: 10 swings (s),Trial 3: 10 swings (s)';

const periodOf = (lengthCm, degrees = 0) => exactPeriodSeconds((degrees * Math.PI) / 180, lengthCm, GRAVITY);
const tableOf = (headings, cellsOf, lengths = LENGTHS_CM) =>
  [headings, ...lengths.map((lengthCm, row) => cellsOf(lengthCm, periodOf(lengthCm), row).join())].join('\n');
const countIn = ({ columns }) => columns.reduce((sum, { count }) => sum + count, 0);
const refusalOf = (table, options = {}) =>
  fit(table, options).then(JSON.stringify, (error) => `refused: ${error.message}`);

function timedTable(
  seed,
  { lengths = LENGTHS_CM, trials = 3, rulerCm = 0, offsetCm = 0, stopwatchSeconds = 0.1 } = {},
) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const headings = TRIALS.split(',').slice(0, 1 + trials);
  const cellsOf = (lengthCm) => {
    const seconds = 10 * periodOf(lengthCm + offsetCm + rulerCm * normal());
    return [lengthCm, ...range(trials).map(() => (seconds + stopwatchSeconds * normal()).toFixed(2))];
  };
  return tableOf(headings.join(), cellsOf, lengths);
}

describe('a table of periods', () => {
  const LAYOUTS = [
    ['L (m),T', (l, t) => [l / 100, t], 8],
    ['Length/cm,Period/s', (l, t) => [l, t], 8],
    ['length_mm,period_ms', (l, t) => [10 * l, 1000 * t], 8],
    ['L (cm),10T (s),T (s),T² (s²)', (l, t) => [l, 10 * t, t.toFixed(1), t * t], 8],
    ['Length (cm ± 0.1),10T (±0.2 s)', (l, t) => [l, 10 * t], 8],
    ['L (m) ±0.001,Period (s) ±0.01', (l, t) => [l / 100, t], 8],
    ['L (cm),10T', (l, t) => [l, 10 * t], 8],
    ['L (cm),10 swings,20 swings', (l, t) => [l, 10 * t, 20 * t], 16],
    ['L (cm),t10 (s),T,T2', (l, t) => [l, 10 * t, t.toFixed(1), t * t], 8],
    ['L (cm),T_20 (s)', (l, t) => [l, 20 * t], 8],
    ['String length (cm),Time for 20 swings (s),Period (s)', (l, t) => [l, 20 * t, t.toFixed(1)], 8],
    ['Length (cm),Time (ten oscillations)', (l, t) => [l, 10 * t], 8],
    ['Length (cm),Trial 1,Trial 2,Average,T^2', (l, t) => [l, t, t, t, t * t], 16],
    ['Length (cm),Trial 2 T (s),Trial 3 T (s),Mean T (s)', (l, t) => [l, t, t, t], 16],
    ['L (cm),ΔL (cm),T1 (s),T2 (s),T3 (s),T (s),ΔT (s)', (l, t) => [l, 0.1, t, t, t, t, 0.01], 24],
    ['Trial,L (cm),Swings,Time (s),T (s)', (l, t, row) => [row + 1, l, 5 + row, (5 + row) * t, t.toFixed(1)], 8],
    ['Length (cm),Mass (g),Number of oscillations,t1 (s),t2 (s)', (l, t) => [l, 50, 20, 20 * t, 20 * t], 16],
    [TRIALS, (l, t, row) => [l, row === 2 ? '' : 10 * t, 10 * t, row % 2 ? 10 * t : ''], 19],
    ['L (cm),10T (s),Amplitude (deg)', (l, _, row) => [l, 10 * periodOf(l, 20 * row + 5), 20 * row + 5], 8],
  ];
  for (const [headings, cellsOf, count] of LAYOUTS)
    it(`needs no options with the headings ${headings}`, async () => {
      const found = await fit(tableOf(headings, cellsOf));
      expect(found.parameters.gravity.value).to.be.closeTo(GRAVITY, 1e-9);
      expect([countIn(found), found.quality, found.hasConverged]).to.eql([count, 'good', true]);
    });

  it('leaves out and names a line that sums up the others', async () => {
    const labelled = (labelOf) => tableOf('Trial,L (cm),10T (s)', (l, t, row) => [labelOf(row), l, 10 * t]);
    const table = labelled((row) => row + 1);
    for (const line of ['Mean,72.5,16.53', 'average:,125,22.45', 'Uncertainty,0.1,0.2']) {
      const found = await fit(`${table}\n${line}`);
      expect(found.parameters.gravity.value).to.be.closeTo(GRAVITY, 1e-9);
      expect(found.warnings[0]).to.include(':10: it is worked out from the trials, so it is left out');
    }
    const withNote = `${table.replace('\n', ',Notes\n')},Mean`;
    for (const whole of [labelled(() => 'Mean'), withNote]) expect(countIn(await fit(whole))).to.equal(8);
  });

  it('refuses a second table under other headings, and reads on under the same', async () => {
    const table = tableOf('L (cm),10T (s)', (l, t) => [l, 10 * t]);
    const row = `50,${10 * periodOf(50)}`;
    for (const [headings, named] of [
      ['Mass (g),10T (s)', 'Mass (g)'],
      ['L (m),10T (s)', 'L (m)'],
      ['L (cm),20T (s)', '20T (s)'],
    ])
      expect(await refusalOf(`${table}\n\n${headings}\n${row}`))
        .to.include(':11: ')
        .and.include(`becomes "${named}" here`);
    for (const between of ['L (cm),10T (s)', 'Second day', 'Second day, same bob', 'n/a,n/a'])
      expect(countIn(await fit(`${table}\n${between}\n${row}\nDone by,group 4b`)), between).to.equal(9);
  });

  it('uses the exact period, and says when swings are taken to be small', async () => {
    // K(1/√2) = Γ(¼)² / 4√π.
    expect(periodRatioAt(Math.PI / 2)).to.be.closeTo((2 * 1.854074677301372) / Math.PI, 1e-14);
    const table = tableOf('a,b', (l) => [l, 10 * periodOf(l, 60)]);
    const options = { length: 1, period: 'b', swings: 10, unit: 'cm' };
    const { parameters, warnings } = await fit(table, { ...options, amplitude: '60deg' });
    expect(parameters.gravity.value).to.be.closeTo(GRAVITY, 1e-9);
    expect(warnings).to.eql([]);
    expect((await fit(table, options)).warnings.join()).to.include('taken to be small');
  });

  it('gives the same for trials in rows as in columns', async () => {
    const wide = timedTable(1, { rulerCm: 0.5 });
    const rows = wide
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
    const long = rows.flatMap(([length, ...times]) => times.map((time) => `${length},${time}`));
    expect((await fit(['L (cm),10T (s)', ...long].join('\n'))).parameters).to.eql((await fit(wide)).parameters);
  });

  it('says what one length, or one time, cannot show', async () => {
    const { parameters, warnings } = await fit(timedTable(1, { lengths: [80] }));
    expect(parameters.gravity.value).to.be.closeTo(GRAVITY, 3 * parameters.gravity.uncertainty);
    expect(warnings.join()).to.include("the stopwatch's alone");
    const single = await fit(timedTable(1, { lengths: [80], trials: 1 }));
    expect(single.parameters.gravity.uncertainty).to.equal(Infinity);
    expect(await refusalOf(timedTable(1, { lengths: [80] }), { free: ['offset'] })).to.include('one length');
  });

  for (const [lengths, trials] of [
    [LENGTHS_CM, 3],
    [LENGTHS_CM, 1],
    [[40, 70, 100], 3],
  ])
    it(`leaves out a miscounted time, and names its line, among ${lengths.length} × ${trials}`, async () => {
      const rows = timedTable(2, { lengths, trials })
        .split('\n')
        .map((line) => line.split(','));
      rows[3][1] = (0.9 * rows[3][1]).toFixed(2);
      const found = await fit(rows.join('\n'));
      expect(found.warnings[0]).to.match(/:4: "Trial 1.* is left out.* time of (8\.9|9\.[01]) swings/);
      expect(countIn(found)).to.equal(lengths.length * trials - 1);
      expect(found.parameters.gravity.value).to.be.closeTo(GRAVITY, 0.1);
    });

  it('says that a first row with a word in it is left out', async () => {
    const { warnings } = await fit(timedTable(1).replace('\n20,', '\n20,about '));
    expect(warnings[0]).to.match(/:2: .*left out/);
  });

  it('hints at an offset of the length, and finds it', async () => {
    const table = timedTable(3, { offsetCm: 2.5, stopwatchSeconds: 0.05 });
    const held = await fit(table);
    expect([held.quality, held.warnings.join().includes('`free` offset')]).to.eql(['imperfect', true]);
    expect(held.parameters.gravity.value).to.be.closeTo(GRAVITY, 2 * held.parameters.gravity.uncertainty);
    for (const free of [['offset'], ['gravity', 'offset']]) {
      const { parameters, quality } = await fit(table, { free });
      expect(parameters.offset.value).to.be.closeTo(2.5, 0.4);
      expect(parameters.gravity.value).to.be.closeTo(GRAVITY, 0.06);
      expect(quality).to.equal('good');
    }
  });

  it('never gives the g of a wrong count or unit without a word', async () => {
    for (const heading of ['Trial 1 (s)', 'T (s)', 'Time (s)'])
      expect(await refusalOf(tableOf(`L (cm),${heading}`, (l, t) => [l, 10 * t]))).to.match(/^refused.*`swings` 10/);
    const told = await fit(
      tableOf('L (cm),T', (l, t) => [l, 10 * t]),
      { swings: 1 },
    );
    expect([told.quality, told.warnings[0].includes('times of 10 swings')]).to.eql(['poor', true]);
    const halves = await fit(tableOf('L (cm),10T (s)', (l, t) => [l, 5 * t]));
    expect([halves.quality, halves.warnings[0].includes('there and back')]).to.eql(['poor', true]);
  });

  it('refuses what is ambiguous or means nothing', async () => {
    const table = tableOf('L (cm),10T (s),Mean (s),T² (s²)', (l, t) => [l, 10 * t, 10 * t, t * t]);
    for (const [options, words] of [
      [{ angle: 2 }, '`angle` is for a recording'],
      [{ fromTime: 2 }, '`fromTime` is for a recording'],
      [{ scenario: { pendulums: [{}] } }, 'a scenario is for a recording'],
      [{ free: ['damping'] }, 'has "damping"'],
      [{ period: [2, 3] }, 'count them twice'],
      [{ period: [2, 2] }, '"10T (s)" twice'],
      [{ period: 4 }, 'worked out'],
      [{ swings: 20 }, 'is of 10 swings'],
      [{ swings: 0 }, 'above 0'],
      [{ amplitude: 20 }, 'needs its unit'],
      [{ amplitude: '180deg' }, 'less than 180'],
      [{ unit: 'm' }, 'is in cm'],
    ])
      expect(await refusalOf(table, options))
        .to.include('refused')
        .and.include(words);
    expect(await refusalOf(tableOf('L,T', (l, t) => [l, t]))).to.include('give `unit`');
    expect(await refusalOf('L (cm),T\n20,0.9\n40,0\n60,1.55')).to.include(':3: "T" is "0"');
  });

  it('is told from a recording in time, whose headings may be the same', async () => {
    const headings = 'Length (cm),Time (s),Angle (deg)';
    const isPeriods = (text) => isTableOfPeriods(new Table(text, 'file'), {});
    expect(isPeriods(tableOf(headings, (l, t, row) => [l, t, 5 + (row % 3)], range(20, 120, 5)))).to.equal(true);
    expect(isPeriods(tableOf('x (cm),T (s)', (l, t) => [l, t], range(20, 120, 5)))).to.equal(true);
    const recordingOf = (start, lengthAt) =>
      [headings, ...range(start, start + 5, 0.05).map((time) => [lengthAt(time), time, Math.cos(4 * time)])].join('\n');
    for (const start of [0, 1, 1000])
      for (const lengthAt of [() => 60, (time) => 60 + time - start, (time) => 60 + Math.sin(9 * time)])
        expect(isPeriods(recordingOf(start, lengthAt)), `${start} ${lengthAt}`).to.equal(false);
    const recording = readFileSync('examples/lab/recording.csv');
    for (const options of [{ swings: 10 }, { length: 62 }, { length: 2, period: 1 }])
      expect(await refusalOf(recording, options)).to.match(/^refused.*this is a recording in time/);
  });

  it('is drawn from what Python keeps of it', async () => {
    const recording = { fileName: 'periods.csv', base64: readFileSync('examples/lab/periods.csv', 'base64') };
    const { drawing, parameters } = await fitForPython({ recordings: [recording], options: {} });
    const svg = await drawFit(JSON.parse(JSON.stringify(drawing)));
    expect(svg)
      .to.include('T² (s²)')
      .and.include('Residual')
      .and.include(`${parameters.gravity.value.toFixed(3)} ± `)
      .and.not.include('NaN');
  });

  for (const [name, design, free] of [
    ["a stopwatch's error", {}],
    ["a ruler's error too", { rulerCm: 0.5 }],
    ["a ruler's error that outweighs the stopwatch's", { rulerCm: 1, stopwatchSeconds: 0.03 }],
    ['one trial at each length', { trials: 1 }],
    ['three lengths timed once', { lengths: [40, 70, 100], trials: 1 }],
    ['an offset', { offsetCm: 2, rulerCm: 0.3 }, ['offset']],
  ])
    it(`has an uncertainty that can be believed, with ${name}`, async () => {
      const misses = [];
      for (const seed of range(400)) {
        const { value, uncertainty } = (await fit(timedTable(seed, design), { free })).parameters.gravity;
        misses.push(Math.abs(value - GRAVITY) / uncertainty);
      }
      const shareWithin = (count) => misses.filter((miss) => miss <= count).length / misses.length;
      expect(shareWithin(1)).to.be.within(0.6, 0.76);
      expect(shareWithin(2)).to.be.at.least(0.9);
    });
});

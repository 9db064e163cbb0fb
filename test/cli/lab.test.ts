import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parseAxis } from '../../src/lab/sweeps/parse-axis.js';
import { cyclesToRepeat } from '../../src/lab/measures/judging/settled-drive-cycles.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { exactPeriodSeconds } from '../support/elliptic.js';
import { curvesIn, textsIn } from '../support/figures.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { trueMotion } from '../support/recordings.js';
import { referenceCase } from '../support/reference.js';
import { cliPath, rowsOfCsv, scratchCli } from '../support/scratch-cli.js';
import { workbookOf } from '../support/workbooks.js';

describe('the lab bench', () => {
  const { pendulum, write, read, readBriefly, pathOf, options } = scratchCli();
  const output = async (line) => expectSuccess(await pendulum(line));
  const shell = (script) =>
    runProgram('sh', ['-ec', `pendulum="${process.execPath} ${cliPath}"; ${script}`], options());
  const driven = referenceCase('force-period-doubled').scenario;

  before(() => {
    cpSync(join(projectRoot, 'examples/lab'), pathOf('.'), { recursive: true });
    write('free.json', { maxTime: 4, length: '1 m', angle: '60 deg' });
    write('doubled.json', driven);
  });

  describe('fit', () => {
    it('fits a workbook and a text file together, with a scenario of any name last', async () => {
      const counts = (angle) => trueMotion({ length: 70, angle }).map(([, rad]) => Math.round((rad * 1e5) / Math.PI));
      const rowsOf = (angle) => [['frame', 'count'], ...counts(angle).map((count, frame) => [frame, count])];
      const [[first], [second]] = trueMotion({ length: 70 });
      const reading = `--frame-rate ${1 / (second - first)} --counts-per-turn 200000 --json`;
      writeFileSync(pathOf('runs.xlsx'), workbookOf({ a: rowsOf(0.3), b: rowsOf(0.4) }));
      writeFileSync(pathOf('run.xlsx'), workbookOf({ a: rowsOf(0.3) }));
      writeFileSync(pathOf('run.txt'), rowsOf(0.5).join('\n'));
      write('model.txt', { length: '65 cm' });
      for (const [inputs, runCount] of [
        ['run.xlsx run.txt', 2],
        ['run.xlsx run.txt model.txt', 2],
        ['runs.xlsx --sheet b --sheet 1 --run 2', 1],
      ]) {
        const { parameters, columns } = JSON.parse(await output(`fit ${inputs} ${reading}`));
        expect(columns).to.have.length(runCount);
        expect(parameters.length.value).to.be.closeTo(70, 0.001);
      }
    });

    it('prints JSON, draws, and saves a scenario that runs', async () => {
      const { parameters, rms } = JSON.parse(
        await output('fit recording.csv --json --figure fit.svg --save fitted.yaml'),
      );
      expect(parameters.length.value).to.be.closeTo(62, 3 * parameters.length.uncertainty);
      expect((rms * 180) / Math.PI).to.be.closeTo(0.3, 0.03);
      expect(textsIn(read('fit.svg'))).to.include.members([
        'Angle (°)',
        'Residual (°)',
        'Time (s)',
        'measured',
        'model',
      ]);
      const { pendulums, warnings } = JSON.parse(await output('run fitted.yaml --json'));
      expect([pendulums[0].length, warnings]).to.eql([parameters.length.value, []]);
    });

    it("reads run's own CSV back to the same numbers", async () => {
      await output('run damped.yaml --csv own.csv --rate 20');
      const { parameters } = JSON.parse(await output('fit own.csv --json'));
      expect(parameters.length.value).to.be.closeTo(62, 1e-6);
      expect(parameters.damping.value).to.be.closeTo(0.06, 1e-7);
    });

    it('refuses bad input with exit code 2, and leaves the recording alone', async () => {
      const before = read('recording.csv');
      for (const [flags, message] of Object.entries({
        '--free lenght': /--free has "lenght"; the field must be one of .*length/,
        '--free 3.mass': /there is no pendulum 3/,
        '--save recording.csv': /the recording and --save cannot both use/,
        '--figure a.eps': /it must be \.svg, \.png or \.pdf/,
        '--from 100': /0 values between --from and --to.* it runs from 0 s to/,
        '--angle 2 --angle 2': /the recording has 2 pendulums, but the scenario has 1/,
      })) {
        const { code, stderr } = await pendulum(`fit recording.csv ${flags}`);
        expect([code, stderr], flags).to.satisfy(() => code === 2 && message.test(stderr));
      }
      expect(read('recording.csv')).to.equal(before);
    });
  });

  describe("a run's figures", () => {
    const drawn = (flags) => output(`run ${flags} --figure -`);

    it('are PNG by the ending', async () => {
      await output(`run free.json --figure a.PNG`);
      expect(readFileSync(pathOf('a.PNG')).toString('latin1', 1, 4)).to.equal('PNG');
    });

    it('have the units that were typed, and the window that was asked for, as the CSV does', async () => {
      const svg = await drawn('free.json --from 1000ms --to 2500ms --csv window.csv --rate 2');
      expect(textsIn(svg)).to.include.members([
        'Time (ms)',
        'Angle (°)',
        'Angle of the pendulum, from 1000 to 2500 ms',
      ]);
      expect(rowsOfCsv(read('window.csv')).map(({ time }) => time)).to.eql(['1', '1.5', '2', '2.5']);
      expect(textsIn(await drawn('free.json --plot phase'))).to.include('Angular velocity (°/s)');
    });

    it('keep a circle round, a constant energy level, and a period of two on two points', async () => {
      write('round.json', { maxTime: 2, length: '1 m', angularVelocity: 10 });
      const path = await drawn('round.json --plot path');
      const spanOf = (points, axis) =>
        Math.max(...points.map((at) => at[axis])) - Math.min(...points.map((at) => at[axis]));
      expect(spanOf(curvesIn(path)[0], 0)).to.be.closeTo(spanOf(curvesIn(path)[0], 1), 0.1);
      expect(textsIn(path)).to.include('Horizontal position (m)');
      const [kinetic, , total] = curvesIn(await drawn('free.json --plot energy'));
      expect(spanOf(kinetic, 1)).to.be.above(300);
      expect(spanOf(total, 1)).to.be.below(0.02);
      expect(curvesIn(await drawn('doubled.json --plot section --max-time 130 --from 120'))[0]).to.have.lengthOf(2);
    });

    it('give each of many pendulums a strip', async () => {
      const curves = curvesIn(await drawn(`${join(projectRoot, 'examples/pendulum-wave.yaml')}`));
      expect(curves).to.have.lengthOf(12);
      for (const points of curves) expect(Math.max(...points.map(([, y]) => y))).to.be.below(60);
    });

    it('are refused with the cause', async () => {
      for (const [flags, message] of Object.entries({
        '--plot phase': /--plot needs a file/,
        '--plot section --figure a.svg': /no pendulum is driven at one frequency/,
        '--from 5 --figure a.svg': /--from is 5 s, but the run is from 0 to 4 s/,
        '--plot path --max-time 1e6 --figure a.svg': /takes at most 500000; narrow it/,
      })) {
        const { code, stderr } = await pendulum(`run free.json ${flags}`);
        expect([code, stderr], flags).to.satisfy(() => code === 2 && message.test(stderr));
      }
    });
  });

  describe('swings', () => {
    before(() => write('fading.json', { maxTime: 30, length: '1 m', angle: '30deg', damping: 0.2 }));

    it('are measured first, last and all', async () => {
      expect(await output('run fading.json')).to.match(
        /The first swing\n.*\n +0 +2\.03\d+ .*\n\nThe latest swing\n.*\n +0 +2\.007/,
      );
      const { swings, firstSwing } = JSON.parse(await output('run free.json --max-time 9 --swing all --json'))
        .pendulums[0];
      const period = exactPeriodSeconds(Math.PI / 3, 100);
      expect(swings).to.have.lengthOf(4).and.to.deep.include(firstSwing);
      swings.forEach((swing, index) => {
        expect(swing.startTime).to.be.closeTo(index * period, 1e-10);
        expect(swing.period).to.be.closeTo(period, 1e-10);
        expect(swing.amplitude).to.be.closeTo(Math.PI / 3, 1e-10);
      });
    });

    it('in a sweep are the last with a warning, or as chosen', async () => {
      const line = 'sweep fading.json --vary angle=30deg,60deg,90deg';
      expect((await pendulum(line)).stderr).to.match(/those of the last; choose with --swing/);
      const periods = rowsOfCsv(await output(`${line} --swing first`)).map(({ period }) => Number(period).toFixed(1));
      expect(periods).to.eql(['2.0', '2.1', '2.3']);
      const all = rowsOfCsv(await output(`${line} --swing all --max-time 5`));
      expect(all.map(({ swing }) => swing).join('')).to.equal('121212');
    });

    it('of a driven pendulum repeat after 1, 2, 4 and 8 cycles, and then not at all', async () => {
      expect(await output('run doubled.json')).to.match(/0 +2\.000000 .* repeats after 2 drive cycles/);
      const greatestTorque = 9.81 * (driven.pendulums[0].length / 100);
      const torques = [1.06, 1.078, 1.081, 1.0826, 1.105].map((strength) => strength * greatestTorque);
      const lines = await output(`sweep doubled.json --vary driveTorque=${torques} --max-time 200 --json`);
      expect(
        lines
          .trim()
          .split('\n')
          .map((text) => JSON.parse(text).repeatCycles),
      ).to.eql([1, 2, 4, 8, 0]);
    });

    it('do not take a fading flutter for a doubling, nor a slight doubling for none', () => {
      const states = (offsetOf) => Array.from({ length: 96 }, (_, cycle) => [1 + offsetOf(cycle), 0.5]);
      expect(cyclesToRepeat(states((cycle) => 0.01 * (-0.99) ** cycle))).to.equal(0);
      expect(cyclesToRepeat(states((cycle) => 0.3 * (-0.9) ** cycle))).to.equal(1);
      expect(cyclesToRepeat(states((cycle) => 1e-4 * (-1) ** cycle))).to.equal(2);
      expect(cyclesToRepeat(states((cycle) => 2 * Math.PI * cycle + (cycle % 3)))).to.equal(3);
      expect(cyclesToRepeat(states((cycle) => 1e-9 * 1.1 ** cycle))).to.equal(0);
    });
  });

  describe('a sweep', () => {
    it('takes lists, and doubts one that may be a decimal comma', () => {
      expect(parseAxis('length=1m,20cm,0.5m')).to.deep.include({ values: [100, 20, 50], warnings: [] });
      expect(parseAxis('damping=0,5').warnings.join()).to.match(/read as a list of two/);
      expect(() => parseAxis('damping=0,05')).to.throw(/decimal comma; write 0\.05/);
      expect(() => parseAxis('angle=5,10deg')).to.throw(/give each its own/);
    });

    it('gives a section once a drive cycle, and draws it', async () => {
      const line =
        'sweep doubled.json --vary driveTorque=1.148,1.168 --section --from 197s --max-time 200 --figure b.svg';
      const rows = rowsOfCsv(await output(line));
      expect(Object.keys(rows[0])).to.eql(['driveTorque', 'time', 'id', 'angle', 'angularVelocity']);
      expect(rows.map(({ time }) => time).join()).to.equal('197,198,199,200,197,198,199,200');
      const { angle } = JSON.parse(await output('run driven.yaml --max-time 200 --json')).pendulums[0];
      expect(Number(rows[7].angle)).to.be.closeTo(angle, 1e-7);
      expect(curvesIn(read('b.svg'))[0]).to.have.lengthOf(1 + 2);
    });

    it('starts a section at no torque, whatever frequency an idle link has', async () => {
      const pendulums = [
        { angle: 0.1, driveFrequency: 2 },
        { pivotX: 200, driveTorque: 1, driveFrequency: 1 },
        { parent: 1, driveFrequency: 3 },
      ];
      write('idle.json', { maxTime: 1, pendulums });
      const rows = rowsOfCsv(await output('sweep idle.json --vary 0.driveTorque=0,1 --section --from 0.1'));
      expect(rows.map(({ time, id }) => `${id}@${time}`).join(' ')).to.equal('0@0.5 0@1 1@1 2@1 0@0.5 0@1 1@1 2@1');
    });

    it('takes a section at the frequency that an event has set, as a run does', async () => {
      const events = [{ time: 2.5, set: { pendulum: 0, driveFrequency: 1.1 } }];
      const retuned = (driveFrequency) => ({
        maxTime: 20,
        pendulums: [{ damping: 4, driveTorque: 1, driveFrequency }],
        events,
      });
      write('retuned.json', retuned(1));
      write('started.json', retuned(0));
      const rows = rowsOfCsv(await output('sweep retuned.json --vary mass=1 --section --to 4'));
      expect(rows.map(({ time }) => Number(time).toFixed(3)).join()).to.equal('0.000,1.000,2.000,2.727,3.636');
      for (const file of ['retuned.json', 'started.json']) {
        await output(`run ${file} --plot section --from 10 --figure retuned.svg`);
        const dots = curvesIn(read('retuned.svg'))[0];
        for (const [x, y] of dots) expect(Math.hypot(x - dots[0][0], y - dots[0][1])).to.be.below(1);
      }
    });

    it('gives beats no period, nor do a summary, a caption or a check', async () => {
      const beats = join(projectRoot, 'examples/beats.yaml');
      for (const row of rowsOfCsv(await output(`sweep ${beats} --vary 0.angle=0.1`)))
        expect(row).to.include({ motion: 'irregular', period: '', amplitude: '' });
      const summary = await output(`run ${beats} --figure beats.svg`);
      expect(summary)
        .to.match(/^ *0 +- +- +- +irregular/m)
        .and.not.to.include('first swing');
      expect(textsIn(read('beats.svg')).join())
        .to.include('irregular')
        .and.not.to.include('period');
      write('mixed.json', {
        maxTime: 9,
        pendulums: [{ angle: 1 }, { parent: 0 }],
        expect: { period: [{ pendulum: 1, value: 1 }] },
      });
      const { stdout, stderr } = await pendulum('run mixed.json');
      expect(stdout + stderr).to.include('its motion is irregular');
    });

    it('draws a curve for one field and a heat map for two', async () => {
      await output('sweep free.json --vary angle=10deg..50deg:20deg --figure one.svg');
      expect(textsIn(read('one.svg'))).to.include.members(['Angle (°)', 'Period of the last swing (s)', 'pendulum 0']);
      expect(curvesIn(read('one.svg'))[0]).to.have.lengthOf(3);
      await output(
        'sweep free.json --vary angle=10deg..70deg:10deg --vary length=0.2m..0.9m:0.1m --measure amplitude --figure two.svg',
      );
      expect(textsIn(read('two.svg'))).to.include.members([
        'Angle (°)',
        'Length (m)',
        'Amplitude of the last swing (°)',
      ]);
      const [, cells] = /aria-label="rect"[^>]*>([^]*?)<\/g>/.exec(read('two.svg'));
      const fills = [...cells.matchAll(/fill="(.*?)"/g)].map(([, fill]) => fill);
      expect([fills.length, new Set(fills).size]).to.eql([56, 7]);
    });

    it('still draws when the reader of its rows has gone', async () => {
      expect(await readBriefly('sweep free.json --vary angle=1deg..100deg:1deg --figure left.svg')).to.eql({
        code: 0,
        stderr: '',
      });
      expect(curvesIn(read('left.svg'))[0]).to.have.lengthOf(100);
    });

    it('prints a table on a terminal', async function () {
      requireProgram(this, 'script');
      const table = expectSuccess(
        await shell(`script -qec "$pendulum sweep free.json --vary angle=10deg,90deg 2>/dev/null" /dev/null`),
      );
      expect(table.split(/\r?\n/).map((line) => line.trim().split(/ {2,}/))).to.eql([
        ['angle (deg)', 'period (s)', 'amplitude (deg)'],
        ...[10, 90].map((angle) => [
          String(angle),
          exactPeriodSeconds((angle * Math.PI) / 180, 100).toPrecision(6),
          angle.toPrecision(6),
        ]),
        [''],
      ]);
    });

    it('runs in parts under GNU parallel, whose rows join into the whole', async function () {
      requireProgram(this, 'parallel');
      const line = 'sweep free.json --vary angle=10deg..50deg:10deg --vary length=50cm,60cm --jobs 1';
      const script = `HOME=. parallel --will-cite "$pendulum ${line} --shard {}/3 --csv part-{}.csv" ::: 1 2 3 >/dev/null`;
      const joined = await shell(`${script}; awk 'NR == 1 || FNR > 1' part-1.csv part-2.csv part-3.csv`);
      expect(expectSuccess(joined)).to.equal(await output(line));
      expect(rowsOfCsv(await output(`${line} --shard 1/20`))).to.eql([]);
      expect((await pendulum(`${line} --shard 0/3`)).stderr).to.match(/K from 1 to N/);
    });
  });

  describe('warnings', () => {
    const warningsOf = (text) => parseScenario(text, 'a').warnings.join('\n');

    it('tell of pendulums in one place, unless that was chosen', () => {
      expect(warningsOf('[{angle: 10deg}, {angle: 60deg}]')).to.match(
        /^a:1: pendulums\[1\] hangs in the same place .* pass-through/,
      );
      expect(warningsOf('[{angle: 10deg}, {length: 1 m}]')).to.match(/same place/);
      expect(warningsOf('{onCollision: bounce, pendulums: [{angle: 1}, {}]}')).to.equal('');
      expect(warningsOf('[{angle: 1}, {pivotY: 80}]')).to.equal('');
    });

    it('tell of a peg that only a rod could reach', () => {
      const withPegAt = (y, more = '') =>
        `{pendulums: [{angle: 1}${more}], obstacles: [{vertices: [{x: 0, y: ${y}}], radius: 1}]}`;
      expect(warningsOf(withPegAt(25))).to.match(/obstacles\[0\] is where only the rod of pendulum 0 passes/);
      for (const scene of [withPegAt(2.5), withPegAt(-40), withPegAt(25, ', {pivotY: 75}')])
        expect(warningsOf(scene)).to.equal('');
    });

    it('say why a pendulum that stands upright falls', () => {
      expect(warningsOf('angle: 180deg')).to.match(/topples only because 180° is rounded/);
      const withMotorAt = (volts) => `{angle: 180deg, voltage: ${volts}, motor: {resistance: 1, torqueConstant: 1}}`;
      expect(warningsOf(withMotorAt(0))).to.match(/topples only/);
      for (const scene of ['angle: 179.99deg', '{angle: 180deg, friction: 0.1}', withMotorAt(1)])
        expect(warningsOf(scene)).to.equal('');
    });
  });
});

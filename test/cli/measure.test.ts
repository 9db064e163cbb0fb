import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { expect } from 'chai';
import { writeAllOrNone } from '../../src/cli/measure/set-folder.js';
import { StreamedTrajectory } from '../../src/cli/output/trajectory-csv.js';
import { Simulation } from '../../dist/library/index.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';

const SENSED = { maxTime: 4, pendulums: [{ angle: '20 deg', damping: 0.1, sensor: { noise: '0.5 deg' } }] };

describe('pendulum measure', () => {
  const { pendulum, write, read, pathOf } = scratchCli();
  before(() => write('sensed.json', SENSED));

  it('writes a file for each student and a key, in the units that were typed, and never over an earlier set', async () => {
    const made = await pendulum('measure sensed.json --copies 2 --scatter length=0.4m..0.8m --out sets/a --json');
    expect(made.code, made.stderr).to.equal(0);
    const names = ['answer-key.csv', 'student-01.csv', 'student-02.csv'];
    expect(readdirSync(pathOf('sets/a'))).to.deep.equal(names);
    const second = read('sets/a/student-02.csv');
    expect(second).to.match(/^time \(s\),angle \(deg\)\n0,\d\d\.\d{3}\n/);
    const lengthCm = 100 * Number(rowsOfCsv(read('sets/a/answer-key.csv'))[1]['length (m)']);
    expect(JSON.parse(made.stdout).files[1].drawn.length).to.be.closeTo(lengthCm, 1e-12);
    const { length } = JSON.parse((await pendulum('fit sets/a/student-02.csv --json')).stdout).parameters;
    expect(length.value).to.be.closeTo(lengthCm, 3 * length.uncertainty);

    const again = await pendulum('measure sensed.json --copies 3 --seed 5 --out sets/a');
    expect([again.code, readdirSync(pathOf('sets/a'))]).to.deep.equal([2, names]);
    expect(again.stderr).to.include('of an earlier set');
    expect(read('sets/a/student-02.csv')).to.equal(second);
  });

  it('leaves nothing if a later copy fails', async () => {
    const line = 'measure sensed.json --copies 30 --lengths 50 --scatter friction=0..0.06 --out failed';
    const { code, stderr } = await pendulum(line);
    expect([code, existsSync(pathOf('failed'))]).to.deep.equal([2, false]);
    expect(stderr).to.match(/for student-(?!01)\d+\.csv: at 50 cm the pendulum makes only/);
  });

  it('takes back its own files, and no others, if one cannot be written', () => {
    mkdirSync(pathOf('kept'));
    writeFileSync(pathOf('kept/notes.txt'), 'mine');
    const files = ['student-01.csv', 'absent/student-02.csv'].map((name) => ({ name, content: '' }));
    for (const folder of ['kept', 'kept/new/deeper'])
      expect(() => writeAllOrNone(pathOf(folder), files)).to.throw('cannot write the file');
    expect(readdirSync(pathOf('kept'))).to.deep.equal(['notes.txt']);
  });

  it('refuses a noise that looks like degrees, and a file for a folder', async () => {
    expect((await pendulum('measure sensed.json --noise 0.5 --out b')).stderr).to.include('write 0.5deg');
    expect((await pendulum('measure sensed.json --out sensed.json')).stderr).to.include('a file is in the way');
  });
});

describe("a trajectory's measured columns", () => {
  const { pendulum, write } = scratchCli();
  const carts = [{ id: 'trolley', mass: 1, position: 300, sensor: { resolution: 7 } }];
  const scenario = { maxTime: 1, carts, pendulums: [{ angle: 0.3, sensor: { noise: 0.01 } }] };

  it('follow the others, and are what the state has', async () => {
    write('both.json', scenario);
    const { stdout, stderr } = await pendulum('run both.json --csv -');
    const simulation = new Simulation(scenario);
    simulation.advance(0.5);
    const [heading, ...rows] = new StreamedTrajectory().linesOf(simulation.state());
    expect(heading).to.match(/,velocity,measuredAngle,measuredAngularVelocity,measuredPosition,measuredVelocity$/);
    expect(rows[1]).to.match(/,300,0,,,301,0$/);
    expect(stdout.split('\n')).to.include.members([heading, ...rows]);
    expect(stderr).to.equal('');
  });

  it('are what a fit takes, which it says, unless it is given a column', async () => {
    write('sensed.json', SENSED);
    await pendulum('run sensed.json --csv run.csv');
    const fitted = async (options) => JSON.parse((await pendulum(`fit run.csv ${options}`)).stdout);
    const [measured, exact] = [await fitted('--json'), await fitted('--angle angle --json')];
    expect(measured.rms).to.be.closeTo(Math.PI / 360, 0.001);
    expect(measured.warnings.join()).to.include('"measuredAngle", what the sensor read');
    expect(exact.rms).to.be.below(1e-8);
    expect(exact.warnings.join()).not.to.include('measuredAngle');
  });

  it("are said to be held at a rate that is not the sensors'", async () => {
    write('both.json', scenario);
    expect((await pendulum('run both.json --csv - --rate 100')).stderr).to.include('the sensors read at 60 Hz');
    expect((await pendulum('run both.json --csv - --rate 20')).stderr).to.equal('');
  });
});

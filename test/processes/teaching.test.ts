import { mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { projectRoot } from '../support/cluster.js';
import { colouredPixelCountOf } from '../support/figures.js';
import { codeBlocksOf } from '../support/markdown.js';
import { runProgram } from '../support/programs.js';
import { cliPath, rowsOfCsv } from '../support/scratch-cli.js';

const peakOf = (rows) => rows.reduce((best, row) => (Number(row.amplitude) > Number(best.amplitude) ? row : best));

/** What the lessons say of each command's result, by a word in the command. */
const CLAIMS = {
  'period.png'(stdout) {
    const ratios = rowsOfCsv(stdout).map(({ period }) => period / 1.4185);
    expect(ratios[3]).to.be.within(1, 1.01);
    expect(ratios[17]).to.be.closeTo(1.18, 0.005);
  },
  'periods.png': (stdout) => expect(stdout).to.match(/gravity +9\.(7[89]|8[0-3])/),
  'fit.png': (stdout) => expect(stdout).to.match(/length +(62\.0|61\.9[5-9]).*\n +damping +0\.0(60|59[5-9])/),
  '--swing all': (stdout) => expect(stdout).to.match(/Every swing\n.*\n +0 +1 +0\.0+ +1\.68[^]*\n +0 +18 +\S+ +1\.598/),
  'resonance.png'(stdout) {
    const { driveFrequency, amplitude } = peakOf(rowsOfCsv(stdout));
    expect([Math.abs(driveFrequency - 0.705) < 0.006, Math.round((amplitude * 180) / Math.PI)]).to.eql([true, 9]);
  },
  'lag.png'(stdout) {
    const atPeak = rowsOfCsv(stdout).filter(({ driveFrequency }) => driveFrequency === '0.7');
    expect(atPeak.map(({ steadyPhase }) => (steadyPhase / (2 * Math.PI)).toFixed(2))).to.eql(['0.22', '0.24']);
  },
  'spectrum.png': (stdout) => expect(stdout).to.include('for 120 s'),
  'beats.png': (stdout) => expect(stdout).to.include('Ran 2 pendulums'),
  'modes.png': (stdout) => expect(stdout).to.match(/0\.70496\d Hz.*\n.*0\.77546\d Hz/),
  'bode.png': (stdout) => expect(stdout).to.match(/0\.70496\d Hz, damping ratio[^]*It is controllable/),
  'doubling.png'(_, read) {
    const rows = rowsOfCsv(read('doubling.csv').toString());
    const dotsAt = (torque) =>
      new Set(rows.filter((row) => row.driveTorque === torque).map(({ angle }) => Number(angle).toFixed(4))).size;
    expect(['1.154', '1.156', '1.171', '1.1728'].map(dotsAt)).to.eql([1, 2, 4, 8]);
    expect(dotsAt('1.174')).to.be.above(80);
  },
  'attractor.png': (stdout) => expect(stdout).to.include('does not repeat'),
  'hysteresis.png'(stdout) {
    const [up, down] = ['up', 'down'].map((way) => rowsOfCsv(stdout).filter(({ direction }) => direction === way));
    const apart = up.filter(
      ({ steadyAmplitude }, index) => down.at(-1 - index).steadyAmplitude - steadyAmplitude > 0.1,
    );
    expect([apart[0].driveFrequency, apart.at(-1).driveFrequency]).to.eql(['0.61', '0.646']);
  },
  'flips.png'(stdout) {
    const isTooLow = (row) => 2 * Math.cos(row['0.angle']) + Math.cos(row['1.angle']) > 1;
    expect(new Set(rowsOfCsv(stdout).flatMap((row) => (isTooLow(row) ? row.time : [])))).to.eql(new Set(['']));
  },
  'lyapunov.png'(stdout) {
    const chaotic = rowsOfCsv(stdout).filter(({ lyapunov }) => lyapunov > 0.05);
    expect(chaotic.map(({ driveTorque }) => driveTorque)).to.eql(['1.174', '1.176', '1.177', '1.178']);
  },
  'orbits.png': (stdout) => expect(new Set(rowsOfCsv(stdout).map((row) => row['1.angularVelocity'])).size).to.equal(11),
};

describe("the teaching page's commands", () => {
  let cwd;
  before(() => {
    cwd = mkdtempSync(join(tmpdir(), 'pendulum-teaching-'));
    symlinkSync(join(projectRoot, 'examples'), join(cwd, 'examples'));
  });
  after(() => rmSync(cwd, { recursive: true }));

  for (const line of codeBlocksOf('docs/teaching.md', 'sh').map((block) => block.trim())) {
    it(line, async () => {
      const { code, stdout, stderr } = await runProgram(
        process.execPath,
        [cliPath, ...line.replaceAll('"', '').split(' ').slice(2)],
        {
          cwd,
        },
      );
      expect(code, stderr).to.equal(0);
      expect(stdout + stderr).not.to.include('Warning');
      const read = (name) => readFileSync(join(cwd, name));
      Object.entries(CLAIMS).find(([word]) => line.includes(word))[1](stdout, read);
      for (const [, name] of line.matchAll(/--figure (\S+)/g)) {
        expect(colouredPixelCountOf(read(name)), `the pixels of data in ${name}`).to.be.above(5000);
        const isAsShown = read(name).equals(readFileSync(join(projectRoot, 'docs/figures', name)));
        expect(isAsShown, `whether docs/figures/${name} is what the command draws`).to.equal(true);
      }
    });
  }
});

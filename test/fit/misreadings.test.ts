import { expect } from 'chai';
import { Table } from '../../src/lab/recordings/find-table.js';
import { parseRuns } from '../../src/lab/recordings/recording.js';
import { anglesOf, expectNear, fitted } from '../support/fits.js';
import { csvOf, degrees, gaussianNoise } from '../support/recordings.js';

const scaled = (rows, convert) => rows.map(([time, angle]) => [time, convert(angle)]);

describe('a swing that is read too wide or too narrow', () => {
  it('is poor, though radians read as degrees leave only a faint pattern', () => {
    const csv = csvOf(
      't,angle',
      anglesOf({ angle: 0.17, length: 120, damping: 0.1, seconds: 20 }, { deviation: 0.001 }),
    );
    const { quality, warnings } = fitted(csv, { choice: { unit: 'deg' } });
    expect(quality).to.equal('poor');
    expect(warnings.join()).to.contain('in rad, not in deg');
  });

  it('is never good for a noisy log in radians read as degrees, and else allows for both', () => {
    const fits = [0.003, 0.006, 0.012].map((deviation) => {
      const rows = anglesOf({ angle: 0.1745, angularVelocity: 0, seconds: 20 }, { deviation });
      return fitted(csvOf('t,angle', rows), { choice: { unit: 'deg' } });
    });
    for (const { quality, warnings, length } of fits) {
      expect(quality).not.to.equal('good');
      expect(warnings.join()).to.contain('in rad');
      if (quality !== 'poor') expect(length.value).to.be.closeTo(62.3, 2 * length.uncertainty);
    }
    expect(fits.at(-1).quality).to.equal('imperfect');
  });

  it('is not suspected of a true swing of one degree', () => {
    const rows = anglesOf({ angle: 0.0175, angularVelocity: 0, seconds: 20 }, { deviation: 0.001 });
    expect(fitted(csvOf('t,angle (deg)', scaled(rows, degrees)))).to.deep.include({ quality: 'good', warnings: [] });
  });

  const counts = csvOf(
    't,count',
    scaled(anglesOf({ angle: 0.35 }, { deviation: 0 }), (angle) => Math.round((angle * 2400) / (2 * Math.PI))),
  );
  for (const countsPerTurn of [600, 1200, 4800])
    it(`names an encoder's 2400 counts, given ${countsPerTurn}`, () => {
      const { quality, warnings } = fitted(counts, { choice: { angle: ['2'], countsPerTurn } });
      expect(quality).to.equal('poor');
      expect(warnings.join()).to.match(/counts of 2400 a turn.*, not .*; check --counts-per-turn/);
    });

  const positions = (unitsPerCm) =>
    csvOf(
      't,x',
      scaled(anglesOf({ angle: 0.3 }, { deviation: 0.001 }), (angle) => unitsPerCm * 62.3 * Math.sin(angle)),
    );
  for (const [unit, unitsPerCm] of Object.entries({ m: 0.01, mm: 10 }))
    it(`names ${unit}, given cm`, () => {
      const { quality, warnings } = fitted(positions(unitsPerCm), { choice: { unit: 'cm' } });
      expect(quality).to.equal('poor');
      expect(warnings.join()).to.contain(`in ${unit}, not in cm`);
    });

  it("names a video's calibration that is 4% off, and allows for it", () => {
    const rows = anglesOf({ angle: 0.45, seconds: 20 }, { deviation: 0 });
    const noise = gaussianNoise(1, 0.1);
    const placeAt = (angle) => [Math.sin(angle), -Math.cos(angle)].map((share) => 1.04 * 62.3 * share + noise());
    const { quality, warnings, length } = fitted(
      csvOf(
        't,x (cm),y (cm)',
        rows.map(([time, angle]) => [time, ...placeAt(angle)]),
      ),
    );
    expect([quality, warnings.join()].join()).to.match(/^imperfect.*about (3\.\d|4(\.\d)?)% too large/);
    expect(length.value).to.be.closeTo(62.3, 2 * length.uncertainty);
  });

  it('is not suspected where the unit is right', () => {
    for (const found of [
      fitted(counts, { choice: { angle: ['2'], countsPerTurn: 2400 } }),
      fitted(positions(1), { choice: { unit: 'cm' } }),
    ]) {
      expect(found.warnings).to.eql([]);
      expectNear(found.length, 62.3);
    }
  });
});

describe("an accelerometer's axis across the rod", () => {
  it('is named', () => {
    const rows = scaled(anglesOf({ angle: 0.4 }), (angle) => 1.5 * Math.sin(angle));
    const { quality, warnings } = fitted(csvOf('t,ax (m/s^2)', rows), { choice: { acceleration: ['2'] } });
    expect(quality).to.equal('poor');
    expect(warnings.join()).to.contain('across the rod');
  });
});

describe('a stray time', () => {
  const rows = Array.from({ length: 100 }, (_, at) => [at / 10, at % 7]);
  const timesOf = (at, time) =>
    parseRuns(csvOf('t,angle (deg)', rows.with(at, [time, 0])), 'data.csv', { fromTime: 2, toTime: 8 })[0].channels[0]
      .times;

  it('does not matter before --from or after --to', () => {
    const times = rows.slice(20, 81).map(([time]) => time);
    for (const at of [0, 5, 90, 99])
      for (const time of [0, 5, 100]) expect(timesOf(at, time), `${time} in row ${at}`).to.eql(times);
  });

  it('is refused between them', () => {
    expect(() => timesOf(50, 3)).to.throw('data.csv:52: the time goes back');
  });
});

describe('a heading that begins with a number of swings', () => {
  it('may have its unit after a slash', () => {
    const { columns } = new Table('l/cm,10T/s,20 T/s\n20,9,18\n40,12.7,25.4\n', 'data.csv');
    expect(columns.map(({ heading }) => heading)).to.eql(['l/cm', '10T/s', '20 T/s']);
  });
});

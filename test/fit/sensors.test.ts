import { expect } from 'chai';
import { ShownUnits } from '../../src/core/scenario/display-units.js';
import { figureOf } from '../../src/lab/figures/fit-figure.js';
import { fit } from '../../src/lab/fit/fit.js';
import { numbersOf } from '../../src/lab/fit/format-fit-numbers.js';
import { angleCsv, anglesOf, expectNear, fitted } from '../support/fits.js';
import { csvOf, degrees, gaussianNoise, trueMotion } from '../support/recordings.js';

const wrapped = (deg, least) => ((((deg - least) % 360) + 360) % 360) + least;
const degreeCsv = (rows, least) =>
  csvOf(
    't,angle (deg)',
    rows.map(([time, angle]) => [time, wrapped(degrees(angle), least)]),
  );

/** `columns` has, by kind, the values at the motion's times. */
function fittedColumns(motion, columns, { free = ['length', 'damping'], length = 50, ...more } = {}) {
  const times = motion.map(([time]) => time);
  const channels = Object.entries(columns).map(([kind, values]) => {
    const unit = { name: kind === 'acceleration' ? 'm/s²' : 'px', size: 1 };
    return { name: kind, kind, place: 0, unit, isUnitStated: true, times, values, lines: [...times.keys()], ...more };
  });
  const recording = { fileName: 'data.csv', channels, timeUnit: { name: 's', size: 1 }, warnings: [] };
  const found = fit({ recordings: [recording], scenario: { pendulums: [{ length }] }, free });
  return { ...found, ...Object.fromEntries(found.parameters.map((parameter) => [parameter.name, parameter])) };
}

describe("a fit's turns", () => {
  const motions = {
    'a small swing': {},
    'a swing of 160°': { angle: 2.8, angularVelocity: 0 },
    'one that goes over the top': { angle: 0, angularVelocity: 11, damping: 0.12 },
  };
  for (const [name, motion] of Object.entries(motions)) {
    it(`are right for ${name}, wherever it wraps`, () => {
      for (const [least, zero] of [
        [-180, 3],
        [0, -Math.PI / 2],
      ]) {
        const found = fitted(degreeCsv(anglesOf(motion, { zero }), least));
        expectNear(found.length, 62.3, 1e-3);
        expect(found.zero.value).to.be.closeTo(zero, 0.002);
        expect(found.angle.value).to.be.within(-Math.PI, Math.PI);
        expect(found).to.deep.include({ quality: 'good', warnings: [] });
      }
    });

    it(`leave out the flipped frames of ${name}, as if they were blank`, () => {
      const rows = anglesOf(motion);
      for (const flipped of [[0], [7, 100, 101, 102, 359]]) {
        const slipped = rows.map(([time, angle], at) => [time, angle + (flipped.includes(at) ? Math.PI : 0)]);
        const { length, warnings, quality } = fitted(degreeCsv(slipped, -180));
        const blank = fitted(
          degreeCsv(
            rows.filter((_, at) => !flipped.includes(at)),
            -180,
          ),
        ).length;
        expect(length.value).to.be.closeTo(blank.value, 0.1 * blank.uncertainty);
        expect(length.uncertainty / blank.uncertainty).to.be.closeTo(1, 0.01);
        expect([quality, warnings.length]).to.eql(['good', 1]);
        expect(warnings[0]).to.match(new RegExp(`^data.csv:${flipped[0] + 2}: .* half a turn off`));
      }
    });
  }

  it('are those of the model in a gap that hides over half a turn', () => {
    const cases = [
      [motions['a swing of 160°'], 36, 70],
      [motions['one that goes over the top'], 20, 60],
    ];
    for (const [motion, from, to] of cases) {
      for (const least of [-180, 0]) {
        const { length, warnings, quality } = fitted(degreeCsv(anglesOf(motion).toSpliced(from, to - from), least));
        expectNear(length, 62.3, 1e-3);
        expect([quality, warnings.length]).to.eql(['good', 1]);
        expect(warnings[0]).to.match(new RegExp(`^data.csv:${from + 2}: .* over half a turn in the gap`));
      }
    }
  });
});

describe('a fit to pixels', () => {
  const cases = [
    [30, 0.15, 21, -1],
    [62.3, 0.5, 7.5, 1],
    [140, 1.2, 2, -1],
  ];
  for (const [length, angle, scale, up] of cases) {
    it(`finds the scale of a swing of ${angle} rad, from x and y or from x alone`, () => {
      const [motion, noise] = [trueMotion({ length, angle, seconds: 20 }), gaussianNoise(5, 0.7)];
      const x = motion.map(([, rad]) => 640 + scale * length * Math.sin(rad) + noise());
      const y = motion.map(([, rad]) => 300 - up * scale * length * Math.cos(rad) + noise());
      for (const columns of [{ x, y }, { x }]) {
        const found = fittedColumns(motion, columns, { isScaleUnknown: true });
        expectNear(found.length, length, 1e-3);
        expectNear(found.damping, 0.06);
        expectNear(found.pixelScale, scale, 0.1);
        expect(found.zeroX).to.include({ unit: 'px' });
        expect(found).to.include({ quality: 'good', hasConverged: true });
      }
    });
  }
});

describe('a fit to x alone, in pixels', () => {
  it('converges on a swing that is too narrow to tell its scale', () => {
    const [motion, noise] = [trueMotion({ angle: 0.05, angularVelocity: 0, seconds: 20 }), gaussianNoise(2, 1)];
    const x = motion.map(([, rad]) => 600 + 500 * Math.sin(rad) + noise());
    const { length, hasConverged } = fittedColumns(motion, { x }, { isScaleUnknown: true });
    expectNear(length, 62.3, 0.005);
    expect(hasConverged).to.equal(true);
  });
});

describe('a fit to an accelerometer', () => {
  const sensed = (motion, length, { hasGravity, sign }, noise) =>
    motion.map(
      ([, rad, rate]) => sign * ((length / 100) * rate ** 2 + (hasGravity ? 9.81 * Math.cos(rad) : 0)) + 0.15 + noise(),
    );
  const motions = [
    { length: 100, angle: 0.2, angularVelocity: -0.3 },
    { length: 35, angle: -1.3, damping: 0.2 },
  ];
  for (const accelerometer of [true, false].flatMap((hasGravity) => [1, -1].map((sign) => ({ hasGravity, sign })))) {
    it(`tells ${JSON.stringify(accelerometer)}, with a bias`, () => {
      for (const given of motions) {
        const motion = trueMotion({ ...given, rate: 25, seconds: 20 });
        const found = fittedColumns(motion, {
          acceleration: sensed(motion, given.length, accelerometer, gaussianNoise(6, 0.03)),
        });
        expect(numbersOf(found).columns[0].accelerometer).to.eql(accelerometer);
        expectNear(found.length, given.length, 1e-3);
        expectNear(found.damping, given.damping ?? 0.06);
        expectNear(found.zero, 0.15);
        expect(found).to.deep.include({ quality: 'good', warnings: [] });
      }
    });
  }

  it('finds gravity from one that leaves it out, and begins at the release', () => {
    const swing = trueMotion({ angularVelocity: 0, rate: 50 }).map(([time, ...state]) => [time + 3, ...state]);
    const motion = [...Array.from({ length: 150 }, (_, at) => [at / 50, 0.5, 0]), ...swing];
    const acceleration = sensed(motion, 62.3, { hasGravity: false, sign: 1 }, gaussianNoise(7, 0.03));
    const { gravity, startTime } = fittedColumns(
      motion,
      { acceleration },
      { free: ['gravity', 'damping'], length: 62.3 },
    );
    expectNear(gravity, 9.81, 1e-3);
    expect(startTime).to.be.within(3, 5);
  });
});

describe('a fit of several runs', () => {
  const runs = [
    angleCsv({ angle: 0.7 }, { seed: 1, zero: 0.1 }),
    angleCsv({ angle: -0.3 }, { seed: 2, zero: -0.2 }),
    angleCsv({ angle: 0.4, seconds: 8 }, { seed: 3, deviation: 0.08 }),
  ];

  it('shares the freed fields, and weights each run by its own noise', () => {
    const [found, apart] = [fitted(runs), runs.map((csv) => fitted(csv))];
    expect(found.parameters.map(({ name }) => name).slice(0, 6)).to.eql([
      'length',
      'damping',
      'run1.angle',
      'run1.angularVelocity',
      'run1.zero',
      'run2.angle',
    ]);
    expectNear(found.length, 62.3, 1e-3);
    expectNear(found['run2.angle'], -0.3);
    expectNear(found['run2.zero'], -0.2);
    const precision = apart.reduce((sum, { length }) => sum + length.uncertainty ** -2, 0);
    expect(found.length.uncertainty * Math.sqrt(precision)).to.be.closeTo(1, 0.05);
    expect(found).to.deep.include({ quality: 'good', hasConverged: true, warnings: [] });
    expect(numbersOf(found).columns.map(({ run }) => run)).to.eql([1, 2, 3]);
  });

  it("lets a run's start be as uncertain as the shared fields make it", () => {
    const [twice, once] = [
      fitted([runs[0], angleCsv({ angle: 0.01, angularVelocity: 0 }, { seed: 4 })]),
      fitted(runs[0]),
    ];
    expect(twice['run1.angle'].uncertainty / once.angle.uncertainty).to.be.closeTo(1, 0.02);
  });

  it('allows for the wander of each run, as their own fits do', () => {
    const motion = trueMotion({ angle: 0.15, angularVelocity: 0, seconds: 20, rate: 15 });
    const wandering = (seed) => {
      const noise = gaussianNoise(seed, 1);
      let lagSeconds = 0;
      const rows = motion.map(([time, angle, velocity]) => [
        time,
        angle + velocity * (lagSeconds += 0.00125 * noise()) + 0.001 * noise(),
      ]);
      return csvOf('t,angle (rad)', rows);
    };
    for (const seed of [1, 3, 5]) {
      const pair = [seed, seed + 1].map(wandering);
      const least = Math.min(...pair.map((csv) => fitted(csv).length.uncertainty));
      expect(fitted(pair).length.uncertainty).to.be.above(0.6 * least);
    }
  });

  it('counts a copy of a run once', () => {
    const { length, warnings } = fitted([runs[0], runs[1], runs[0]]);
    expect(length).to.eql(fitted([runs[0], runs[1]]).length);
    expect(warnings.join()).to.match(/^a run is left out, since angle \(rad\) in data.csv repeats/);
  });

  it('takes thirty, with a figure of four', () => {
    const found = fitted(
      Array.from({ length: 30 }, (_, seed) => angleCsv({ angle: 0.2 + seed / 50, seconds: 5 }, { seed })),
    );
    expectNear(found.length, 62.3, 1e-4);
    expect(found.parameters).to.have.lengthOf(92);
    expect(figureOf(found, ShownUnits.of()).panels).to.have.lengthOf(8);
  });

  it('is poor for runs of different pendulums, and only compares with nothing free', () => {
    const { quality, warnings, length } = fitted([runs[0], angleCsv({ length: 66, angle: 0.7 })]);
    expect([quality, warnings[0].slice(0, 21)]).to.eql(['poor', 'the runs do not agree']);
    expect(length.uncertainty).to.be.within(1, 3);
    expect(fitted(runs, { free: [], scenario: { pendulums: [{ length: 62.3, damping: 0.06 }] } }).quality).to.equal(
      'good',
    );
  });
});

describe("a fit's check of the unit", () => {
  it('calls a fit poor that is clearly better in the unit that was not stated', () => {
    for (const angle of [0.008, 0.03, 0.3]) {
      const rows = anglesOf({ angle, angularVelocity: 0, seconds: 20 }, { deviation: angle / 300 });
      const { quality, warnings } = fitted(
        csvOf(
          't,angle (rad)',
          rows.map(([time, rad]) => [time, degrees(rad)]),
        ),
      );
      expect(quality).to.equal('poor');
      expect(warnings.join()).to.match(/shape of one in deg, not in rad/);
    }
    expect(fitted(csvOf('t,angle (deg)', anglesOf({ angle: 0.6 }))).quality).to.equal('poor');
  });

  it('takes 40° in radians with any zero, and leaves whole turns out of that', () => {
    for (const zero of [0, 3, 6, 20, -100]) {
      const found = fitted(csvOf('t,angle', anglesOf({ angle: 0.7 }, { zero })));
      expectNear(found.length, 62.3, 1e-3);
      expect(found.zero.value).to.be.closeTo(Math.atan2(Math.sin(zero), Math.cos(zero)), 0.002);
      expect(found.warnings).to.eql([]);
    }
  });
});

import { expect } from 'chai';
import { runScenario } from '../../src/library/index.js';
import { angleCsv, anglesOf, expectNear, fitted } from '../support/fits.js';
import { csvOf, degrees, gaussianNoise, trueMotion } from '../support/recordings.js';

async function enginesCsv(scenario, heading, cellsOf) {
  const [rows, noise] = [[], gaussianNoise(3, 0.002)];
  const onSample = ({ time, pendulums }) => rows.push([time, ...cellsOf(pendulums).map((value) => value + noise())]);
  await runScenario(scenario, { samplers: [{ rate: 50, onSample }] });
  return csvOf(heading, rows);
}

describe('a fit', () => {
  const motions = {
    'a short, quick pendulum': { length: 4, rate: 60 },
    'a long, slow one with two swings': { length: 900, damping: 0.05 },
    'a swing of 170°': { angle: 2.97, angularVelocity: 0 },
    'one that goes over the top and then swings': { angle: 0, angularVelocity: 9.5, damping: 0.15 },
    'one that dies out early': { damping: 1.5, seconds: 30 },
    'five points a swing, at uneven times': { rate: 3, jitter: 0.6, seconds: 40 },
    'ten minutes': { seconds: 600, rate: 5, damping: 0.004 },
  };
  for (const [name, motion] of Object.entries(motions)) {
    it(`finds the period of ${name}`, () => {
      const { length, damping, hasConverged } = fitted(angleCsv(motion, { zero: -Math.PI / 2 }));
      expectNear(length, motion.length ?? 62.3, 0.005);
      expectNear(damping, motion.damping ?? 0.06);
      expect(hasConverged).to.equal(true);
    });
  }

  it('takes a gyroscope with a bias, a position, and a picture whose y points down', () => {
    const [noise, motion] = [gaussianNoise(2, 0.02), trueMotion({ angle: 1.1 })];
    const gyroscope = fitted(
      csvOf(
        't,omega (rad/s)',
        motion.map(([time, , rate]) => [time, rate + 0.3 + noise()]),
      ),
    );
    const places = motion.map(([time, angle]) => [
      time,
      20 + 62.3 * Math.sin(angle) + noise(),
      5 + 62.3 * Math.cos(angle) + noise(),
    ]);
    const [picture, position] = [{}, { x: ['x'] }].map((choice) =>
      fitted(csvOf('t,x (cm),y (cm)', places), { choice }),
    );
    for (const { length } of [gyroscope, picture, position]) expectNear(length, 62.3, 1e-3);
    expectNear(gyroscope.zero, 0.3);
    expectNear(position.zeroX, 20);
    expect(picture.warnings.join()).to.match(/^data\.csv: y is least at the ends/);
  });

  it("follows a gyroscope's swing that lingers near the top, from either side", () => {
    for (const [angle, length] of [
      [2.9, 62.3],
      [-2.9, 120],
    ]) {
      const noise = gaussianNoise(1, 0.15);
      const motion = trueMotion({ angle, angularVelocity: 0, length, damping: 0, seconds: 15, rate: 50 });
      const rows = motion.map(([time, , velocity]) => [time, velocity + noise()]);
      const found = fitted(csvOf('t,omega (rad/s)', rows));
      expect(found).to.include({ quality: 'good', hasConverged: true });
      expectNear(found.length, length);
      expectNear(found.angle, angle);
    }
  });

  it('tries every guess where one wild value drowns the first swing', () => {
    const motion = { angle: 0.03, angularVelocity: 0, length: 8, rate: 150 };
    const rows = anglesOf(motion, { seed: 13, deviation: 0.002 });
    rows[70][1] += 1.2;
    expect(fitted(csvOf('t,angle (rad)', rows), { fromTime: 0 }).length.value).to.be.closeTo(8, 0.05);
  });

  it('begins where a pendulum that lay still, and was then held, is let go', () => {
    const noise = gaussianNoise(4, 0.004);
    const before = Array.from({ length: 120 }, (_, index) => [
      index / 30,
      Math.max(0, Math.min(0.5, index / 30 - 2)) + noise(),
    ]);
    const after = anglesOf({ angularVelocity: 0 }).map(([time, angle]) => [time + 4, angle]);
    const { length, warnings, startTime } = fitted(csvOf('t,angle (rad)', [...before, ...after]));
    expectNear(length, 62.3, 1e-3);
    expect(startTime).to.be.within(4, 4.5);
    expect(warnings).to.have.lengthOf(1);
    expect(warnings[0]).to.match(/^data\.csv:1\d\d: the fit begins here/);
  });

  it('finds drag, friction, a spring, a drive and the links of a double pendulum', async () => {
    expectNear(fitted(angleCsv({ drag: 0.05, angle: 1.2 }), { free: ['length', 'damping', 'drag'] }).drag, 0.05);
    const one = (pendulums) => [pendulums[0].angle];
    const rough = await enginesCsv(
      { maxTime: 12, pendulums: [{ angle: 0.5, friction: 0.1, length: 40 }] },
      't,angle (rad)',
      one,
    );
    expectNear(fitted(rough, { free: ['length', 'friction'] }).friction, 0.1);

    const coupled = (stiffness, angle) => ({
      maxTime: 15,
      pendulums: [{ angle }, { pivotX: 40 }],
      springs: [{ pendulum: 0, otherPendulum: 1, stiffness }],
    });
    const beats = await enginesCsv(coupled(2, 0.1), 't,angle (rad)', one);
    expectNear(fitted(beats, { scenario: coupled(1.2, 0), free: ['spring.stiffness'] })['spring.stiffness'], 2);

    const driven = (driveTorque, damping) => ({
      maxTime: 15,
      pendulums: [{ driveTorque, damping, driveFrequency: 0.6 }],
    });
    const forced = await enginesCsv(driven(0.5, 0.4), 't,angle (rad)', one);
    expectNear(fitted(forced, { scenario: driven(0.3, 0.1), free: ['driveTorque', 'damping'] }).driveTorque, 0.5);

    const double = (upper, lower, angle) => ({
      maxTime: 6,
      pendulums: [
        { length: upper, angle },
        { parent: 0, length: lower },
      ],
    });
    const both = await enginesCsv(double(40, 25, 0.9), 't,angle0 (rad),angle1 (rad)', (pendulums) =>
      pendulums.map(({ angle }) => angle),
    );
    const links = fitted(both, { scenario: double(45, 22, 0), free: ['length'] });
    expectNear(links['0.length'], 40);
    expectNear(links['1.length'], 25);
  });

  it('only compares, with nothing free', () => {
    const { parameters, rms } = fitted(angleCsv(), {
      free: [],
      scenario: { pendulums: [{ length: 62.3, damping: 0.06 }] },
    });
    expect(parameters.map(({ name }) => name)).to.eql(['angle', 'angularVelocity', 'zero']);
    expect(rms).to.be.closeTo(0.004, 0.0004);
  });

  describe('says so when', () => {
    it('fields cannot be told apart, or have no effect', () => {
      const { warnings, length, mass, damping } = fitted(angleCsv(), {
        free: ['length', 'gravity', 'mass', 'damping'],
      });
      expect(warnings[0]).to.match(/^mass has no effect/);
      expect(warnings[1]).to.match(/^length and gravity cannot be told apart/);
      expect([length.uncertainty, mass.uncertainty]).to.eql([Infinity, Infinity]);
      expectNear(damping, 0.06);
    });

    it('a value is at its limit, or a line is wild', () => {
      expect(fitted(angleCsv({ damping: -0.002 })).warnings.join()).to.match(/damping is at its limit of 0/);
      const rows = anglesOf();
      rows[200][1] += 0.5;
      expect(fitted(csvOf('t,angle (rad)', rows)).warnings.join()).to.match(
        /^data\.csv:202: angle \(rad\) is 0\.\d+ rad off/,
      );
    });

    it('it did not converge', async () => {
      const double = (angle, length) => ({
        maxTime: 30,
        onCollision: 'pass-through',
        pendulums: [{ angle }, { parent: 0, angle, length }],
      });
      const chaos = await enginesCsv(double(2.5, 50), 't,angle0 (rad),angle1 (rad)', (pendulums) =>
        pendulums.map(({ angle }) => angle),
      );
      const { hasConverged, warnings } = fitted(chaos, { scenario: double(0, 30), free: [], toTime: 12 });
      expect(hasConverged).to.equal(false);
      expect(warnings.join()).to.match(/did not converge/);
    });

    it('a few degrees look like radians, or radians are said to be degrees', () => {
      const small = anglesOf({ angle: 0.03, angularVelocity: 0 }, { deviation: 2e-4 }).map(([time, angle]) => [
        time,
        degrees(angle),
      ]);
      expect(() => fitted(csvOf('t,angle', small))).to.throw(
        /^data\.csv:2: angle is 1\.7\d+, .* one in deg, not in rad; give --unit/,
      );
      expect(fitted(csvOf('t,angle (deg)', anglesOf({ angle: 1.2 }))).warnings.join()).to.match(
        /shape of one in rad, not in deg/,
      );
      expect(fitted(csvOf('t,angle', anglesOf({ angle: 1.2 }))).warnings).to.eql([]);
    });
  });
});

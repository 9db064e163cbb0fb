import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { runScenario } from '../../src/library/index.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { exactPeriodSeconds } from '../support/elliptic.js';
import { virtualCluster } from '../support/virtual-cluster.js';

function example(name, maxTime) {
  const path = `examples/${name}.yaml`;
  return { ...parseScenario(readFileSync(path, 'utf8'), path).scenario, maxTime };
}

const readingOf = ({ motion, period, amplitude, repeatCycles }) => ({ motion, period, amplitude, repeatCycles });

/** The library's, once GetSwing, which the page shows, has been seen to agree. */
async function readingsOf(given) {
  const scenario = { onCollision: 'bounce', ...given };
  const { pendulums } = await runScenario(scenario);
  const { call } = await virtualCluster(scenario, { instanceCount: 1 });
  await call('Start', { manual: true });
  await call('AdvanceTime', { seconds: scenario.maxTime });
  for (const pendulum of pendulums)
    expect(readingOf(await call('GetSwing', { pendulum: pendulum.id })), 'GetSwing').to.eql(readingOf(pendulum));
  return pendulums;
}

function expectIrregular(readings) {
  for (const reading of readings)
    expect(reading).to.include({ motion: 'irregular' }).and.not.have.any.keys('period', 'amplitude');
}

function expectPeriod(reading, motion, seconds, share = 1e-9) {
  expect(reading.motion).to.equal(motion);
  expect(reading.period / seconds).to.be.closeTo(1, share);
}

const doublePendulum = (upper, lower, fields = {}) => [
  { angle: upper, ...fields },
  { parent: 0, angle: lower, ...fields },
];

describe('a motion that is faster than the tick', () => {
  const sprung = (stiffness) => ({
    maxTime: 0.5,
    pendulums: [{ angle: 0.001 }],
    springs: [{ pendulum: 0, anchor: { x: 50, y: 0 }, stiffness }],
  });
  const smallSwingSeconds = (stiffness) => (2 * Math.PI) / Math.sqrt(stiffness + 9.81 / 0.5);

  for (const stiffness of [1e5, 1e6, 1e7]) {
    it(`has its own period on a spring of ${stiffness} N/m`, async () => {
      const [reading] = await readingsOf(sprung(stiffness));
      expectPeriod(reading, 'swinging', smallSwingSeconds(stiffness), 1e-6);
      expect(reading.amplitude).to.be.closeTo(0.001, 1e-9);
    });
  }

  it('has half of that against a wall, which it strikes several times a tick', async () => {
    const obstacles = [{ vertices: [-10, 40].map((y) => ({ x: -2, y })) }];
    const [reading] = await readingsOf({ ...sprung(1e6), obstacles });
    expectPeriod(reading, 'swinging', smallSwingSeconds(1e6) / 2, 1e-6);
  });

  for (const angularVelocity of [10, 13, 100]) {
    it(`has its own period between two walls, at ${angularVelocity} rad/s`, async () => {
      const obstacles = [-3, 3].map((x) => ({ vertices: [-10, 40].map((y) => ({ x, y })) }));
      const [reading] = await readingsOf({ maxTime: 0.5, pendulums: [{ angularVelocity, gravity: 0 }], obstacles });
      expectPeriod(reading, 'swinging', (4 * Math.asin(1 / 50)) / angularVelocity, 1e-6);
    });
  }

  for (const driveFrequency of [59, 60, 200]) {
    it(`has the period and the amplitude of a drive at ${driveFrequency} Hz`, async () => {
      const [reading] = await readingsOf({ maxTime: 6, pendulums: [{ damping: 8, driveTorque: 1, driveFrequency }] });
      const omega = 2 * Math.PI * driveFrequency;
      expectPeriod(reading, 'swinging', 1 / driveFrequency);
      expect(reading.amplitude * Math.hypot(omega ** 2 - 9.81 / 0.5, 8 * omega)).to.be.closeTo(1 / 0.5 ** 2, 1e-4);
    });
  }
});

describe('a motion with no period is irregular:', () => {
  for (const maxTime of [3, 10, 30]) {
    it(`beats, after ${maxTime} s`, async () => expectIrregular(await readingsOf(example('beats', maxTime))));
    it(`a chaotic double pendulum, after ${maxTime} s`, async () =>
      expectIrregular(await readingsOf({ maxTime, pendulums: doublePendulum(2, 2) })));
  }

  const scenes = {
    'slow, damped beats': {
      maxTime: 30,
      pendulums: [0.1, 0].map((angle, id) => ({ angle, pivotX: 40 * id, damping: 0.02 })),
      springs: [{ pendulum: 0, otherPendulum: 1, stiffness: 0.5 }],
    },
    "one pendulum whose motor's slow coil makes it chaotic": {
      maxTime: 30,
      pendulums: [{ voltage: 8, motor: { resistance: 1, inductance: 1, torqueConstant: 1 } }],
    },
    'two modes at once': { maxTime: 20, pendulums: doublePendulum(0.1, 0.1) },
    'unlike pendulums that strike each other': {
      maxTime: 30,
      pendulums: [{ angle: -0.5 }, { pivotX: 4, length: 51, mass: 2 }],
    },
    'a drive that beats with a free swing': {
      maxTime: 20,
      pendulums: [{ angle: 0.5, driveTorque: 0.1, driveFrequency: 1 }],
    },
    'a fast drive on top of a free swing': { maxTime: 3, pendulums: [{ driveTorque: 1, driveFrequency: 59 }] },
    'a free swing that fades, and takes ten drive cycles': {
      maxTime: 40,
      pendulums: [{ damping: 0.2, driveTorque: 1, driveFrequency: 7.05 }],
    },
  };
  for (const [name, scenario] of Object.entries(scenes))
    it(name, async () => expectIrregular(await readingsOf(scenario)));

  it("Kapitza's pendulum while it settles", async () => {
    for (const maxTime of [2, 10]) expectIrregular((await readingsOf(example('kapitza', maxTime))).slice(0, 1));
  });
});

describe('a motion keeps its period', () => {
  for (const maxTime of [2, 20]) {
    it(`in a normal mode that is let go from round angles, after ${maxTime} s`, async () => {
      for (const sign of [1, -1]) {
        const seconds = (2 * Math.PI) / Math.sqrt(((2 - sign * Math.SQRT2) * 9.81) / 0.5);
        for (const reading of await readingsOf({ maxTime, pendulums: doublePendulum(0.05, sign * 0.07) }))
          expectPeriod(reading, 'swinging', seconds, 0.01);
      }
    });
  }

  it('while it fades, also after it has been over the top or been chaotic', async () => {
    const [lone] = await readingsOf({ maxTime: 12, pendulums: [{ angularVelocity: 15, damping: 0.3 }] });
    expectPeriod(lone, 'swinging', exactPeriodSeconds(lone.amplitude), 0.02);
    for (const reading of await readingsOf({ maxTime: 60, pendulums: doublePendulum(2, 2, { damping: 0.3 }) }))
      expectPeriod(reading, 'swinging', 1.853364, 0.01);
  });

  it('while a motor with no voltage brakes it, as with the damping that it amounts to', async () => {
    const read = (fields) => readingsOf({ maxTime: 20, pendulums: doublePendulum(0.1, 0.1 * Math.SQRT2, fields) });
    const damped = await read({ damping: 0.16 });
    const braked = await read({ motor: { resistance: 1, torqueConstant: 0.2 } });
    braked.forEach((reading, id) => expectPeriod(reading, 'swinging', damped[id].period));
  });

  it('under a drive that takes it round once a cycle', async () => {
    const pendulums = [{ length: 981, damping: 0.5, driveTorque: 129.92, driveFrequency: 0.1061033, angle: 0.2 }];
    const [reading] = await readingsOf({ maxTime: 600, pendulums });
    expectPeriod(reading, 'rotating', 1 / 0.1061033);
    expect(reading).to.include({ repeatCycles: 1 }).and.not.have.property('amplitude');
  });

  it('under a drive whose transient has all but died', async () => {
    const pendulums = [0.5, 0.6, 1].map((driveFrequency, id) => ({
      pivotX: 200 * id,
      damping: 0.2,
      driveTorque: 0.1,
      driveFrequency,
    }));
    const readings = await readingsOf({ maxTime: 60, pendulums });
    readings.forEach((reading, id) => expectPeriod(reading, 'swinging', 1 / pendulums[id].driveFrequency));
  });

  it('when that doubles', async () => {
    expect((await readingsOf(example('period-doubling', 110))).map(({ period }) => period)).to.eql([1, 2, 4, 8]);
  });

  it('under two drives that come round together', async () => {
    const [upper, lower] = doublePendulum(0, 0, { damping: 4, driveTorque: 1 });
    const pendulums = [
      { ...upper, driveFrequency: 1 },
      { ...lower, driveFrequency: 2.5 },
    ];
    for (const reading of await readingsOf({ maxTime: 40, pendulums })) expectPeriod(reading, 'swinging', 2, 1e-5);
  });

  it('under two such drives, of which one barely ruffles a pendulum', async () => {
    const pendulums = [1, 1.5].map((driveFrequency, id) => ({
      pivotX: 100 * id,
      damping: 2,
      driveTorque: 0.5,
      driveFrequency,
    }));
    const springs = [{ pendulum: 0, otherPendulum: 1, stiffness: 5 }];
    for (const reading of await readingsOf({ maxTime: 20, pendulums, springs })) expectPeriod(reading, 'swinging', 2);
  });

  it('under a drive that is too weak to matter', async () => {
    const drive = { driveTorque: 1e-6, driveFrequency: 1 };
    const pendulums = [
      { ...drive, angle: 1 },
      { ...drive, pivotX: 200, angularVelocity: 10, gravity: 0 },
    ];
    const [swing, spin] = await readingsOf({ maxTime: 10, pendulums });
    expectPeriod(swing, 'swinging', exactPeriodSeconds(1), 1e-5);
    expectPeriod(spin, 'rotating', (2 * Math.PI) / 10, 1e-5);
  });

  for (const restitution of [0.8, 0.9, 0.99]) {
    it(`in a cradle with a restitution of ${restitution}, whose balls come to swing together`, async () => {
      for (const reading of await readingsOf({ maxTime: 10, restitution, pendulums: [{ angle: -0.5 }, { pivotX: 4 }] }))
        expectPeriod(reading, 'swinging', exactPeriodSeconds(0.375), 0.01);
    });
  }

  it('with a frequency that drives nothing', async () => {
    const [reading] = await readingsOf({
      maxTime: 10,
      pendulums: [{ angle: 1, mass: 0, rodMass: 1, driveFrequency: 1 }],
    });
    expectPeriod(reading, 'swinging', exactPeriodSeconds(1, (50 * 2) / 3));
    expect(reading).not.to.have.property('repeatCycles');
  });

  it('beside such a frequency, and after an event has changed its own', async () => {
    const pendulums = [
      { damping: 8, driveTorque: 1, driveFrequency: 1 },
      { parent: 0, damping: 8, driveFrequency: 0.3 },
    ];
    const events = [{ time: 5, set: { pendulum: 0, driveFrequency: 1.1 } }];
    for (const reading of await readingsOf({ maxTime: 30, pendulums, events })) {
      expectPeriod(reading, 'swinging', 1 / 1.1);
      expect(reading.repeatCycles).to.equal(1);
    }
  });
});

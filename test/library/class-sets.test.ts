import { expect } from 'chai';
import { deviation, mean, range } from 'd3-array';
import { fit, measure, runScenario, sweep } from '../../dist/library/index.js';

const sensed = (sensor, more = {}) => ({ maxTime: 3, pendulums: [{ angle: 0.4, damping: 0.1, sensor }], ...more });
const NOISY = sensed({ noise: 0.01 });
const PLAIN = { pendulums: [{ angle: 0.2 }] };
const linesOf = ({ content }) => content.trimEnd().split('\n');
const numbersOf = (file) =>
  linesOf(file)
    .slice(1)
    .map((line) => line.split(',').map(Number));
const messageOf = (promise) => promise.then(() => 'it went well', String);

async function samplesOf(scenario, rate) {
  const samples = [];
  await runScenario(scenario, { samplers: [{ rate, onSample: (sample) => samples.push(sample) }] });
  return samples;
}

/** By the arithmetic-geometric mean. */
function exactPeriod(lengthCm, gravity, amplitude) {
  let [a, b] = [1, Math.cos(amplitude / 2)];
  for (let step = 0; step < 8; step++) [a, b] = [(a + b) / 2, Math.sqrt(a * b)];
  return (2 * Math.PI * Math.sqrt(lengthCm / 100 / gravity)) / a;
}

describe("a sampler's sensor readings", () => {
  it('are there with no control block, and only for a body with a sensor', async () => {
    const samples = await samplesOf(
      { maxTime: 20, pendulums: [{ angle: 0.4, sensor: { noise: 0.01 } }, { pivotX: 300 }] },
      60,
    );
    const errors = samples.map(({ pendulums: [{ angle, measuredAngle }] }) => measuredAngle - angle);
    expect(deviation(errors)).to.be.closeTo(0.01, 0.0007);
    expect(samples[5].pendulums[1]).not.to.have.property('measuredAngle');
  });

  for (const rate of [29.97, 70, 1000])
    it(`are of their own instant at ${rate} Hz`, async () => {
      for (const { pendulums } of await samplesOf(sensed({}, { control: { rate } }), rate))
        expect(pendulums[0].measuredAngle).to.equal(pendulums[0].angle);
    });
});

describe('a class set of recordings', () => {
  const scatter = { length: '40..80' };

  it('has copies that depend only on the seed and their number, drawn as a sweep draws', async () => {
    const [few, more, other] = await Promise.all(
      [{ copies: 2 }, { copies: 3 }, { copies: 2, seed: 2 }].map((own) => measure(NOISY, { scatter, seed: 1, ...own })),
    );
    expect(more.files.slice(0, 2)).to.deep.equal(few.files);
    expect(other.files[0].content).not.to.equal(few.files[0].content);
    const { rows } = await sweep(NOISY, { scatter, seed: 1, runs: 2, jobs: 1 });
    expect(linesOf(few.key)).to.deep.equal([
      'file,length (cm)',
      `student-01.csv,${rows[0].varied.length}`,
      `student-02.csv,${rows[1].varied.length}`,
    ]);
  });

  it('gives each copy noise of its own, of the size asked for', async () => {
    const { files } = await measure(PLAIN, { copies: 2, noise: 0.01, rate: 200, maxTime: 10 });
    const [first, second] = files.map(numbersOf);
    expect(linesOf(files[0])[0]).to.equal('time (s),angle (rad)');
    expect(first).to.have.lengthOf(2001);
    expect(deviation(first, ([, angle], row) => angle - second[row][1])).to.be.closeTo(0.01 * Math.SQRT2, 0.0007);
  });

  it("has the sensor's resolution and delay, and does not wait for a controller", async () => {
    const scenario = sensed({ resolution: 0.01, delay: 0.1 }, { control: { rate: 50, lockstep: true } });
    const [{ files, warnings }, samples] = await Promise.all([measure(scenario), samplesOf(scenario, 50)]);
    const rows = numbersOf(files[0]);
    expect(rows).to.have.lengthOf(146);
    for (const [row, [time, angle]] of rows.entries()) {
      expect(time).to.be.closeTo(samples[row].time + 0.1, 1e-9);
      expect(angle).to.be.closeTo(Math.round(100 * samples[row].pendulums[0].angle) / 100, 1e-12);
    }
    expect(warnings.join()).to.include('meant for a controller');
  });

  it("has a column for each sensor, and keeps a cart's name as text", async () => {
    const carts = [
      { id: 'a,b', mass: 1, sensor: { noise: 0.1 } },
      { id: 'arm', armLength: 10, sensor: { noise: 0.1 } },
    ];
    const pendulums = [{ pivotX: 900 }, { cart: 'a,b', angle: 0.3, sensor: { noise: 0.1 } }];
    const { files } = await measure({ maxTime: 1, carts, pendulums });
    expect(linesOf(files[0])[0]).to.equal('time (s),angle 1 (rad),"position of a,b (cm)",angle of arm (rad)');
    expect(numbersOf(files[0])[3].filter(Boolean)).to.have.lengthOf(4);
  });

  it("is fitted, with no options, to the key's values within the error bar about two times in three", async () => {
    const { files } = await measure(NOISY, { copies: 40, rate: 30, scatter: { ...scatter, damping: '0.05..0.2' } });
    const scores = [];
    for (const { content, drawn } of files) {
      const { parameters } = await fit(content);
      for (const [name, truth] of Object.entries(drawn))
        scores.push((parameters[name].value - truth) / parameters[name].uncertainty);
    }
    expect(mean(scores, (score) => Number(Math.abs(score) < 1))).to.be.within(0.55, 0.8);
  });
});

describe('a class set of timed swings', () => {
  it('has the exact time of so many swings from the release, as a stopwatch rounds it', async () => {
    const options = { lengths: '20cm..1m:40cm', swings: 20, trials: 1, stopwatchError: 0 };
    for (const angle of [0.1, 3]) {
      const { files } = await measure({ pendulums: [{ angle }] }, { ...options, scatter: { gravity: '3..12' } });
      expect(linesOf(files[0])[0]).to.equal('Length (cm),Trial 1: 20 swings (s),Amplitude (deg)');
      expect(numbersOf(files[0])).to.deep.equal(
        [20, 60, 100].map((lengthCm) => [
          lengthCm,
          Number((20 * exactPeriod(lengthCm, files[0].drawn.gravity, angle)).toFixed(2)),
          Number(((angle * 180) / Math.PI).toFixed(1)),
        ]),
      );
    }
  });

  it('gives a fading swing the amplitude that its time belongs to', async () => {
    const scenario = { pendulums: [{ angle: 2, damping: 0.08 }] };
    const { files, warnings } = await measure(scenario, { lengths: [100], trials: 1, stopwatchError: 0 });
    expect(warnings).to.deep.equal([]);
    const [[lengthCm, seconds, degrees]] = numbersOf(files[0]);
    expect(seconds).to.be.closeTo(10 * exactPeriod(lengthCm, 9.81, (degrees * Math.PI) / 180), 0.015);
  });

  it("says if a simple pendulum's formula would miss the key", async () => {
    const { warnings } = await measure({ pendulums: [{ angle: 0.2, mass: 0, rodMass: 1 }] }, { lengths: [50, 80] });
    expect(warnings).to.have.lengthOf(1);
    expect(warnings[0]).to.include('50.0% from the true one');
  });

  it('has an error of its own in every timing', async () => {
    const { files } = await measure(PLAIN, { copies: 20, lengths: [50, 50], trials: 20, stopwatchError: 0.2 });
    const rows = files.flatMap(numbersOf).map((row) => row.slice(1, -1));
    expect(new Set(rows.map(String)).size).to.equal(40);
    expect(deviation(rows.flat())).to.be.closeTo(0.2, 0.015);
    expect(mean(rows.flat())).to.be.closeTo(10 * exactPeriod(50, 9.81, 0.2), 0.025);
  });
});

describe('a class set of timed swings, fitted with no options,', () => {
  it("gives the key's gravity within the error bar about two times in three", async () => {
    const scenario = { pendulums: [{ angle: 0.7, damping: 0.06 }] };
    const { files } = await measure(scenario, { copies: 60, lengths: '20..100:40', scatter: { gravity: '9..11' } });
    const scores = [];
    for (const { content, drawn } of files) {
      const { gravity } = (await fit(content)).parameters;
      scores.push((gravity.value - drawn.gravity) / gravity.uncertainty);
    }
    expect(mean(scores, (score) => Number(Math.abs(score) < 1))).to.be.within(0.53, 0.8);
    expect(mean(scores)).to.be.closeTo(0, 0.4);
  });
});

describe('a class set is refused', () => {
  const lengths = [50];
  const cases: [object, object, string][] = [
    [PLAIN, {}, 'the scenario has no sensor'],
    [sensed({ delay: 0.1 }), {}, 'its readings would be exact'],
    [sensed({ resolution: 0.01 }), { copies: 2 }, 'every student would get the same file'],
    [NOISY, { maxTime: 0 }, 'runs without end'],
    [NOISY, { rate: 1 }, 'a recording needs 10'],
    [NOISY, { rate: 10_000, maxTime: 50 }, 'a recording may have 499999'],
    [NOISY, { copies: 1000, maxTime: 1000 }, 'may have 10000000'],
    [NOISY, { scatter: { '3.length': '1..2' } }, 'there is no pendulum 3'],
    [NOISY, { scatter: { seed: '1..2' } }, 'noise of its own'],
    [NOISY, { swings: 5 }, 'needs `lengths`'],
    [PLAIN, { lengths, rate: 5 }, 'does not go with `lengths`'],
    [PLAIN, { lengths, scatter: { length: '40..80' } }, 'both set length'],
    [PLAIN, { lengths, stopwatchError: 10 }, 'too short for an error of 10 s'],
    [PLAIN, { lengths: range(20, 120), copies: 1000 }, 'may take 500000'],
    [{ pendulums: [{}] }, { lengths }, 'does not swing to and fro'],
    [{ pendulums: [{ angle: 0.2, friction: 0.05 }] }, { lengths }, 'lower `swings`'],
    [{ pendulums: [{}, { pivotX: 300 }] }, { lengths }, 'the scenario has 2'],
  ];
  for (const [scenario, options, message] of cases)
    it(`with "${message}"`, async () => expect(await messageOf(measure(scenario, options))).to.include(message));
});

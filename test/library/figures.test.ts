import { Resvg } from '@resvg/resvg-js';
import { expect } from 'chai';
import { range } from 'd3-array';
import { ShownUnits } from '../../src/core/scenario/display-units.js';
import { Animation } from '../../src/lab/figures/animation.js';
import { svgOf } from '../../src/lab/figures/figure.js';
import { heatMaps } from '../../src/lab/figures/heat-maps.js';
import { graphWithGaps } from '../../src/lab/figures/jumps.js';
import { peaksOf, spectrumOf } from '../../src/lab/measures/spectrum.js';
import { runScenario } from '../../src/lab/runs/run-scenario.js';
import { figureReport } from '../../src/lab/sweeps/figure.js';
import { parseAxis } from '../../src/lab/sweeps/parse-axis.js';
import { curvesIn, textsIn } from '../support/figures.js';

const TURN = 2 * Math.PI;

describe('a line', () => {
  const gapCountOf = (valueAt) => graphWithGaps(range(41).map((x) => [x, valueAt(x)])).length - 41;

  it('breaks at a fold and at a wrap', () => {
    expect(gapCountOf((x) => (x <= 20 ? 2 - Math.sqrt(20.3 - x) / 5 : 6 + x / 50))).to.equal(1);
    expect(gapCountOf((x) => (x / 15) % 1)).to.equal(2);
  });

  it('is whole through a sharp resonance, its phase, a runaway, a corner and rounding', () => {
    for (const centre of [20, 20.2, 20.5]) {
      expect(gapCountOf((x) => 1 / Math.hypot(x - centre, 0.1))).to.equal(0);
      expect(gapCountOf((x) => Math.atan2(0.1, centre - x))).to.equal(0);
      expect(gapCountOf((x) => Math.sqrt(Math.max(0, x - centre)))).to.equal(0);
    }
    expect(gapCountOf((x) => 1 / (40.01 - x))).to.equal(0);
    expect(gapCountOf((x) => (x < 20 ? 1 : 1 + 1e-15))).to.equal(0);
  });
});

describe('a spectrum', () => {
  it('has the frequencies and amplitudes of sines between its bins, and no more, over an offset and a drift', () => {
    const valueAt = (time) =>
      5 + 3 * time + 0.4 * Math.sin(TURN * 1.2345 * time) + 0.01 * Math.cos(TURN * 3.777 * time);
    const peaks = peaksOf(
      spectrumOf(
        range(3000).map((index) => valueAt(index / 100)),
        100,
        true,
      ),
      1e-4,
      8,
    );
    expect(peaks.map(({ hertz, amplitude }) => [hertz.toFixed(4), amplitude.toFixed(4)].join())).to.eql([
      '1.2345,0.4000',
      '3.7770,0.0100',
    ]);
  });
});

describe('a steady response', () => {
  const [gravity, length, damping] = [9.81, 0.5, 1];
  const bob = { angle: 0, length: 100 * length, mass: 1, gravity, damping };
  const endOf = async (scenario) => (await runScenario({ maxTime: 45, ...scenario })).pendulums[0];

  for (const hertz of [0.3, 0.7, 1.9]) {
    it(`is linear theory's at ${hertz} Hz, for a torque and for a shake, whatever their phase and sign`, async () => {
      const rate = TURN * hertz;
      const [inPhase, across] = [gravity / length - rate ** 2, damping * rate];
      const twisted = await endOf({
        pendulums: [{ ...bob, driveTorque: -1e-4, driveFrequency: hertz, drivePhase: 1 }],
      });
      const shaken = await endOf({
        carts: [{ id: 'base', shakeX: 5e-3, shakeFrequency: hertz, shakePhase: 2 }],
        pendulums: [{ ...bob, cart: 'base' }],
      });
      for (const [{ steadyAmplitude, steadyPhase }, forcing] of [
        [twisted, 1e-4 / length ** 2],
        [shaken, (5e-5 * rate ** 2) / length],
      ]) {
        expect((steadyAmplitude * Math.hypot(inPhase, across)) / forcing).to.be.closeTo(1, 1e-6);
        expect(steadyPhase).to.be.closeTo(Math.atan2(across, inPhase), 1e-6);
      }
    });
  }

  it("is at half a pump's frequency", async () => {
    const pumped = await endOf({ pendulums: [{ ...bob, angle: 0.5, pump: 10, pumpFrequency: 1.4 }] });
    expect(pumped.steadyFrequency).to.equal(0.7);
    expect(pumped.steadyAmplitude / pumped.amplitude).to.be.closeTo(1, 0.15);
  });

  it('is absent until the swing has settled, and with no drive', async () => {
    for (const fields of [
      { damping: 0.1, driveTorque: 0.01, driveFrequency: 0.7 },
      { angle: 0.2, damping: 0 },
    ])
      expect(await endOf({ pendulums: [{ ...bob, ...fields }] })).not.to.have.any.keys(
        'steadyAmplitude',
        'steadyPhase',
      );
  });
});

describe("a sweep's figure", () => {
  it('draws any column, up and down, with a gap where a run has no value', () => {
    const axis = parseAxis('mass=1..4:1');
    const column = { name: 'max(a)', label: 'max(a)', isVerbatim: true, isOfRun: true };
    let svg;
    const report = figureReport([axis], new ShownUnits(), {}, (figure) => (svg = svgOf(figure)), column);
    for (const mass of [1, 2, 3, 4])
      report.add(
        [mass],
        [0, 1].map((id) => ({ id, direction: 'up', 'max(a)': mass })),
      );
    for (const mass of [4, 3, 2, 1])
      report.add([mass], [{ id: 0, direction: 'down', 'max(a)': mass === 3 ? undefined : 5 }]);
    report.finish(true);
    expect(textsIn(svg)).to.include.members(['max(a)', 'Mass (kg)', 'sweeping up', 'sweeping down']);
    expect(curvesIn(svg).map(({ length }) => length)).to.eql([4, 4, 3, 3]);
    expect(svg).to.match(/stroke-dasharray="6 4"[^>]*aria-label="line"/);
  });

  it('is small for 300 × 300 cells, and has each in its place and colour', () => {
    const valueAt = (x, y) => (y < 150 ? (x < 150 ? 1 : 100) : x < 150 ? 10 : NaN);
    const cells = range(300).flatMap((x) => range(300).map((y) => ({ at: [x, y], value: valueAt(x, y) })));
    const svg = svgOf({ title: 'a', ...heatMaps([['', cells]], { value: 'v', axes: ['x', 'y'] }, ['colour']) });
    expect(svg.length).to.be.below(100_000);
    const { pixels, width } = new Resvg(svg, { font: { loadSystemFonts: false } }).render();
    const colourAt = ([x, y]) => pixels.toString('hex', 4 * (y * width + x), 4 * (y * width + x) + 3);
    const corners = [
      [200, 500],
      [700, 500],
      [200, 150],
      [700, 150],
    ];
    expect(corners.map(colourAt)).to.eql(['440154', 'fbe723', '21908d', 'dddddd']);
  });
});

describe('an animation', () => {
  it('keeps its camera still, follows the bob, and shows a body from the time that it comes', async () => {
    const animation = new Animation({ fromTime: 0.2, toTime: 1 }, 1);
    const events = [{ time: 0.5, addObstacle: { id: 'wall', vertices: [{ x: 60, y: 0 }], radius: 2 } }];
    await runScenario({ maxTime: 1, pendulums: [{ angle: 0.5 }], events }, { samplers: [animation.sampler] });
    const frames = animation.frames('Swing');
    const [first, last] = [0, frames.count - 1].map(frames.svgAt);
    expect(textsIn(first)).to.include.members(['Swing', '0.20 s']).and.not.to.include('wall');
    expect(textsIn(last)).to.include.members(['0.96 s', 'wall']);
    const pivotXOf = (svg) => Number(/<text x="([\d.]+)"[^>]*>0</.exec(svg)[1]);
    const bobXOf = (svg) => Number(/d="M([\d.]+)[^"]*" fill="#2b6fe8"/.exec(svg)[1]);
    expect(pivotXOf(first)).to.equal(pivotXOf(last));
    expect([first, last].map((svg) => Math.sign(bobXOf(svg) - pivotXOf(svg)))).to.eql([1, -1]);
  });
});
